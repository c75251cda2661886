//go:build js && wasm

// Command kvwasm is the KV core as a WebAssembly module.
package main

func main() {
	select {}
}
