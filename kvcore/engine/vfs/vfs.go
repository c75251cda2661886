// Package vfs is what the engine asks of a namespace's folder, and how it names the files there.
//
// It is no more than Capacitor's Filesystem plugin offers on every platform: whole
// files, with no sync, no rename and no read at an offset.
package vfs

import (
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// An Op is a kind of [Call].
type Op int32

// The kinds. List and Read fail with kverr.Missing only where that is certain.
const (
	// List gives the Names in a folder. On Android an I/O error may give none instead.
	List Op = iota
	// Read gives a file's Data.
	Read
	// Fetch is a quicker Read, whose failure or wrong Data prove nothing.
	Fetch
	// Write makes a file and its folders. If it fails, any part of the file may be there.
	Write
	// Remove removes a file. A missing one is no error.
	Remove
	// RemoveAll removes a folder and all that is in it. A missing one is no error.
	RemoveAll
)

// A Call is a request, and then its answer too.
type Call struct {
	Op    Op
	Path  string // within the namespace's folder, which itself is ""
	Data  []byte
	Names []string
	Err   error
}

// Files is a namespace's folder.
type Files interface {
	// Start begins a call. Later it fills in the answer, and calls done.
	Start(call *Call, done func())
}

// Folder returns the folder of the namespace with this prefix. The name is a
// hash, as file systems limit its length and may ignore its case.
func Folder(prefix []byte) string { return "kvwasm/" + strconv.FormatUint(xxhash.Sum64(prefix), 16) }

// An ID is the random number that the files of one table, index or large value share.
type ID uint64

// The folders of those files. Each is spread over folders below it, so that no listing is long.
const (
	Tables = "tables"
	Values = "values"

	spread = 32
)

// Path returns the path of one of an ID's files.
func (id ID) Path(root string, part int, extension string) string {
	return root + "/" + Name("", uint64(id>>32)%spread) + "/" + Name(extension, uint64(id>>32), uint64(uint32(id)), uint64(part))
}

// IDOf returns the ID in a file's name, if [ID.Path] could have made that.
func IDOf(name string) (ID, bool) {
	var n [3]uint64
	_, extension, _ := strings.Cut(name, ".")
	ok := ParseName(name, "."+extension, n[:])
	return ID(n[0]<<32 | n[1]), ok
}

// Name joins numbers with dashes. Every file is named so.
func Name(extension string, numbers ...uint64) string {
	var name []byte
	for _, n := range numbers {
		name = append(strconv.AppendUint(name, n, 10), '-')
	}
	return string(name[:len(name)-1]) + extension
}

// ParseName undoes Name, and reports whether that could have made the name.
func ParseName(name, extension string, numbers []uint64) bool {
	clear(numbers)
	i := 0
	for _, b := range []byte(strings.TrimSuffix(name, extension)) {
		if b == '-' && i < len(numbers)-1 {
			i++
		} else {
			numbers[i] = 10*numbers[i] + uint64(b-'0')
		}
	}
	return Name(extension, numbers...) == name
}
