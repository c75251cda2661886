package migrate

import (
	"slices"

	"kvwasm/kvcore/engine/manifest"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// A backup is the files' copy of a namespace, which is read only if the storage's will not do.
type backup struct {
	*Source
	manifests []generation // the newest first
	chain     []segment
	hasShards bool
	newest    generation // of the newest file, sound or not

	// What reading found.
	done       bool
	generation generation
	records    set
	format1    bool
	lost       []hashRange // in which it may lack some records
}

// A hashRange is the storage keys whose checksums are from first to just before end.
type hashRange struct{ first, end uint64 }

func (r hashRange) has(hash uint64) bool { return r.first <= hash && hash < r.end }

func newBackup(s *Source, files []string) *backup {
	b := &backup{Source: s, chain: chainOf(files), hasShards: slices.Contains(files, Shards)}
	_, b.manifests = manifest.Names(files)
	if len(b.manifests) > 0 {
		b.newest = b.manifests[0]
	} else if len(b.chain) > 0 {
		b.newest = b.chain[len(b.chain)-1].generation
	}
	return b
}

// read finds the newest backup that can be read, once.
func (b *backup) read() error {
	if b.done {
		return nil
	}
	b.done = true
	for _, g := range b.manifests {
		if shards, err := b.readManifest(g); err != nil {
			return err
		} else if shards != nil {
			b.generation = g
			return b.readShards(shards)
		}
	}
	switch {
	case len(b.chain) > 0:
		return b.readFormat1()
	case b.hasShards:
		return b.salvage()
	}
	return nil
}

// restoreOver is for a storage that has been wiped, or has gone back in time.
func (b *backup) restoreOver(present *set, m marker) {
	// Records that only the storage has are kept, unless it is known to be the older.
	older := m.behind(b.generation)
	for i, r := range present.all {
		if older && b.records.get(r.name).content == nil && !b.mayLack(r.name) {
			present.all[i].content = nil
		}
	}
	for _, r := range b.records.all {
		// Format 1 let the app write to a wiped storage, so what is there is newer.
		if r.content != nil && (!b.format1 || older || present.get(r.name).content == nil) {
			present.put(r)
		}
	}
}

func (b *backup) hashOf(name string) uint64 { return uint64(record.Checksum(b.storageKey(name))) }

func (b *backup) mayLack(name string) bool {
	for _, r := range b.lost {
		if r.has(b.hashOf(name)) {
			return true
		}
	}
	return false
}

func (b *backup) reportDamage(file string) {
	b.Report(kverr.New(kverr.BackupDamaged, "the backup's file "+vfs.Folder(b.Prefix)+"/"+file+" is missing or damaged"))
}
