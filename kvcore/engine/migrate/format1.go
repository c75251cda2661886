package migrate

import (
	"encoding/binary"
	"strings"

	"github.com/cespare/xxhash/v2"

	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// Format 1 is a chain of segments: a base, and the changes since. docs/backup-format.md has the bytes.

type segment struct {
	name  string
	first uint64 // the first generation that it covers
	generation
}

func (seg segment) isBase() bool { return strings.HasSuffix(seg.name, ".base") }

func parseSegment(name string) (segment, bool) {
	var n [3]uint64
	if vfs.ParseName(name, ".base", n[:]) || vfs.ParseName(name, ".delta", n[:]) {
		return segment{name, n[0], generation{Number: n[1], Stamp: n[2]}}, 0 < n[0] && n[0] <= n[1]
	}
	return segment{name: name}, name == "next.tmp" // An unfinished one, which is in no chain.
}

// chainOf goes back from the newest segment to a base, and returns them in order of age.
func chainOf(files []string) (chain []segment) {
	for len(chain) == 0 || !chain[0].isBase() {
		var best segment // the latest that fits, and of those the widest
		for _, file := range files {
			seg, ok := parseSegment(file)
			if ok && (len(chain) == 0 || seg.Number == chain[0].first-1) &&
				(seg.Number > best.Number || seg.Number == best.Number && seg.first < best.first) {
				best = seg
			}
		}
		if best.first == 0 {
			break
		}
		chain = append([]segment{best}, chain...)
	}
	return chain
}

func (b *backup) readFormat1() error {
	if !b.chain[0].isBase() {
		b.reportDamage("*.base")
	}
	b.generation, b.format1 = b.chain[len(b.chain)-1].generation, true
	for _, seg := range b.chain {
		file, err := b.ReadFile(seg.name)
		if err != nil {
			return err
		}
		if len(file) < signatureBytes+8 {
			file = make([]byte, signatureBytes+8)
		}
		end := len(file) - 8
		if xxhash.Sum64(append([]byte(seg.name), file[signatureBytes:end]...)) != binary.LittleEndian.Uint64(file[end:]) {
			b.reportDamage(seg.name)
		}
		b.applySegment(file[signatureBytes:])
	}
	return nil
}

// applySegment takes what it can of a damaged segment too, as each record has checksums of its own.
func (b *backup) applySegment(p []byte) {
	for len(p) >= 9 {
		tag, nameEnd := p[0], 9+u32(p[1:])
		end := nameEnd + u32(p[5:])
		if end > uint64(len(p)) {
			return
		}
		r := stored{string(p[9:nameEnd]), record.ViewPacked, p[nameEnd:end]}
		p = p[end:]
		switch {
		case tag == 'S' && len(r.content)%2 == 0:
			if _, fault := b.entryOf(r); fault != kverr.Damaged {
				b.records.put(r)
			}
		case tag == 'R' && len(r.content) == 0:
			b.records.put(stored{name: r.name})
		case tag == 'C' && len(r.content) == 0:
			for i := range b.records.all {
				if other := &b.records.all[i]; strings.HasPrefix(other.name, r.name) {
					other.content = nil
				}
			}
		}
	}
}
