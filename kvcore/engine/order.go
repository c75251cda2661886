package engine

import (
	"slices"

	"github.com/cespare/xxhash/v2"

	"kvwasm/kvcore/engine/task"
)

// A call is one of the app's. It has a turn, which ends when it has taken effect: for a
// write that is its end, and for a read it is when that has its view.
type call struct {
	// run does the work in a task. Given an error, it only passes that on.
	run  func(error)
	lane lane
	keys [][]byte // it takes its turn after the earlier calls on each
	// touches, unless it is nil, says which keys a call in the wide lane writes. Later calls on those wait for it.
	touches func(key []byte) bool
	// holdsBack says that later calls are paused from the moment that it has its place, until it resumes them.
	holdsBack bool
	clears    bool   // it needs the lock, but nothing that is stored
	write     *Write // if it is a put of a whole value, or a delete

	waitsFor int
	next     []*call // those that wait for its turn
	turnOver bool
}

// A lane bounds how many calls of a kind have a task, and so the memory that a flood
// of them takes. Calls that wait for files in one lane hold up none in another.
type lane uint8

const (
	readLane lane = iota
	writeLane
	largeLane
	wideLane // its calls take their turns after all earlier ones
	freeLane // its calls do not wait for files
)

var laneWidths = [...]int{readLane: 64, writeLane: 128, largeLane: 4, wideLane: 16, freeLane: 1 << 30}

// order decides when each call runs: after the earlier calls on its keys, and no others.
type order struct {
	loop *task.Loop

	paused  int
	backlog task.Queue[*call] // the calls that came while it was paused

	active   int               // calls that have a place, and have not ended
	turns    task.Queue[*call] // from the earliest whose turn is not over
	last     map[uint64]*call  // of those, by the hash of each key
	touching []*call           // of those
	changed  task.Signal
	lanes    [len(laneWidths)]struct {
		running int
		waiting task.Queue[*call]
	}
}

func (o *order) add(c *call) {
	if o.paused > 0 {
		o.backlog.Push(c)
		return
	}
	o.active++
	if c.holdsBack {
		o.paused++
	}
	if c.touches != nil {
		o.touching = append(o.touching, c)
	}
	for _, key := range c.keys {
		hash := xxhash.Sum64(key)
		c.follow(o.last[hash])
		o.last[hash] = c
		for _, earlier := range o.touching {
			if earlier.touches(key) {
				c.follow(earlier)
			}
		}
	}
	if len(c.keys) > 0 || c.lane == wideLane {
		o.turns.Push(c)
	}
	if c.waitsFor == 0 {
		o.start(c)
	}
}

func (c *call) follow(earlier *call) {
	if earlier != nil && earlier != c {
		earlier.next = append(earlier.next, c)
		c.waitsFor++
	}
}

func (o *order) resume() {
	for o.paused--; o.paused == 0 && o.backlog.Len() > 0; {
		o.add(o.backlog.Pop())
	}
}

func (o *order) start(c *call) {
	lane := &o.lanes[c.lane]
	if lane.running == laneWidths[c.lane] {
		lane.waiting.Push(c)
		return
	}
	lane.running++
	o.loop.Go(func() {
		c.run(nil)
		o.endTurn(c)
		o.active--
		o.loop.Notify(&o.changed)
		lane.running--
		if lane.waiting.Len() > 0 {
			o.start(lane.waiting.Pop())
		}
	})
}

// awaitTurn makes a call in the wide lane wait for all earlier ones. Any other has its turn already.
func (o *order) awaitTurn(c *call) {
	for c.lane == wideLane && o.turns.First() != c {
		o.loop.Wait(&o.changed)
	}
}

// awaitQuiet waits until no call is active. Later ones must be paused.
func (o *order) awaitQuiet() {
	for o.active > 0 {
		o.loop.Wait(&o.changed)
	}
}

func (o *order) endTurn(c *call) {
	if c.turnOver {
		return
	}
	c.turnOver = true
	for _, key := range c.keys {
		if hash := xxhash.Sum64(key); o.last[hash] == c {
			delete(o.last, hash)
		}
	}
	if c.touches != nil {
		i := slices.Index(o.touching, c)
		o.touching = append(o.touching[:i], o.touching[i+1:]...)
	}
	for _, later := range c.next {
		later.waitsFor--
		if later.waitsFor == 0 {
			o.start(later)
		}
	}
	for o.turns.Len() > 0 && o.turns.First().turnOver {
		o.turns.Pop()
	}
	o.loop.Notify(&o.changed)
}

// waiting returns the calls whose turn may not be over, in order.
func (o *order) waiting() []*call { return append(slices.Clip(o.turns.Items()), o.backlog.Items()...) }

// fail gives an error to the calls in the backlog. If the page has the lock it stops at
// a clear, which can do without the files, and reports whether there was one.
func (o *order) fail(err error, locked bool) bool {
	for o.backlog.Len() > 0 {
		if locked && o.backlog.First().clears {
			return true
		}
		o.backlog.Pop().run(err)
	}
	return false
}
