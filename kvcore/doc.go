// Package kvcore is Workers KV over a store of strings such as localStorage.
// Every rule of kvwasm lives here: limits, expiry, the stored form, listing,
// import and export, and the copy that outlives an eviction.
//
// # The model
//
// One KV key is one storage item. Its storage key is the namespace's scope
// followed by the key (storagekey.go). Its content is a record: a header, then
// the value in independent blocks (record.go). A write is a single Set, so it
// happens whole or not at all. There is no index and no cache, because another
// tab may change the storage between any two calls.
//
// A [Store] is given its [Storage] and its clock, and keeps nothing between
// calls but its namespace and some buffers. Work that spans calls, such as a
// stream, is a small value that the caller holds: a [Body] or a [Position].
//
// # Traps
//
// WebAssembly memory never shrinks, so values are never held whole. An [Item]
// is a handle to a string that stays outside, and passes through one block at
// a time.
//
// Byte slices that a Store returns point into its buffers, and last until its
// next call. A Store is not safe for concurrent or re-entrant use.
//
// The package is linked into a download with a size budget. It must not import
// fmt, reflect or encoding/json; metadata is JSON that it holds as bytes.
package kvcore
