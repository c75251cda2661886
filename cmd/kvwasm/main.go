//go:build js && wasm

// Command kvwasm is the WebAssembly module that the npm package loads.
package main

import "kvwasm/jsbridge"

func main() {
	jsbridge.Connect()
	select {} // The exports do the work. If main returned, the runtime would be gone.
}
