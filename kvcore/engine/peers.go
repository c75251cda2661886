package engine

import (
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/engine/wire"
)

// peers is what a page has heard from the others. Messages only save time and keep
// streams going. The lock alone keeps the data safe.
type peers struct {
	all      []peer
	owner    uint64 // the page that last said that it has the namespace, until it says that it has left
	justLeft bool   // one has said so since this page last had it
}

type peer struct {
	id    uint64
	holds []vfs.ID // the large values that it is streaming
	heard int64    // an uptime
}

// holdMs is how long the streams of a silent page are left alone. It may have been closed.
const holdMs = 600_000

// holds returns the large values that other pages are streaming.
func (ps *peers) holds(db *DB) (ids []vfs.ID) {
	for _, p := range ps.all {
		if left := p.heard + holdMs - db.Page.Uptime(); left > 0 && len(p.holds) > 0 {
			ids = append(ids, p.holds...)
			db.sweeper.chore.after(left)
		}
	}
	return ids
}

// A message is one of these, the sender's id, and what that holds.
const (
	wants = iota
	taken
	left
	present
	closed
)

func (o *owner) post(kind uint64) {
	var w wire.Writer
	w.Numbers(kind, o.id)
	for _, id := range o.db.sweeper.held {
		w.Numbers(uint64(id))
	}
	o.db.Page.Post(w)
}

// Hear takes a message that another page has posted.
func (db *DB) Hear(message []byte) {
	o, r := &db.owner, wire.Reader{Rest: message}
	kind, from := r.Number(), peer{id: r.Number(), heard: db.Page.Uptime()}
	for len(r.Rest) > 0 {
		from.holds = append(from.holds, vfs.ID(r.Number()))
	}
	var all []peer
	for _, p := range o.peers.all {
		if p.id != from.id {
			all = append(all, p)
		} else if len(p.holds) > 0 && db.launch.begun {
			db.sweeper.chore.after(sweepMs)
		}
	}
	if kind != closed || len(from.holds) > 0 {
		all = append(all, from)
	}
	o.peers.all = all
	switch kind {
	case wants:
		o.answer()
	case taken:
		o.peers.owner, o.peers.justLeft = from.id, false
	case left:
		if o.peers.owner == from.id || o.peers.owner == 0 {
			o.peers.owner, o.peers.justLeft = 0, true
			o.planReturning()
		}
	}
	db.loop.Notify(&o.changed)
	db.run()
}

func (o *owner) answer() {
	if o.state == owning || o.state == leaving {
		o.post(taken)
		o.wanted = true
		o.planLeaving()
	} else if !o.closed {
		o.post(present)
	}
}

// watched reports whether anyone may be listening for changes, which are costly to list for an import or a clear.
func (db *DB) watched() bool { return len(db.owner.peers.all) > 0 || db.Page.Watched() }
