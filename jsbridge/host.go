//go:build js && wasm

package jsbridge

import (
	"errors"
	"io"
	"slices"
	"syscall/js"

	"kvwasm/kvcore"
)

// host is kvcore.Storage over the functions of web/host.ts. Those that touch
// the Storage return a negative number if it throws.
type host struct {
	scan, load, set, remove function
	read, append, pull      function
	emit, forget, now       function

	rests  []byte
	sizes  []int32
	heads  []byte
	items  []kvcore.Item
	pulled []int32
}

func newHost(functions js.Value) *host {
	f := func(name string) function { return function(functions.Get(name)) }
	return &host{
		scan: f("scan"), load: f("load"), set: f("set"), remove: f("remove"),
		read: f("read"), append: f("append"), pull: f("pull"),
		emit: f("emit"), forget: f("forget"), now: f("now"),
		pulled: make([]int32, 1),
	}
}

// A function takes its arguments from shared memory, which is quicker than from Invoke.
type function js.Value

func (f function) call(args ...int) int {
	for i, arg := range args {
		shared.words.args[i] = int32(arg)
	}
	return int(js.Value(f).Invoke().Float())
}

// A hostError refers to what the Storage threw, so that the caller gets the same object.
type hostError struct {
	ref   int
	quota bool
}

func (e *hostError) Error() string { return "the Storage threw" }

func (e *hostError) Is(target error) bool { return e.quota && target == kvcore.ErrQuota }

// checked takes a failure apart: it is minus twice the reference, less one for the quota.
func checked(n int) (int, error) {
	if n < 0 {
		return 0, &hostError{ref: -n / 2, quota: n%2 != 0}
	}
	return n, nil
}

func (h *host) Scan(prefix []byte) ([]byte, error) {
	ref, err := checked(h.scan.call(address(prefix), len(prefix)))
	if err != nil {
		return nil, err
	}
	rests := held{host: h, ref: ref}
	for h.rests = h.rests[:0]; ; {
		h.rests = slices.Grow(h.rests, 16<<10)
		n, err := rests.Read(h.rests[len(h.rests):cap(h.rests)])
		if h.rests = h.rests[:len(h.rests)+n]; errors.Is(err, io.EOF) {
			return h.rests, nil
		}
	}
}

func (h *host) Load(keys *kvcore.Keys, peek int) ([]kvcore.Item, error) {
	count := keys.Len()
	h.sizes, h.items, h.heads = sized(h.sizes, count), sized(h.items, count), sized(h.heads, count*peek)
	first, err := checked(h.load.call(address(keys.Joined()), len(keys.Joined()), count, address(h.sizes), address(h.heads), peek))
	if err != nil {
		return nil, err
	}
	for i, size := range h.sizes {
		if size < 0 {
			h.items[i] = kvcore.Item{}
		} else {
			h.items[i] = kvcore.Item{Ref: first + i, Size: int(size), Head: h.heads[i*peek:][:min(peek, int(size))]}
		}
	}
	return h.items, nil
}

func sized[T any](buffer []T, length int) []T {
	if length > cap(buffer) {
		return make([]T, length)
	}
	return buffer[:length]
}

func (h *host) Set(key, head []byte, rest kvcore.Item) error {
	_, err := checked(h.set.call(address(key), len(key), address(head), len(head), rest.Ref))
	return err
}

func (h *host) Remove(keys *kvcore.Keys) error {
	_, err := checked(h.remove.call(address(keys.Joined()), len(keys.Joined()), keys.Len()))
	return err
}

func (h *host) Read(item kvcore.Item, offset int, p []byte) {
	h.read.call(item.Ref, offset, address(p), len(p))
}

func (h *host) Append(item kvcore.Item, p []byte) kvcore.Item {
	return kvcore.Item{Ref: h.append.call(item.Ref, address(p), len(p)), Size: item.Size + len(p)}
}

// forgetUndone keeps a batch that failed, and was taken back, from those who listen for changes.
func (h *host) forgetUndone(err error) {
	if !errors.Is(err, kvcore.ErrNotUndone) {
		h.forget.call()
	}
}

func (h *host) unixMilli() int64 { return int64(js.Value(h.now).Invoke().Float()) }

// held reads bytes that JavaScript holds, or a string as UTF-8.
type held struct {
	host   *host
	ref    int
	offset int // in JavaScript's units, or -1 at the end
}

func (r *held) Read(p []byte) (int, error) {
	if r.offset < 0 {
		return 0, io.EOF
	}
	n := r.host.pull.call(r.ref, r.offset, address(p), len(p), address(r.host.pulled))
	switch r.offset = int(r.host.pulled[0]); {
	case r.offset < 0:
		return n, io.EOF
	case n == 0:
		return 0, io.ErrShortBuffer // The next character does not fit.
	}
	return n, nil
}
