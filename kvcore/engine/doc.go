// Package engine is CapacitorKV's store: a log-structured merge tree whose log is in
// localStorage, and whose tables are in the app's files. docs/engine.md explains it.
//
//	put ─► log ─► memtable ─flush─► run ─merge─► run      get ◄─ memtable, then runs, newest first
//	                                 └─ tables ──┘
//	                           a manifest names the runs
//
// # The rules
//
//  1. One truth. A namespace is its newest sound manifest, plus the log items that this does not cover (open.go, recover.go).
//  2. A put is one Set of the storage. If that has no room, a manifest commits the put instead (put.go, unload.go).
//  3. Files never change. A manifest commits all that it names (history.go).
//  4. A failed read proves nothing. Only bytes that are bad or absent count as damage (reader.go).
//  5. Time makes a file durable. Until a manifest has settled, the last settled one stays (history.go).
//  6. One sweep frees files: those that nothing names (sweep.go).
//  7. One page owns a namespace at a time, so its memtable and cache are exact (owner.go).
//  8. This package decides everything. Its caller makes file calls, takes the lock and sets timers.
//
// # Traps
//
// No method of a [DB] waits. Each starts a task, and calls back when that is done: at once,
// if it needed no file. Tasks take turns (see package task), so nothing is locked against
// threads. But whatever reads or writes a file waits, and then all may have changed. So a
// reader holds a [View], and a writer checks at its commit that no clear has overtaken it.
//
// A history that fails must fail again from its seed. So nothing here ranges over a map.
package engine
