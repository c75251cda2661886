package enginetest

import (
	"errors"
	"slices"

	"kvwasm/kvcore/engine"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/record"
)

// A Page is a tab of a Device, with an engine of its own.
type Page struct {
	*engine.DB
	// Changes has each key that watchers were told of, after a "+" or a "-".
	Changes []string

	device  *Device
	started int64
	dead    bool
	frozen  bool
	held    []func() // the events that came while it was
	granted func(error)
	writing []*vfs.Call
}

// Launch opens a page, whose engine has done nothing yet.
func (d *Device) Launch() *Page {
	p := &Page{device: d, started: d.Now}
	p.DB = engine.New(engine.Config{
		Prefix: d.Prefix, Storage: d.Storage, Codec: record.NewCodec(d.Storage), Files: (*host)(p), Page: (*host)(p), Sizes: d.Sizes,
	})
	d.pages, d.launched = append(d.pages, p), append(d.launched, p)
	return p
}

// Owns reports whether the page has the lock.
func (p *Page) Owns() bool { return p.device.holder == p }

// die leaves any part of each write that is under way.
func (p *Page) die() {
	for _, call := range p.writing {
		if size := p.device.Rand.IntN(3) * len(call.Data) / 2; size > 0 {
			p.device.Files.Do(&vfs.Call{Op: vfs.Write, Path: call.Path, Data: call.Data[:size]})
		}
	}
	p.dead, p.writing = true, nil
}

// Crash ends this page alone. Its lock is free at once, but its last changes of the storage are 120 ms late.
func (p *Page) Crash() {
	d := p.device
	p.die()
	if p.Owns() {
		late := 0
		for late < len(d.changes) && d.changes[len(d.changes)-1-late].at > d.Now-120 {
			late++
		}
		d.after(120, nil, d.undo(late))
	}
	(*host)(p).Unlock()
}

// Unload ends this page after some last calls. What those store is late, as in a Crash.
func (p *Page) Unload(calls func()) {
	d := p.device
	before := len(d.changesSince(d.Now - 1000))
	p.SetUnloading(true)
	calls()
	if !p.Owns() {
		d.after(120, nil, d.undo(len(d.changes)-before))
	}
	p.Crash()
}

// Freeze is for a page without the lock that goes into the back/forward cache, where it cannot be given that.
func (p *Page) Freeze() (thaw func()) {
	(*host)(p).Unlock()
	p.frozen = true
	return func() {
		for _, run := range p.held {
			p.device.after(0, p, run)
		}
		p.frozen, p.held = false, nil
		if p.granted != nil {
			(*host)(p).Lock(p.granted)
		}
	}
}

// host is a Page as its engine sees it.
type host Page

func (h *host) Start(call *vfs.Call, done func()) {
	d, p := h.device, (*Page)(h)
	var fault error
	if d.Fault != nil {
		fault = d.Fault(call)
	}
	if call.Op == vfs.Write && !errors.Is(fault, ErrIO) {
		p.writing = append(p.writing, call)
	}
	do := func() {
		if p.dead {
			return
		}
		p.writing = slices.DeleteFunc(p.writing, func(other *vfs.Call) bool { return other == call })
		switch {
		case errors.Is(fault, ErrEmptyListing):
		case fault == nil || errors.Is(fault, ErrHang):
			d.Files.Do(call)
		case errors.Is(fault, ErrIOAfterwards):
			d.Files.Do(call)
			fallthrough
		default:
			call.Data, call.Names, call.Err = nil, nil, fault
		}
		if call.Op == vfs.Write {
			d.BytesWritten += len(call.Data)
		} else {
			d.BytesRead += len(call.Data)
		}
		d.after(d.Rand.Int64N(2), p, done)
	}
	if errors.Is(fault, ErrHang) {
		d.hung = append(d.hung, do)
	} else {
		d.after(d.Rand.Int64N(4), p, do)
	}
}

func (h *host) Lock(done func(error)) {
	h.granted, h.device.asking = done, append(h.device.asking, (*Page)(h))
	h.device.grant()
}

func (d *Device) grant() {
	if d.holder != nil || len(d.asking) == 0 {
		return
	}
	p := d.asking[0]
	d.holder, d.asking = p, d.asking[1:]
	d.after(1, p, func() {
		if granted := p.granted; granted != nil && p.Owns() {
			p.granted = nil
			granted(nil)
		}
	})
}

func (h *host) Unlock() {
	d, p := h.device, (*Page)(h)
	d.asking = slices.DeleteFunc(d.asking, func(other *Page) bool { return other == p })
	if p.Owns() {
		d.holder = nil
	}
	d.grant()
}

func (h *host) Post(message []byte) {
	for _, other := range h.device.pages {
		if other != (*Page)(h) {
			h.device.after(2, other, func() { other.Hear(message) })
		}
	}
}

func (h *host) After(ms int64, ring func()) (cancel func()) {
	h.device.after(ms, (*Page)(h), func() { ring() })
	return func() { ring = func() {} }
}

func (h *host) Yield(done func()) { h.device.after(0, (*Page)(h), done) }

func (h *host) UnixMilli() int64 { return Start*1000 + h.device.Now + h.device.Skew }

// Uptime jumps now and then, as if work had taken time, so that long work is cut into slices.
func (h *host) Uptime() int64 { return h.device.Now - h.started + 10*int64(h.device.Rand.IntN(9)/8) }

func (h *host) Random() uint64 { return h.device.Rand.Uint64() }

func (h *host) Report(err error) { h.device.Errors = append(h.device.Errors, err) }

func (h *host) Changed(key []byte, deleted bool) {
	h.Changes = append(h.Changes, map[bool]string{false: "+", true: "-"}[deleted]+string(key))
}

func (*host) Watched() bool { return true }
