package engine

import (
	"kvwasm/kvcore/engine/migrate"
	"kvwasm/kvcore/engine/task"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/engine/wal"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// Config is all that a DB is given.
type Config struct {
	Prefix  []byte // of the namespace's storage keys
	Storage record.Storage
	Codec   *record.Codec
	Files   vfs.Files
	Page    Page
	Sizes   Sizes
}

// A Page is the rest of what a DB needs of its surroundings. It calls back later, and never at once.
type Page interface {
	// Lock asks for the namespace's Web Lock.
	Lock(done func(error))
	// Unlock gives the lock up, or stops asking for it.
	Unlock()
	// Post sends a message to [DB.Hear] in the other pages.
	Post(message []byte)

	// After sets a timer.
	After(ms int64, ring func()) (cancel func())
	// Yield lets the page paint.
	Yield(done func())
	UnixMilli() int64
	// Uptime is the page's own time in milliseconds, which setting the clock does not change.
	Uptime() int64
	Random() uint64

	// Report tells the app of trouble that no call is waiting on.
	Report(err error)
	// Changed tells watchers of a put or a delete.
	Changed(key []byte, deleted bool)
	// Watched reports whether this page has any.
	Watched() bool
}

// Sizes are in bytes, but for the last three.
type Sizes struct {
	Large  int // a longer value is a blob
	Table  int // the weight that a table is cut at, give or take a half
	Index  int // a run is listed in the manifest up to a sixteenth of this, and else in indexes of this size
	Cache  int
	Import int // what an import sorts at a time

	Log     int // the log's share of the quota; covered items go at a half, and a flush starts at three quarters
	Fanout  int // so many runs of about one size are merged
	MaxRuns int // a flush waits for the merge that is under way

	GraceMs int64 // how long a merge may go on while another page waits
}

// DefaultSizes are the product's.
var DefaultSizes = Sizes{
	Large: 128 << 10, Table: 48 << 10, Index: 32 << 10, Cache: 8 << 20, Import: 4 << 20,
	Log: 1 << 20, Fanout: 4, MaxRuns: 32, GraceMs: 500,
}

// A DB is one page's hold on a namespace. Keys are any bytes, as long as they are UTF-8.
type DB struct {
	Config
	loop task.Loop

	owner   owner
	order   order
	log     *wal.Log
	mem     *memtable
	history history
	views   []*View

	unloader unloader
	hints    hints

	disk    disk
	reader  reader
	earlier migrate.Source

	flusher flusher
	merger  merger
	sweeper sweeper

	launch     launch
	sliceStart int64
}

// New returns a DB that has done nothing yet. Its first call takes the namespace.
func New(config Config) *DB {
	db := &DB{Config: config, mem: &memtable{}, log: wal.New(config.Storage, config.Codec, config.Prefix)}
	db.disk = disk{db: db}
	db.reader = reader{db: db}
	db.history = history{db: db}
	db.unloader, db.hints = unloader{db: db}, hints{db: db}
	db.order = order{loop: &db.loop, paused: 1, last: map[uint64]*call{}}
	db.owner = owner{db: db, id: config.Page.Random()}
	db.earlier = migrate.Source{Prefix: config.Prefix, Storage: config.Storage, Codec: config.Codec, Folder: &db.disk}
	db.flusher.init(db)
	db.merger.init(db)
	db.sweeper.init(db)
	return db
}

// submit gives a call its place, and runs whatever can run.
func (db *DB) submit(c *call) {
	db.order.add(c)
	db.owner.want()
	db.run()
	db.unloader.keep(c)
}

// run is how each event from outside ends.
func (db *DB) run() {
	db.sliceStart = 0
	db.loop.Run()
}

// await makes the current task wait for the page.
func (db *DB) await(start func(done func())) {
	db.loop.Await(func(resume func()) {
		start(func() {
			db.sliceStart = 0
			resume()
		})
	})
}

// sliceMs is how long a task may keep the page from painting.
const sliceMs = 8

// pause is for long work to call now and then.
func (db *DB) pause() {
	if now := db.Page.Uptime() + 1; db.sliceStart == 0 {
		db.sliceStart = now
	} else if now-db.sliceStart >= sliceMs {
		db.await(db.Page.Yield)
	}
}

// failed says what could not be done to the namespace's files.
func (db *DB) failed(code kverr.Code, what string, cause error) error {
	if cause == nil {
		return nil
	}
	return kverr.Failed(code, what+" "+vfs.Folder(db.Prefix), cause)
}
