package wal

import (
	"strconv"

	"kvwasm/kvcore/record"
)

// The marker is an item beside the log. By it LocalStorageKV knows to refuse the namespace. It also
// has the number of the newest manifest, only so that files which have gone back in time are reported.

func (l *Log) markerKey() *record.Keys {
	l.key = append(append(l.key[:0], l.prefix...), record.InFilesNote...)
	return l.keys.Only(l.key)
}

// Marker returns the number in the marker, which is 0 if that is missing or cannot be read.
func (l *Log) Marker() (manifest uint64) {
	if loaded, err := l.storage.Load(l.markerKey(), record.HeaderPeek); err == nil {
		manifest, _ = strconv.ParseUint(string(loaded[0].Head), 10, 32)
	}
	return manifest
}

// SetMarker does nothing if the storage refuses it.
func (l *Log) SetMarker(manifest uint64) {
	_ = l.storage.Set(l.markerKey(), &record.Draft{Head: strconv.AppendUint(nil, manifest, 10), View: record.ViewText})
}
