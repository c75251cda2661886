package engine

import "kvwasm/kvcore/kverr"

// A timer rings once.
type timer struct {
	cancel    func() // nil unless it is set
	delay, at int64
}

// maxDelayMs is well within what setTimeout takes.
const maxDelayMs = 24 * 3600 * 1000

// set does nothing if the timer will ring sooner anyway.
func (t *timer) set(db *DB, ms int64, ring func()) {
	ms = max(0, min(ms, maxDelayMs))
	if t.cancel != nil && ms >= t.delay {
		return // This is most puts, which so do not ask the time.
	}
	if at := db.Page.Uptime() + ms; t.cancel == nil || at < t.at {
		t.stop()
		t.delay, t.at = ms, at
		t.cancel = db.Page.After(ms, func() {
			t.cancel = nil
			ring()
			db.run()
		})
	}
}

func (t *timer) stop() {
	if t.cancel != nil {
		t.cancel()
		t.cancel = nil
	}
}

// A chore is background work. If it falls due while another page owns the namespace, it waits for this one's turn.
type chore struct {
	db   *DB
	work func() error

	timer        timer
	ring         func()
	due, running bool
	retryMs      int64 // 0 unless it failed last time
}

const (
	firstRetryMs   = 600
	longestRetryMs = 60_000
)

func (c *chore) init(db *DB, work func() error) {
	c.db, c.work = db, work
	c.ring = func() {
		c.due = true
		c.start()
		db.owner.takeForChores()
	}
	db.owner.chores = append(db.owner.chores, c)
}

// after makes the chore run within so many milliseconds, unless it is waiting to try again.
func (c *chore) after(ms int64) { c.timer.set(c.db, max(ms, c.retryMs), c.ring) }

func (c *chore) start() {
	if !c.due || c.running || c.db.owner.state != owning {
		return
	}
	c.due, c.running = false, true
	c.db.loop.Go(func() {
		_ = c.ended(c.work()) // It has been reported.
		c.running = false
		c.db.loop.Notify(&c.db.owner.choreEnded)
		c.start()
	})
}

// ended takes the outcome of the chore's work, whoever ran it. A failure is reported, and tried again.
func (c *chore) ended(err error) error {
	if err == nil {
		c.retryMs = 0
		return nil
	}
	err = c.db.failed(kverr.BackupFailed, "save to", err)
	c.db.Page.Report(err)
	c.retryMs, c.due = min(max(2*c.retryMs, firstRetryMs), longestRetryMs), false
	c.after(0)
	return err
}

func (c *chore) stop() {
	c.timer.stop()
	c.due, c.retryMs = false, 0
}
