package kvcore

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// The copy of a namespace is a folder of segments: files that never change once
// they have their name. Each backup adds one and starts a new generation. A
// base holds a whole state, and a delta what changed since the segment before
// it. The newest base and the deltas after it are the chain.
//
// This package decides and encodes. The caller lists, reads and writes files.

// A File is an entry of the copy's folder.
type File struct {
	Name    string
	Size    int
	Content io.Reader // needed only of the files that a Plan says to read
}

// A segment is named "<first generation>-<last>-<stamp>.base", or ".delta".
type segment struct {
	File
	first int
	generation
	base bool
}

// A generation has a random stamp, as two origins may each reach the same number.
type generation struct {
	number int
	stamp  uint32
}

func (seg segment) name() string {
	kind := ".delta"
	if seg.base {
		kind = ".base"
	}
	return strconv.Itoa(seg.first) + "-" + strconv.Itoa(seg.number) + "-" + strconv.FormatUint(uint64(seg.stamp), 10) + kind
}

func parseSegment(file File) (segment, bool) {
	// Any other name fails the round trip below.
	var numbers [3]uint32
	field := 0
	for _, b := range []byte(file.Name) {
		if '0' <= b && b <= '9' {
			numbers[field] = numbers[field]*10 + uint32(b-'0')
		} else if field < 2 {
			field++
		}
	}
	seg := segment{file, int(numbers[0]), generation{int(numbers[1]), numbers[2]}, strings.HasSuffix(file.Name, ".base")}
	return seg, seg.name() == file.Name && 0 < seg.first && seg.first <= seg.number
}

// A chain is in order of age. It lacks its base only if a file has been lost.
type chain []segment

// head returns the newest generation, which is zero if there is no copy.
func (c chain) head() generation {
	if len(c) == 0 {
		return generation{}
	}
	return c[len(c)-1].generation
}

// chainOf also returns the files that the chain has made obsolete. It leaves
// out those from before its base: they were set aside as damaged.
func chainOf(files []File) (c chain, obsolete []string) {
	var segments []segment
	newest := 0
	for _, file := range files {
		if seg, ok := parseSegment(file); ok {
			segments, newest = append(segments, seg), max(newest, seg.number)
		}
	}
	for seg := widest(segments, newest); seg != nil; seg = widest(segments, seg.first-1) {
		if c = append(chain{*seg}, c...); seg.base {
			break
		}
	}
	for _, seg := range segments {
		if seg.first >= c[0].first && !slices.Contains(c.names(), seg.Name) {
			obsolete = append(obsolete, seg.Name)
		}
	}
	return c, obsolete
}

// widest returns the segment that covers the most generations up to number, or nil.
func widest(segments []segment, number int) (found *segment) {
	for i := range segments {
		if seg := &segments[i]; seg.number == number && (found == nil || seg.first < found.first) {
			found = seg
		}
	}
	return found
}

// A merge waits until it saves this many files, or may save this many bytes.
const (
	mergeFiles = 8
	mergeBytes = 64 << 10
)

// toMerge returns the segments from the oldest that its successors outweigh.
// So sizes at least double towards the base, as the digits of a binary counter
// do: the copy stays within twice its base, and a change is rewritten only a few times.
func (c chain) toMerge() chain {
	var run chain
	newer := 0
	for i := len(c) - 1; i >= 0; i-- {
		if newer >= c[i].Size && (len(c)-i >= mergeFiles || newer >= mergeBytes) {
			run = c[i:]
		}
		newer += c[i].Size
	}
	return run
}

func (c chain) names() []string {
	names := make([]string, len(c))
	for i, seg := range c {
		names[i] = seg.Name
	}
	return names
}

// A Plan says what to do with the files in the copy's folder.
type Plan struct {
	Chain    []string // to read for [Store.Settle]
	Merge    []string // to read for [Store.Merge], if any
	Obsolete []string // to delete
}

// PlanCopy makes a Plan from names and sizes.
func PlanCopy(files []File) Plan {
	c, obsolete := chainOf(files)
	return Plan{c.names(), c.toMerge().names(), obsolete}
}

// CopyFolder returns the folder of the namespace's copy. The name is a hash, as
// file systems limit length and may ignore case; each segment names its namespace in full.
func (s *Store) CopyFolder() string {
	return "kvwasm/" + strconv.FormatUint(xxhash.Sum64(s.scope), 16)
}
