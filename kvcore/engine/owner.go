package engine

import (
	"slices"

	"kvwasm/kvcore/engine/task"
	"kvwasm/kvcore/kverr"
)

// owner takes the namespace when a call needs it, and lets go when another page asks or this one is hidden.
// The lock is never stolen, as that would leave two writers.
type owner struct {
	db     *DB
	id     uint64 // of this page
	state  ownership
	tenure int   // how often it has taken the namespace
	since  int64 // the uptime at which it last did
	hidden bool
	closed bool
	wanted bool // by another page

	peers      peers
	timer      timer // for letting go, or for returning
	changed    task.Signal
	chores     []*chore
	choreEnded task.Signal
}

type ownership uint8

const (
	away ownership = iota
	taking
	owning
	leaving
)

const (
	askMs   = 200
	maxAsks = 50
	// turnMs is the least that an owner keeps the namespace, so that both pages get work done.
	turnMs = 20
	// retryLeavingMs is the longest that a failed flush is put off while another page waits.
	retryLeavingMs = 2000
	// returnMs is long enough for the page that asked to have taken it.
	returnMs = 1000
	// hiddenMs is soon enough to let go before a hidden page is frozen.
	hiddenMs = 1000
	// lateItemsMs is how long the log items of a page that died may take to reach this one.
	lateItemsMs = 1000
)

var errBusy = kverr.New(kverr.Busy, "another tab has had the namespace for 10 seconds without letting go; call again, or close that tab")

// want takes the namespace, unless that is done or under way.
func (o *owner) want() {
	o.closed = false
	if o.state == away {
		o.beginTaking()
	}
}

// takeForChores lets a hidden page merge and sweep, if no other page is there to.
func (o *owner) takeForChores() {
	if o.hidden && !o.closed && o.peers.owner == 0 {
		o.want()
	}
}

func (o *owner) beginTaking() {
	o.state = taking
	o.timer.stop()
	o.db.loop.Go(o.take)
}

func (o *owner) take() {
	db := o.db
	o.wanted = false
	err := o.lock()
	locked := err == nil
	if locked {
		o.post(taken)
		err = db.failed(kverr.RestoreFailed, "open", db.load())
	}
	if err != nil && !db.order.fail(err, locked) {
		o.unlock()
		return
	}
	o.state, o.since = owning, db.Page.Uptime()
	o.tenure++
	db.order.resume()
	db.loop.Notify(&o.changed)
	// This comes after the first calls. If loading failed, the first of those is a clear.
	db.loop.Go(o.stay)
}

// stay starts the chores that have fallen due, and sees whether there is a reason to let go.
func (o *owner) stay() {
	for _, c := range o.chores {
		c.start()
	}
	o.planLeaving()
}

func (o *owner) lock() (err error) {
	granted := false
	o.db.Page.Lock(func(refused error) {
		granted, err = true, refused
		o.db.loop.Notify(&o.changed)
		o.db.run()
	})
	asks := 0
	for ; !granted; asks++ {
		if asks == maxAsks {
			return errBusy
		}
		o.post(wants)
		o.wait(askMs, func() bool { return granted })
	}
	// A page that let go has flushed, and says so. One that died has not, and the lock can outrun its log.
	if err == nil && (o.peers.owner != 0 || asks > 2 && !o.peers.justLeft) {
		o.wait(lateItemsMs, func() bool { return o.peers.owner == 0 && o.peers.justLeft })
	}
	o.peers.owner = 0
	return o.db.failed(kverr.RestoreFailed, "lock", err)
}

// wait waits for a condition, but no more than so many milliseconds.
func (o *owner) wait(ms int64, met func() bool) {
	var t timer
	t.set(o.db, ms, func() { o.db.loop.Notify(&o.changed) })
	for t.cancel != nil && !met() {
		o.db.loop.Wait(&o.changed)
	}
	t.stop()
}

func (o *owner) unlock() {
	o.post(left)
	o.db.Page.Unlock()
	o.state, o.peers.justLeft = away, false
	o.db.loop.Notify(&o.changed)
}

// SetHidden says whether the page is hidden, and so may be stopped without warning.
func (db *DB) SetHidden(hidden bool) {
	o := &db.owner
	o.hidden = hidden
	switch {
	case hidden && o.state == owning:
		db.flusher.chore.ring()
		o.planLeaving()
	case !hidden && !o.closed:
		o.want() // Then its next call need not wait for the lock.
	}
	db.run()
}

// planLeaving sets the time at which to let go, if there is a reason to.
func (o *owner) planLeaving() {
	if o.state != owning || !o.wanted && !o.hidden {
		return
	}
	ms := int64(hiddenMs)
	if o.wanted {
		ms = max(o.since+turnMs-o.db.Page.Uptime(), min(o.db.flusher.chore.retryMs, retryLeavingMs))
	}
	o.timer.set(o.db, ms, func() {
		// While nobody waits, no call is held up for the sake of leaving.
		idle := o.db.order.active == 0 && !o.db.flusher.dirty() && !o.busy()
		if o.state == owning && (o.wanted || o.hidden && idle) {
			o.beginLeaving()
			o.db.loop.Go(func() { _ = o.leave() }) // A failure has been reported.
		} else {
			o.planLeaving()
		}
	})
}

func (o *owner) busy() bool {
	return slices.ContainsFunc(o.chores, func(c *chore) bool { return c.running })
}

func (o *owner) beginLeaving() {
	o.state = leaving
	o.db.order.paused++
	o.db.merger.stopSoon()
}

// leave finishes the calls that have a place, flushes and lets go. If it cannot
// flush it stays, as a wipe may have left the memtable as the only copy.
func (o *owner) leave() error {
	db := o.db
	db.order.awaitQuiet()
	for o.busy() {
		db.loop.Wait(&o.choreEnded)
	}
	var err error
	if db.flusher.dirty() {
		err = db.flusher.chore.ended(db.flusher.flush(nil))
	}
	if err != nil && !o.closed {
		o.state, o.wanted = owning, false
		db.order.resume()
		o.stay()
		db.loop.Notify(&o.changed)
		return err
	}
	if o.closed && err == nil {
		_ = db.sweeper.chore.ended(db.sweeper.sweep(false)) // An app that opens only briefly has no other time for it.
	}
	o.unlock()
	if db.order.backlog.Len() > 0 {
		o.beginTaking()
	}
	o.planReturning()
	return err
}

// planReturning takes the namespace again if no other page does. Else nothing would be merged or swept.
func (o *owner) planReturning() {
	if o.state != away || o.closed || o.hidden {
		return
	}
	o.timer.stop()
	o.timer.set(o.db, returnMs, func() {
		if o.peers.owner == 0 && !o.closed && !o.hidden {
			o.want()
		}
	})
}

// Close waits for the earlier calls, flushes and lets go. The next call starts a new launch.
func (db *DB) Close(done func(error)) {
	o := &db.owner
	o.closed = true
	db.loop.Go(func() {
		var err error
		for o.closed && o.state != away {
			switch {
			case o.state != owning:
				db.loop.Wait(&o.changed)
			case db.order.active > 0:
				db.loop.Wait(&db.order.changed)
			default:
				o.beginLeaving()
				err = o.leave()
			}
		}
		if o.closed {
			o.post(closed)
			db.forget()
		} else if err == nil {
			db.Flush(done) // It has been opened again meanwhile.
			return
		}
		done(err)
	})
	db.run()
}
