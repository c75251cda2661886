package backup

import (
	"kvwasm/kvcore/blob"
)

// A publication is a generation while it is being written.
type publication struct {
	manifest
	written  []string // the paths of its shards
	replaced []string // and of those that they replace

	// The blobs that the rewritten shards referred to, and those that they do now.
	before, after []blob.Blob

	pending      []entry // of the shard being rewritten
	pendingBytes int
	first        uint32 // the hash at which those start
}

// nextGeneration sets the marker, ahead of any file.
func (b *Backup) nextGeneration() (next generation, marked bool, _ error) {
	m, _, err := b.marker()
	if err != nil {
		return next, false, err
	}
	// Numbers never go back, even if a clear could leave no file and a wipe took the marker.
	b.highest = max(b.highest, b.folder.newest().number+1, m.number)
	next = generation{b.highest, b.Page.Random()}
	marked, err = b.setMarker(marker{next, b.epoch})
	return next, marked, err
}

// publish writes the journal as the next generation.
func (b *Backup) publish() error {
	// A blob that another tab is still writing is in no shard yet, and must not be judged.
	judge := len(b.doubtful) > 0 && !b.Page.OthersBusy()
	if err := b.stillReady(); err != nil {
		return err
	}
	b.Journal.Freeze()
	changes, doubtful := byHash(b.Journal.Keys()), []blob.Blob(nil)
	if judge {
		doubtful = b.unpinned()
	}
	needed := len(doubtful)+len(b.rebuild) > 0 || !b.headIsNewest()
	if len(changes) == 0 && !needed {
		return nil
	}
	next, marked, err := b.nextGeneration()
	if err != nil {
		return err
	}
	if !marked && !b.Lease.Granted && b.makeRoom(0, true) == nil {
		return errAgain
	}

	p := &publication{generation: next}
	err = b.writeShards(p, changes, doubtful)
	if err == nil && len(p.written)+len(p.replaced) == 0 && !needed {
		b.Journal.Drop() // It changed nothing. A marker that is ahead does no harm.
		b.keep(p.after)
		return nil
	}
	if err == nil {
		err = b.writeManifest(&p.manifest)
	}
	if err != nil {
		b.abandon(p)
		return err
	}
	b.Journal.Drop()
	b.discard(p, doubtful)
	if b.head, b.rebuild = &p.manifest, nil; b.tainted {
		b.tainted, b.untainted = false, next.number
	}
	return nil
}

func (b *Backup) writeManifest(m *manifest) error {
	err := b.Files.Write(m.fileName(), m.encode())
	if err == nil {
		b.folder.manifests, b.verified = append([]generation{m.generation}, b.folder.manifests...), true
	}
	return err
}

// abandon removes the files of a publication that failed, or leaves them to an audit.
// That also gives the shards that could not be read another chance.
func (b *Backup) abandon(p *publication) {
	if b.Files.Remove([]string{p.fileName()}) != nil || b.Files.Remove(p.written) != nil || len(b.rebuild) > 0 {
		b.audited = false
	}
}

func (b *Backup) writeShards(p *publication, changes []named, doubtful []blob.Blob) error {
	concerned := map[string]bool{}
	for _, d := range doubtful {
		concerned[b.head.shardOf(d.KeyHash).path()] = true
	}
	for i, s := range b.head.shards {
		changed := takeUpTo(&changes, b.head.end(i))
		if len(changed) == 0 && !concerned[s.path()] && !b.rebuild[s.path()] {
			p.shards = append(p.shards, s)
		} else if err := b.rewrite(p, s, changed); err != nil {
			return err
		}
	}
	return nil
}
