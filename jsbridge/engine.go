//go:build js && wasm

package jsbridge

import (
	"bytes"

	"kvwasm/kvcore"
	"kvwasm/kvcore/engine"
	"kvwasm/kvcore/engine/blob"
	"kvwasm/kvcore/engine/vfs"
)

// The exports behind CapacitorKV. An export must not wait, so the shim gives each call a number.
// Go ends the call with the import "settle": before the export returns, or in a later job.

// A device is a namespace's engine, and the calls that are under way in it.
type device struct {
	*engine.DB
	page           *page
	keys, hidden   *kvcore.Durable
	uploads        map[int32]*engine.Upload
	streams        map[int32]stream
	settle, piece  imported
	emit, valueFor imported
	entry, check   imported
}

type stream struct {
	*engine.Stream
	found kvcore.Found
}

// StartEngine makes the engine of the current namespace, and gives the path of its folder, a space, and the prefix of its hints.
// Files of rawBytes or more are given to the shim as they are, and others in base64.
//
//go:wasmexport startEngine
func StartEngine(rawBytes float64) {
	ns, p := current.namespace, newPage(int(rawBytes))
	db := engine.New(engine.Config{Prefix: bytes.Clone(ns.Prefix()), Storage: storage, Codec: store.Codec(), Files: p, Page: p, Sizes: engine.DefaultSizes})
	current.device = &device{
		DB: db, page: p, keys: kvcore.NewDurable(db, ns), hidden: kvcore.NewDurable(db, ns.Hidden()),
		uploads: map[int32]*engine.Upload{}, streams: map[int32]stream{},
		settle: importOf("settle"), piece: importOf("piece"), emit: importOf("emitFor"), valueFor: importOf("valueFor"),
		entry: importOf("entry"), check: importOf("check"),
	}
	shared.counts[0] = blob.PartBytes
	give(append([]byte(vfs.Folder(ns.Prefix())+" "), db.HintPrefix()...))
}

func durable(hidden bool) (*device, *kvcore.Durable) {
	if hidden {
		return current.device, current.device.hidden
	}
	return current.device, current.device.keys
}

// ends returns the callback of a call that has no result.
func (d *device) ends(call int32) func(error) {
	return func(err error) { d.settle.call(call, status(err)) }
}

// replies returns the reply of a call that has many results, and its callback.
func (d *device) replies(call int32) (*reply, func(error)) {
	r := &reply{emit: d.emit, call: call}
	return r.begin(), func(err error) { d.settle.call(call, r.end(err)) }
}

// EngineOpen takes the namespace.
//
//go:wasmexport engineOpen
func EngineOpen(call int32) { current.device.Open(current.device.ends(call)) }

// EngineFlush brings the files up to date.
//
//go:wasmexport engineFlush
func EngineFlush(call int32) { current.device.Flush(current.device.ends(call)) }

// EngineClose flushes, and lets go of the namespace.
//
//go:wasmexport engineClose
func EngineClose(call int32) { current.device.Close(current.device.ends(call)) }

// EngineGet gives a key's metadata, and counts its bytes. A small value comes with that.
// A large one comes before in pieces, or if it was asked for as a stream, from EnginePull.
//
//go:wasmexport engineGet
func EngineGet(call int32, hidden bool, valueType int32) {
	d, kv := durable(hidden)
	kv.Get(text(0), givenGetOptions(valueType), func(found kvcore.Found, err error) {
		if err == nil && found.Item == nil {
			d.settle.call(call, statusMissing)
			return
		}
		var small []byte
		result := int32(statusDone)
		switch {
		case err != nil:
		case found.Blob != 0 && kvcore.Type(valueType) == kvcore.TypeStream:
			d.streams[call], result = stream{found.Stream(), found}, statusStream
		default:
			err = found.Read(func(piece []byte) error {
				if found.Blob == 0 {
					small = piece
				} else {
					d.piece.call(call, address(piece), int32(len(piece)), int32(found.Size))
				}
				return nil
			})
		}
		if err != nil {
			result = describe(err)
		} else {
			give(small)
			shared.metadata, shared.counts[0] = sliceOf(found.Metadata), float64(found.Size)
		}
		d.settle.call(call, result)
	})
}

