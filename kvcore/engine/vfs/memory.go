package vfs

import (
	"errors"
	"slices"
	"strings"

	"kvwasm/kvcore/kverr"
)

// ErrNoSpace is how a [Memory] refuses a write.
var ErrNoSpace = errors.New("no space left on the device")

// Memory is a folder for tests. It answers at once, and can lose what a power cut would.
type Memory struct {
	Files map[string]File
	// Room is how many bytes it holds, or negative for any number.
	Room int
	// Now is the time in milliseconds that it gives to what is written.
	Now int64

	folders map[string]bool
}

// A File is one of a Memory's.
type File struct {
	Data      []byte
	WrittenAt int64
}

// NewMemory returns a Memory in which not even the namespace's folder exists.
func NewMemory() *Memory {
	return &Memory{Files: map[string]File{}, Room: -1, folders: map[string]bool{}}
}

// Do answers a call.
func (m *Memory) Do(call *Call) {
	switch call.Op {
	case List:
		call.Names, call.Err = m.list(call.Path)
	case Read, Fetch:
		file, found := m.Files[call.Path]
		call.Data = slices.Clone(file.Data)
		if !found {
			call.Err = kverr.Missing
		}
	case Write:
		call.Err = m.write(call.Path, call.Data)
	case Remove:
		delete(m.Files, call.Path)
	case RemoveAll:
		for _, path := range m.below(call.Path) {
			delete(m.Files, path)
			delete(m.folders, path)
		}
		delete(m.folders, call.Path)
	}
}

func (m *Memory) list(folder string) (names []string, _ error) {
	if !m.folders[folder] {
		return nil, kverr.Missing
	}
	for _, path := range m.below(folder) {
		if parent, name := split(path); parent == folder {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, nil
}

// below returns the paths of all files and folders within a folder.
func (m *Memory) below(folder string) (paths []string) {
	prefix := strings.TrimPrefix(folder+"/", "/")
	for path := range m.Files {
		paths = append(paths, path)
	}
	for path := range m.folders {
		paths = append(paths, path)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" || !strings.HasPrefix(path, prefix) })
}

func split(path string) (parent, name string) {
	parent, name, found := strings.CutLast(path, "/")
	if !found {
		return "", path
	}
	return parent, name
}

// write leaves what fitted, as a phone does.
func (m *Memory) write(path string, data []byte) (err error) {
	if m.Room >= 0 {
		free := m.Room - m.Used()
		if free <= 0 {
			return ErrNoSpace
		}
		if len(data) > free {
			data, err = data[:free], ErrNoSpace
		}
	}
	for folder := path; folder != ""; m.folders[folder] = true {
		folder, _ = split(folder)
	}
	m.Files[path] = File{slices.Clone(data), m.Now}
	return err
}

// Used returns the bytes in all files.
func (m *Memory) Used() (bytes int) {
	for _, file := range m.Files {
		bytes += len(file.Data)
	}
	return bytes
}

// CutPower empties those of the files written after a time for which lost is true.
func (m *Memory) CutPower(after int64, lost func(path string) bool) {
	for path, file := range m.Files {
		if file.WrittenAt > after && lost(path) {
			file.Data = nil
		}
		m.Files[path] = File{Data: file.Data}
	}
}
