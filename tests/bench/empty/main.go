//go:build js && wasm

// Command empty is the least that a Go program in a browser can be: the floor for start-up.
package main

import "syscall/js"

func main() {
	js.Global().Set("started", true)
	select {}
}