// EnginePull gives the next part of the stream that an earlier call found.
//
//go:wasmexport enginePull
func EnginePull(call, of int32) {
	d := current.device
	s := d.streams[of]
	s.Next(func(piece []byte, err error) {
		give(piece)
		d.settle.call(call, status(s.found.Explain(err)))
	})
}

// EngineRelease ends a stream, or gives up an upload.
//
//go:wasmexport engineRelease
func EngineRelease(of int32) {
	d := current.device
	if s, open := d.streams[of]; open {
		delete(d.streams, of)
		s.Close()
	} else if u := d.uploads[of]; u != nil {
		delete(d.uploads, of)
		u.Abort()
	}
}

// EngineGetMany replies with an entry for each key.
//
//go:wasmexport engineGetMany
func EngineGetMany(call int32, hidden bool, count, valueType int32) {
	d, kv := durable(hidden)
	r, done := d.replies(call)
	kv.GetMany(int(count), text, givenGetOptions(valueType), r, done)
}

// EnginePut stores the value. Unless upload is 0, that is the end of an upload.
//
//go:wasmexport enginePut
func EnginePut(call int32, hidden bool, upload int32) {
	d, kv := durable(hidden)
	if u := d.uploads[upload]; u != nil {
		delete(d.uploads, upload)
		kv.Commit(u, text(0), givenPutOptions(true), d.givenValue(call, 0), d.ends(call))
	} else {
		kv.Put(text(0), givenPutOptions(false), d.givenValue(call, 0), d.ends(call))
	}
	inBlock = nil
}

// EngineUpload starts a put whose value is a stream.
//
//go:wasmexport engineUpload
func EngineUpload(upload int32) { current.device.uploads[upload] = current.device.Upload() }

// EngineAdd adds the value to an upload.
//
//go:wasmexport engineAdd
func EngineAdd(call, upload int32) {
	d := current.device
	piece := d.givenValue(call, 0)
	d.uploads[upload].Add(piece.Size, piece, d.ends(call))
	inBlock = nil
}

// EngineRemove deletes a key.
//
//go:wasmexport engineRemove
func EngineRemove(call int32, hidden bool) {
	d, kv := durable(hidden)
	kv.Delete(text(0), d.ends(call))
}

// EngineList replies with a page of keys, and gives the next cursor.
//
//go:wasmexport engineList
func EngineList(call int32, hidden bool) {
	d, kv := durable(hidden)
	r, done := d.replies(call)
	kv.List(givenListOptions(), r, func(next []byte, err error) {
		cursor, shared.cursor = next, sliceOf(next)
		done(err)
	})
}

// EngineExport replies with one key and its value, or with all under a prefix.
//
//go:wasmexport engineExport
func EngineExport(call int32, all bool) {
	d := current.device
	if r, done := d.replies(call); all {
		d.keys.Export(*text(0), r, done)
	} else {
		d.keys.ExportKey(text(0), r, done)
	}
}

// EngineImport asks for each of so many entries, and counts those written, skipped and expired.
//
//go:wasmexport engineImport
func EngineImport(call, count int32, overwrite bool) {
	d := current.device
	d.keys.Import(int(count), entries{d, call}, overwrite, func(counts kvcore.ImportCounts, err error) {
		giveCounts(counts[:]...)
		d.settle.call(call, status(err))
	})
}

// EngineClear deletes every key under a prefix.
//
//go:wasmexport engineClear
func EngineClear(call int32) { current.device.keys.Clear(*text(0), current.device.ends(call)) }

// EngineUsage counts as Usage does.
//
//go:wasmexport engineUsage
func EngineUsage(call int32) {
	d := current.device
	d.keys.Usage(func(u kvcore.Usage, err error) { d.settle.call(call, giveUsage(u, err)) })
}
