// Package enginetest is a simulated device for the real engine to run on: a storage, a
// folder, a clock, a lock and any number of pages. One seed gives one order of events.
package enginetest

import (
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"kvwasm/kvcore/engine"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/record/recordtest"
)

// Start is the first second of a Device's clock.
const Start = 1_800_000_000

// Small are sizes at which a few dozen keys make many tables, indexes and runs.
var Small = engine.Sizes{Large: 2000, Table: 300, Index: 1600, Cache: 16 << 10, Import: 3000, Log: 12_000, Fanout: 3, MaxRuns: 8, GraceMs: 10}

// What a [Device.Fault] may return, besides an error to give.
var (
	ErrIO = errors.New("injected I/O error")
	// ErrIOAfterwards does the call, and then says that it failed.
	ErrIOAfterwards = errors.New("injected I/O error, after the call was made")
	// ErrEmptyListing makes a listing succeed with no names.
	ErrEmptyListing = errors.New("an empty listing")
	// ErrHang holds the call until [Device.Unhang].
	ErrHang = errors.New("a call that hangs")
)

// A Device is a phone or a browser profile.
type Device struct {
	Rand    *rand.Rand
	Prefix  []byte
	Sizes   engine.Sizes
	Storage *recordtest.Storage
	Files   *vfs.Memory
	// Fault, unless it is nil, is asked about each file call.
	Fault func(call *vfs.Call) error
	// Now is in milliseconds since the Device was made. The clock is Skew ahead of that.
	Now, Skew int64
	// Errors has what any page has reported.
	Errors []error
	// BytesRead and BytesWritten count the files' content.
	BytesRead, BytesWritten int

	pages    []*Page // that are alive
	launched []*Page
	events   []event
	hung     []func()
	holder   *Page
	asking   []*Page
	changes  []change
}

type event struct {
	at   int64
	page *Page // it does not happen if this has died
	run  func()
}

// A change is what an item of the storage was before some time.
type change struct {
	at        int64
	key, item string
	existed   bool
}

// New returns a Device with nothing stored.
func New(seed uint64, sizes engine.Sizes) *Device {
	d := &Device{
		Rand: rand.New(rand.NewPCG(seed, 0)), Prefix: record.Prefix([]uint16{'t', 'e', 's', 't'}),
		Sizes: sizes, Storage: recordtest.New(), Files: vfs.NewMemory(),
	}
	d.Storage.Changing = func(key string) {
		item, existed := d.Storage.Items[key]
		d.changes = append(d.changesSince(d.Now-1000), change{d.Now, key, item, existed})
		for _, p := range d.pages {
			if strings.HasPrefix(key, string(p.HintPrefix())) && !existed {
				d.after(1, p, p.HintArrived)
			}
		}
	}
	return d
}

func (d *Device) changesSince(time int64) []change {
	for len(d.changes) > 0 && d.changes[0].at < time {
		d.changes = d.changes[1:]
	}
	return d.changes
}

// Seconds returns the time by the clock.
func (d *Device) Seconds() int64 { return Start + (d.Now+d.Skew)/1000 }

func (d *Device) after(ms int64, page *Page, run func()) {
	i, _ := slices.BinarySearchFunc(d.events, d.Now+ms+1, func(e event, at int64) int { return int(e.at - at) })
	d.events = slices.Insert(d.events, i, event{d.Now + ms, page, run})
}

// Step runs the next event, unless that comes after a time. It reports whether it did.
func (d *Device) Step(until int64) bool {
	if len(d.events) == 0 || d.events[0].at > until {
		return false
	}
	e := d.events[0]
	d.events, d.Now = d.events[1:], e.at
	d.Files.Now = d.Now
	switch {
	case e.page != nil && e.page.frozen:
		e.page.held = append(e.page.held, e.run)
	case e.page == nil || !e.page.dead:
		e.run()
	}
	return true
}

// Wait lets so many milliseconds pass.
func (d *Device) Wait(ms int64) {
	until := d.Now + ms
	for more := true; more; {
		more = d.Step(until)
	}
	d.Now = until
}

// Until runs events until a condition is met. It panics if that takes ten minutes.
func (d *Device) Until(met func() bool) {
	for until := d.Now + 600_000; !met(); {
		if !d.Step(until) {
			panic("it never happened")
		}
	}
}

// Await starts a call, and returns its error.
func (d *Device) Await(start func(done func(error))) (err error) {
	ended := false
	start(func(outcome error) { ended, err = true, outcome })
	d.Until(func() bool { return ended })
	return err
}

// Unhang lets the calls that hang go on, and lifts the fault.
func (d *Device) Unhang() {
	for _, call := range d.hung {
		d.after(1, nil, call)
	}
	d.Fault, d.hung = nil, nil
}

// Wipe empties the storage.
func (d *Device) Wipe() {
	for _, key := range d.Storage.Keys() {
		d.Storage.Changing(key)
		delete(d.Storage.Items, key)
	}
}

// undo takes back the latest changes of the storage, and returns what would redo them.
func (d *Device) undo(count int) (redo func()) {
	after, undone := maps.Clone(d.Storage.Items), slices.Clone(d.changes[len(d.changes)-count:])
	for _, c := range slices.Backward(undone) {
		delete(d.Storage.Items, c.key)
		if c.existed {
			d.Storage.Items[c.key] = c.item
		}
	}
	d.changes = d.changes[:len(d.changes)-count]
	return func() {
		for _, c := range undone {
			d.Storage.Changing(c.key)
			item, exists := after[c.key]
			delete(d.Storage.Items, c.key)
			if exists {
				d.Storage.Items[c.key] = item
			}
		}
	}
}

// Stop ends every page at once, and leaves the storage as it is.
func (d *Device) Stop() {
	for _, p := range d.pages {
		p.die()
	}
	d.pages, d.holder, d.asking, d.hung = nil, nil, nil, nil
}

// Kill is Stop, with the loss of some of the storage's last second.
func (d *Device) Kill() {
	d.Stop()
	d.undo(d.Rand.IntN(len(d.changesSince(d.Now-1000)) + 1))
	d.changes = nil
}

// KillHard is Stop, with the loss of all of the storage's last second.
func (d *Device) KillHard() {
	d.Stop()
	d.undo(len(d.changesSince(d.Now - 1000)))
}

// CutPower is Kill, and also empties so many in a hundred of the files of the last 30 seconds.
func (d *Device) CutPower(percent int) {
	d.Kill()
	lost := map[string]bool{}
	for _, path := range d.Paths() {
		lost[path] = d.Rand.IntN(100) < percent
	}
	d.Files.CutPower(d.Now-30_000, func(path string) bool { return lost[path] })
}

// Paths returns those of all files, in order.
func (d *Device) Paths() []string { return slices.Sorted(maps.Keys(d.Files.Files)) }

// TakeErrors returns what has been reported since it was last called.
func (d *Device) TakeErrors() []error {
	taken := d.Errors
	d.Errors = nil
	return taken
}

// Discard frees the memory that the tasks of dead pages would otherwise keep.
func (d *Device) Discard() {
	for _, p := range d.launched {
		*p.DB = engine.DB{}
	}
	*d.Storage, *d.Files, *d = recordtest.Storage{}, vfs.Memory{}, Device{}
}
