// Package migrate reads what earlier releases stored, and nothing else: a namespace of
// records in the storage, and its backup of format 1 or 2 in the files.
//
// Those releases kept two copies of each key, and a marker in the storage that said
// which was the newer. This package decides between them as 0.2.0 did.
package migrate

import (
	"bytes"

	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// A Source is a namespace's storage and folder.
type Source struct {
	Prefix  []byte
	Storage record.Storage
	Codec   *record.Codec
	Folder
}

// A Folder is the files of a Source. All of its methods but Report may wait.
type Folder interface {
	// ReadFile returns nil for a missing file, and ListFolder for a missing folder.
	ReadFile(path string) ([]byte, error)
	ListFolder(path string) ([]string, error)
	// Pause lets the page run, if it is time to.
	Pause()
	Report(err error)
}

// A stored is one copy of a record.
type stored struct {
	name    string
	view    record.View
	content []byte
}

// A set holds one copy for each name, in the order that they came.
type set struct {
	all   []stored
	index map[string]int
}

func (s *set) put(r stored) {
	if i, found := s.index[r.name]; found {
		s.all[i] = r
		return
	}
	if s.index == nil {
		s.index = map[string]int{}
	}
	s.index[r.name], s.all = len(s.all), append(s.all, r)
}

// get returns a copy with no content if there is none.
func (s *set) get(name string) stored {
	if i, found := s.index[name]; found {
		return s.all[i]
	}
	return stored{}
}

// Read gives put each entry, in no order, and reports whether there was anything to
// read. It changes nothing. files is the listing of the namespace's folder.
func (s *Source) Read(files []string, put func(*table.Entry)) (found bool, _ error) {
	// The storage is read without a wait, in which it could be wiped.
	m, err := s.marker()
	if err != nil {
		return false, err
	}
	present, err := s.records()
	if err != nil {
		return false, err
	}
	b := newBackup(s, files)
	if !m.whole(b.newest) {
		if err := b.read(); err != nil {
			return false, err
		}
		if !m.whole(b.generation) {
			b.restoreOver(&present, m)
		}
	}
	for _, r := range present.all {
		s.Pause()
		if r.content == nil || r.name == "" || len(r.name) > maxNameBytes {
			continue
		}
		e, fault := s.entryOf(r)
		if fault == kverr.NewerFormat {
			return false, kverr.Unreadable(fault, record.KeyOfName(nil, e.Key))
		}
		if fault != "" {
			if err := b.read(); err != nil {
				return false, err
			}
			if saved, fault := s.entryOf(b.records.get(r.name)); fault == "" {
				s.Report(kverr.New(kverr.Repaired, "the record of key "+kverr.Quote(record.KeyOfName(nil, e.Key))+
					" was damaged, and has been repaired from the backup"))
				e = saved
			}
		}
		put(e)
	}
	return len(present.all) > 0 || len(Files(files)) > 0, nil
}

// maxNameBytes is that of a hidden key whose every byte is escaped. No put made a longer name.
const maxNameBytes = 2 + 2*512

func (s *Source) storageKey(name string) []byte { return []byte(string(s.Prefix) + name) }

// entryOf gives a Damaged entry along with any fault.
func (s *Source) entryOf(from stored) (*table.Entry, kverr.Code) {
	var r record.Record
	var value record.Reader
	s.Codec.Open(&r, s.storageKey(from.name), new(record.ItemOf(from.content, from.view)))
	e := &table.Entry{Key: []byte(from.name), Metadata: bytes.Clone(r.Metadata), Expiration: r.Expiration, Size: r.ValueBytes}
	fault := s.Codec.Read(&value, &r)
	if fault == kverr.InFile {
		e.Blob = vfs.ID(record.Checksum(r.StorageKey))<<32 | vfs.ID(r.Sum)
		return e, ""
	}
	for fault == "" && value.Left > 0 {
		block := value.Next()
		e.Value = append(e.Value, block...)
		if block == nil {
			fault = kverr.Damaged
		}
	}
	if fault != "" {
		e.Kind, e.Value, e.Size = table.Damaged, nil, 0
	}
	return e, fault
}

func (s *Source) names() ([]string, error) {
	rests, err := s.Storage.Scan(s.Prefix)
	return record.SplitNames(rests), err
}

func (s *Source) records() (present set, _ error) {
	names, err := s.names()
	for i := 0; err == nil && i < len(names); i++ {
		var items []record.Item
		if items, err = s.Storage.Load(new(record.Keys).Only(s.storageKey(names[i])), record.ValuePeek); err == nil {
			present.put(stored{names[i], items[0].View, s.Codec.Bytes(&items[0])})
		}
	}
	return present, err
}

// A generation is one backup. It has a random stamp, as two origins may each reach the same number.
type generation = manifest.Name

// A marker says that the storage is whole, and at least as new as a generation.
type marker struct {
	generation
	found, restoring bool
}

func (m marker) behind(g generation) bool {
	return m.found && (m.Number < g.Number || m.Number == g.Number && m.Stamp != g.Stamp)
}

func (m marker) whole(g generation) bool { return m.found && !m.restoring && !m.behind(g) }

// marker takes a damaged marker for none.
func (s *Source) marker() (marker, error) {
	key := record.NoteKey(s.Prefix, "")
	items, err := s.Storage.Load(new(record.Keys).Only(key), record.HeaderPeek)
	if err != nil {
		return marker{}, err
	}
	p := s.Codec.OpenNote(key, &items[0])
	if len(p) < 8 {
		return marker{}, nil
	}
	return marker{generation{Number: u32(p), Stamp: u32(p[4:])}, true, len(p) >= 12 && u32(p[8:]) == 0}, nil
}
