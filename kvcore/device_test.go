package kvcore_test

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
)

// device is a namespace with a copy. It does with the folder what CapacitorKV does.
type device struct {
	*fixture
	folder  map[string]string
	pending kvcore.Changes
	stamps  *uint32
}

func newDevice(t require.TestingT) *device {
	return &device{fixture: newFixture(t), folder: map[string]string{}, stamps: new(uint32)}
}

// newOrigin returns the same device with empty storage.
func (d *device) newOrigin() *device {
	other := &device{fixture: newFixture(d.t), folder: d.folder, stamps: d.stamps}
	*other.ms = *d.ms
	return other
}

func (d *device) wipe() { clear(d.storage.items) }

func (d *device) fileNames() []string { return slices.Sorted(maps.Keys(d.folder)) }

func (d *device) files() (files []kvcore.File) {
	for _, name := range d.fileNames() {
		files = append(files, kvcore.File{Name: name, Size: len(d.folder[name]), Content: strings.NewReader(d.folder[name])})
	}
	return files
}

// write puts a key and notes the change, or deletes it if the value is empty.
func (d *device) write(key, value string, options ...kvcore.PutOptions) {
	var item kvcore.Item
	if value == "" {
		require.NoError(d.t, d.Delete(text(key)))
	} else {
		d.put(key, value, options...)
		item = d.storage.hold(d.storage.items[scope+key])
	}
	d.pending.Set(text(key), item)
}

func (d *device) clear(prefix string) {
	require.NoError(d.t, d.Clear(text(prefix)))
	d.pending.Clear(text(prefix))
}

type turn func(*kvcore.Backup) (kvcore.Outcome, error)

func (d *device) tryTurn(take turn) (kvcore.Outcome, error) {
	var out bytes.Buffer
	*d.stamps++
	outcome, err := take(&kvcore.Backup{Files: d.files(), Changes: d.pending, Stamp: *d.stamps, Out: &out})
	if d.pending = (kvcore.Changes{}); err == nil && outcome.Publish != "" {
		require.NotContains(d.t, d.folder, outcome.Publish, "a file is never replaced")
		d.folder[outcome.Publish] = out.String()
	}
	return outcome, err
}

// take takes a turn that must go well, and tidies the folder.
func (d *device) take(first turn) {
	for take := first; take != nil; {
		outcome, err := d.tryTurn(take)
		require.NoError(d.t, err)
		require.Equal(d.t, kvcore.Outcome{Publish: outcome.Publish}, outcome)
		plan := kvcore.PlanCopy(d.files())
		for _, name := range plan.Obsolete {
			delete(d.folder, name)
		}
		if take = nil; len(plan.Merge) > 0 {
			take = d.Merge
		}
	}
}

func (d *device) open()  { d.take(d.Settle) }
func (d *device) flush() { d.take(d.BackUp) }

// values returns the namespace as "key=value" in order.
func (d *device) values() string {
	var all []string
	for _, e := range d.export() {
		all = append(all, e.Key+"="+e.Value)
	}
	return strings.Join(all, " ")
}

// saved returns what a wiped device would get back.
func (d *device) saved() string {
	other := d.newOrigin()
	other.folder = maps.Clone(d.folder)
	other.open()
	return other.values()
}

// stocked has a base with a, b and c, and a delta that changes a and deletes c.
func stocked(t *testing.T) *device {
	d := newDevice(t)
	for _, key := range []string{"a", "b", "c"} {
		d.put(key, "1")
	}
	d.open()
	d.write("a", "2")
	d.write("c", "")
	d.flush()
	require.Equal(t, []string{"1-1-1.base", "2-2-2.delta"}, d.fileNames())
	return d
}
