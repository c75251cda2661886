package migrate

import (
	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/record"
)

// What is left to remove once the first manifest has settled.

// Shards is the folder of a backup of format 2.
const Shards = "shards"

// Files picks the files and folders of a backup out of the namespace's listing. Large values are not among them.
func Files(files []string) (earlier []string) {
	for _, file := range files {
		_, manifests := manifest.Names([]string{file})
		if _, isSegment := parseSegment(file); isSegment || len(manifests) > 0 || file == Shards {
			earlier = append(earlier, file)
		}
	}
	return earlier
}

// Left reports whether the storage has a backup's marker or, if records is set, any record.
func (s *Source) Left(records bool) (bool, error) {
	if m, err := s.marker(); err != nil || m.found || !records {
		return m.found, err
	}
	names, err := s.names()
	return len(names) > 0, err
}

// RemoveRecords empties the storage of the namespace's records, and then of their marker.
func (s *Source) RemoveRecords() error {
	names, err := s.names()
	for i := 0; err == nil && i < len(names); i++ {
		s.Pause()
		err = s.Storage.Remove(new(record.Keys).Only(s.storageKey(names[i])))
	}
	if err != nil {
		return err
	}
	return s.Storage.Remove(new(record.Keys).Only(record.NoteKey(s.Prefix, "")))
}
