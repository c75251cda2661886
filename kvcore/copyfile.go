package kvcore

import (
	"encoding/binary"
	"io"

	"github.com/cespare/xxhash/v2"
)

// A segment's file is its signature, some entries, and a checksum:
//
//	"KVWC" | version u8 | its complement u8 | entries | xxh64 of the file's name and the entries u64
//	entry: tag u8 | name length u32 | record size u32 | name | record
const (
	copyMagic   = "KVWC"
	copyVersion = 1

	tagScope  = 'N' // first, with the scope as its name
	tagClear  = 'C'
	tagSet    = 'S'
	tagRemove = 'R'
	tagEnd    = 'E'
)

// writeSegment writes changes as the segment of generations first to last, and returns its name.
func (s *Store) writeSegment(file io.Writer, first int, last generation, changes *Changes) string {
	seg := segment{first: first, generation: last, base: changes.whole()}
	sum := xxhash.New()
	_, _ = sum.WriteString(seg.name())
	var buffer []byte
	entry := func(tag byte, name string, item Item) {
		buffer = binary.LittleEndian.AppendUint32(append(buffer[:0], tag), uint32(len(name)))
		buffer = append(binary.LittleEndian.AppendUint32(buffer, uint32(item.Size)), name...)
		_, _ = sum.Write(buffer)
		_, _ = file.Write(buffer)
		s.writeItem(sum, item)
		s.writeItem(file, item)
	}

	_, _ = file.Write(append([]byte(copyMagic), copyVersion, ^byte(copyVersion)))
	entry(tagScope, string(s.scope), Item{})
	for _, prefix := range changes.cleared {
		entry(tagClear, prefix, Item{})
	}
	now := s.now()
	for name, record := range changes.records {
		if s.alive(name, record, now) {
			entry(tagSet, name, record.item)
		} else if !changes.clears(name) {
			entry(tagRemove, name, Item{})
		}
	}
	entry(tagEnd, "", Item{})
	_, _ = file.Write(binary.LittleEndian.AppendUint64(nil, sum.Sum64()))
	return seg.name()
}

func (s *Store) writeItem(out io.Writer, item Item) {
	for offset := 0; offset < item.Size; offset += BlockBytes {
		_, _ = out.Write(s.bytesOf(&item, offset, s.plain[:min(BlockBytes, item.Size-offset)]))
	}
}

// readSegment fails with ErrDamaged or ErrNewerFormat.
func (s *Store) readSegment(seg segment) (*Changes, error) {
	path := quote([]byte(s.CopyFolder() + "/" + seg.Name))
	var signature [6]byte
	_, err := io.ReadFull(seg.Content, signature[:])
	version := signature[4]
	signed := err == nil && string(signature[:4]) == copyMagic && signature[5] == ^version
	if signed && version > copyVersion {
		return nil, fail(ErrNewerFormat, "the copy's file "+path+" is in a newer format; update kvwasm to use it")
	}

	if signed && version == copyVersion {
		sum := xxhash.New()
		_, _ = sum.WriteString(seg.Name)
		changes, ok := s.readEntries(io.TeeReader(seg.Content, sum))
		trailer := make([]byte, 8)
		_, err := io.ReadFull(seg.Content, trailer)
		if ok && err == nil && binary.LittleEndian.Uint64(trailer) == sum.Sum64() {
			return changes, nil
		}
	}
	return nil, fail(ErrDamaged, "the copy's file "+path+" is damaged; it has been kept")
}

func (s *Store) readEntries(in io.Reader) (_ *Changes, ok bool) {
	var changes Changes
	prefix, name := make([]byte, 9), make([]byte, max(len(s.scope), 2*MaxKeyBytes))
	for {
		if _, err := io.ReadFull(in, prefix); err != nil {
			return nil, false
		}
		length, size := int(binary.LittleEndian.Uint32(prefix[1:])), int(binary.LittleEndian.Uint32(prefix[5:]))
		if length > len(name) || size%2 != 0 {
			return nil, false
		}
		if _, err := io.ReadFull(in, name[:length]); err != nil {
			return nil, false
		}
		switch name := string(name[:length]); prefix[0] {
		case tagScope:
			ok = name == string(s.scope)
		case tagClear:
			changes.clear(name)
		case tagRemove:
			changes.set(name, copied{})
		case tagSet:
			changes.set(name, s.readItem(in, size))
		default:
			return &changes, ok && prefix[0] == tagEnd
		}
	}
}

// readItem stops where the file does, whatever size it claims; the next entry then fails.
func (s *Store) readItem(in io.Reader, size int) copied {
	sum := xxhash.New()
	item := s.storage.Append(Item{}, nil)
	for item.Size < size {
		piece := s.plain[:min(BlockBytes, size-item.Size)]
		if _, err := io.ReadFull(in, piece); err != nil {
			break
		}
		_, _ = sum.Write(piece)
		item = s.storage.Append(item, piece)
	}
	return copied{item, sum.Sum64()}
}
