package engine

// launch is what lasts from the first opening until the DB is closed.
type launch struct {
	// begun says that the namespace has been read once. No power cut can have come since.
	begun bool
	// careful is the careful clock's time at the uptime at.
	careful, at int64
	// noticed is a later time, which the real clock showed at a launch.
	noticed int64
}

// seconds is the time by the real clock.
func (db *DB) seconds() int64 { return db.Page.UnixMilli() / 1000 }

// carefulNow is the second by which expired entries may be dropped. It counts the time that pages
// have run. The time between launches counts only once the date has held for a day, so a wrong one destroys nothing.
func (db *DB) carefulNow() int64 {
	return min(db.seconds(), db.launch.careful+(db.Page.Uptime()-db.launch.at)/1000)
}

const daySeconds = 24 * 3600

// beginLaunch sets the careful clock from the head.
func (db *DB) beginLaunch() {
	head, now := db.history.head(), db.seconds()
	db.launch = launch{true, head.Careful, db.Page.Uptime(), min(head.Noticed, now)}
	switch {
	case len(head.Runs)+len(db.mem.entries) == 0:
		db.launch.careful, db.launch.noticed = now, now // There is nothing to destroy.
	case now >= head.Noticed+daySeconds:
		db.launch.careful, db.launch.noticed = max(head.Careful, head.Noticed), now
	}
}
