package migrate

import (
	"encoding/binary"

	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/record"
)

// Format 2 is a manifest that lists shards, each with the records in a range of hashes.
// docs/backup-format.md has the bytes.

type shard struct {
	hashRange
	number, stamp uint64 // of the generation that wrote it
	size          int    // an empty shard has no file
}

func (s shard) path() string { return Shards + "/" + vfs.Name(".shard", s.first, s.number, s.stamp) }

const (
	signatureBytes   = 6
	entryHeaderBytes = 20
)

func u32(p []byte) uint64 { return uint64(binary.LittleEndian.Uint32(p)) }

func checksum(p []byte) uint64 { return uint64(record.Checksum(p)) }

// readManifest returns nil if it is damaged.
func (b *backup) readManifest(g generation) (shards []shard, _ error) {
	file, err := b.ReadFile(g.Path())
	if err != nil {
		return nil, err
	}
	end := len(file) - 4
	if end < signatureBytes+16 || u32(file[end:]) != checksum(append([]byte(g.Path()), file[:end]...)) {
		b.reportDamage(g.Path())
		return nil, nil
	}
	for p := file[signatureBytes:end]; len(p) >= 16; p = p[16:] {
		if len(shards) > 0 {
			shards[len(shards)-1].end = u32(p)
		}
		shards = append(shards, shard{hashRange{u32(p), 1 << 32}, u32(p[4:]), u32(p[8:]), int(u32(p[12:]))})
	}
	return shards, nil
}

func (b *backup) readShards(shards []shard) error {
	for _, s := range shards {
		records, torn, err := b.readShard(s)
		if err == nil && torn {
			records, err = b.fromEarlier(records, s)
		}
		if err != nil {
			return err
		}
		for _, r := range records {
			b.records.put(r)
		}
	}
	return nil
}

// readShard returns the sound records, and whether the file's end is lost.
func (b *backup) readShard(s shard) (records []stored, torn bool, _ error) {
	if s.size == 0 {
		return nil, false, nil
	}
	file, err := b.ReadFile(s.path())
	if err != nil {
		return nil, false, err
	}
	salt, gaps := checksum([]byte(s.path())), false
	for p := file; len(p) > 0; {
		if len(p) >= entryHeaderBytes && u32(p) == checksum(p[4:entryHeaderBytes])^salt {
			nameEnd := entryHeaderBytes + u32(p[16:])&0xFFFF
			if end := nameEnd + u32(p[12:]); end <= uint64(len(p)) && u32(p[4:]) == checksum(p[entryHeaderBytes:end]) {
				records, p = append(records, stored{string(p[entryHeaderBytes:nameEnd]), record.View(p[18] & 1), p[nameEnd:end]}), p[end:]
				continue
			}
		}
		p, gaps = p[1:], true
	}
	torn = len(file) < s.size || len(records) == 0
	if torn || gaps {
		b.reportDamage(s.path())
		b.lost = append(b.lost, s.hashRange)
	}
	return records, torn, nil
}

// fromEarlier completes a torn shard from the backup before, if that is still there.
func (b *backup) fromEarlier(records []stored, s shard) ([]stored, error) {
	rest := s.hashRange
	if len(records) > 0 {
		rest.first = b.hashOf(records[len(records)-1].name) + 1
	}
	for _, g := range b.manifests {
		if g.Number >= s.number {
			continue
		}
		shards, err := b.readManifest(g)
		for _, earlier := range shards {
			if !earlier.has(s.first) {
				continue
			}
			var all []stored
			all, _, err = b.readShard(earlier)
			for _, r := range all {
				if rest.has(b.hashOf(r.name)) {
					records = append(records, r)
				}
			}
		}
		return records, err
	}
	return records, nil
}

// salvage does without a manifest. Shards were only ever split, so the newest
// file that starts at each hash, and has anything in it, is the one that a manifest would list.
func (b *backup) salvage() error {
	files, err := b.ListFolder(Shards)
	if err != nil || len(files) == 0 {
		return err
	}
	b.reportDamage("*.manifest")
	b.lost = []hashRange{{0, 1 << 32}}
	type candidate struct {
		number  uint64
		records []stored
	}
	var firsts []uint64
	newest := map[uint64]*candidate{}
	for _, file := range files {
		var n [3]uint64
		if !vfs.ParseName(file, ".shard", n[:]) {
			continue
		}
		first, number := n[0], n[1]
		records, _, err := b.readShard(shard{hashRange{first: first}, number, n[2], 1})
		if err != nil {
			return err
		}
		if newest[first] == nil {
			newest[first], firsts = &candidate{}, append(firsts, first)
		}
		if len(records) > 0 && number > newest[first].number {
			newest[first] = &candidate{number, records}
		}
	}
	for _, first := range firsts {
		for _, r := range newest[first].records {
			b.records.put(r)
		}
	}
	return nil
}
