package wal

import (
	"bytes"
	"strconv"

	"kvwasm/kvcore/record"
)

// A Marker is an item beside the log. By it LocalStorageKV knows to refuse the namespace.
type Marker struct {
	// Manifest is the number of the newest, only so that files which have gone back in time are reported.
	Manifest uint64
	// Origin is the epoch of the last clear, for a page that cannot read the manifest.
	Origin uint64
}

func (l *Log) markerKey() *record.Keys {
	l.key = append(append(l.key[:0], l.prefix...), record.InFilesNote...)
	return l.keys.Only(l.key)
}

// Marker returns the zero Marker if that is missing or cannot be read.
func (l *Log) Marker() Marker {
	var n [2]uint64
	loaded, err := l.storage.Load(l.markerKey(), record.HeaderPeek)
	if err != nil {
		return Marker{}
	}
	if _, ok := readNumbers(loaded[0].Head, ' ', n[:]); !ok {
		return Marker{}
	}
	return Marker{n[0], n[1]}
}

// SetMarker does nothing if the storage refuses it.
func (l *Log) SetMarker(m Marker) {
	// It is padded, so that a full storage takes one in place of another.
	text := bytes.Repeat([]byte{' '}, 24)
	strconv.AppendUint(append(strconv.AppendUint(text[:0], m.Manifest, base), ' '), m.Origin, base)
	_ = l.storage.Set(l.markerKey(), &record.Draft{Head: text, View: record.ViewText})
}
