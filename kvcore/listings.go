package kvcore

import (
	"bytes"
	"slices"
)

// A listing is the names that a cursor's later pages have yet to load. It saves
// each of them a scan. A name that has gone does no harm, since every record is
// loaded live, but each new one has to be added.
type listing struct {
	ns            *Namespace
	prefix, after []byte
	names         names
	ownText       []byte // the scan's result is the storage's, so it is copied here to be kept
	kept          bool
	mayAdd        int // bounds the memory of a listing that is never finished
}

// listings are the few that were used last. A cursor that has none scans again.
type listings struct {
	open  []*listing
	spare *listing
}

const maxListings = 8

func (ls *listings) start(ns *Namespace, prefix []byte) *listing {
	if len(ls.open) == maxListings {
		ls.spare = ls.remove(0)
	}
	l := ls.spare
	if ls.spare = nil; l == nil {
		l = &listing{}
	}
	l.ns, l.prefix, l.kept = ns, append(l.prefix[:0], prefix...), false
	return l
}

// keep saves a listing for its next page, which starts with the storage key next.
func (ls *listings) keep(l *listing, next []byte) {
	if !l.kept {
		l.ownText = append(l.ownText[:0], l.names.text...)
		l.names.text, l.kept, l.mayAdd = l.ownText, true, l.names.len()+MaxListKeys
	}
	l.names.push(next[len(l.prefix):])
	ls.open = append(ls.open, l)
}

func (ls *listings) take(ns *Namespace, prefix, after []byte) *listing {
	for i, l := range slices.Backward(ls.open) {
		if l.ns == ns && bytes.Equal(l.prefix, prefix) && bytes.Equal(l.after, after) {
			return ls.remove(i)
		}
	}
	return nil
}

func (ls *listings) remove(i int) *listing {
	l := ls.open[i]
	ls.open = slices.Delete(ls.open, i, i+1)
	return l
}

func (ls *listings) add(storageKey []byte) {
	for i, l := range slices.Backward(ls.open) {
		if name, found := bytes.CutPrefix(storageKey, l.prefix); !found || bytes.Compare(name, l.after) <= 0 {
			continue
		} else if l.mayAdd--; l.mayAdd < 0 {
			ls.remove(i)
		} else {
			l.names.push(name)
		}
	}
}

// NoteAdded tells the listings under way that another tab has added a name to the namespace.
func (s *Store) NoteAdded(name Text) {
	storageKey, _ := name.appendUTF8(s.ns.prefix)
	s.listings.add(storageKey)
}

// ForgetListings makes every cursor scan again, after changes that were not noted.
func (s *Store) ForgetListings() { s.listings.open = nil }
