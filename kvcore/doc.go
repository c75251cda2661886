// Package kvcore is Workers KV: its limits, expiry, get, put, list, import and
// export, over either of two stores.
//
// # The rules
//
// They are written once. The type rules checks each call's arguments (namespace.go,
// get.go, put.go, list.go, import.go). What a bulk read, a list or an export gives is
// worked out over the small interface source (rules.go), which both stores implement.
//
// # The stores
//
// A [Store] is LocalStorageKV (store*.go). One KV key is one storage item, in a form
// of package record, and a write is a single Set, so it happens whole or not at all.
// No value is cached and no index is stored, because another tab may change the
// storage between any two calls. What it remembers between calls only saves work,
// and may be lost. Every call is synchronous.
//
// A [Durable] is CapacitorKV (durable*.go). It hands its keys to package engine,
// and its calls end in a callback, as they may wait for files.
//
// # Traps
//
// WebAssembly memory never shrinks, so a Store never holds a value whole. A
// [record.Item] is a handle to a string that stays outside, and passes through
// one block at a time.
//
// Byte slices that a Store returns point into its buffers, and last until its
// next call. A Store is not safe for concurrent or re-entrant use.
//
// These packages are linked into a download with a size budget. They must not
// import fmt, reflect or encoding/json; metadata is JSON that they hold as bytes.
package kvcore
