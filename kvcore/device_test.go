package kvcore_test

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/backup"
	"kvwasm/kvcore/blob"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
	"kvwasm/kvcore/room"
)

// A disk is backup.Files in a map.
type disk struct {
	files  map[string]string
	staged map[blob.ID]*bytes.Buffer
	// before is called ahead of each call, which fails if it does. It may be nil.
	before func(method string) error
	*device
}

func (d *disk) call(method string) error {
	if d.before == nil {
		return nil
	}
	return d.before(method)
}

func (d *disk) List(folder string) (files []backup.File, _ error) {
	if err := d.call("List"); err != nil {
		return nil, err
	}
	for _, path := range slices.Sorted(maps.Keys(d.files)) {
		if rest, found := strings.CutPrefix(path, strings.TrimPrefix(folder+"/", "/")); found {
			if name, _, _ := strings.Cut(rest, "/"); len(files) == 0 || files[len(files)-1].Name != name {
				files = append(files, backup.File{Name: name, Size: len(d.files[path])})
			}
		}
	}
	return files, nil
}

func (d *disk) Read(path string) ([]byte, error) {
	if err := d.call("Read"); err != nil {
		return nil, err
	}
	if content, found := d.files[path]; found {
		return []byte(content), nil
	}
	return nil, kverr.Missing
}

func (d *disk) Write(path string, content []byte) error {
	require.Empty(d.t, d.files[path], "%s is rewritten", path)
	err := d.call("Write")
	if err != nil {
		content = nil
	}
	d.files[path] = string(content)
	return err
}

func (d *disk) Remove(paths []string) error {
	for _, path := range slices.Sorted(slices.Values(paths)) { // So that a seed always fails the same one.
		if err := d.call("Remove"); err != nil {
			return err
		}
		delete(d.files, path)
	}
	return nil
}

func (d *disk) NewBlob(id blob.ID) io.Writer {
	d.staged[id] = &bytes.Buffer{}
	return d.staged[id]
}

func (d *disk) SaveBlobs() error {
	defer clear(d.staged)
	for _, id := range slices.SortedFunc(maps.Keys(d.staged), func(a, b blob.ID) int { return int(a.Nonce) - int(b.Nonce) }) {
		part := 0
		for content := range slices.Chunk(d.staged[id].Bytes(), blob.PartBytes) {
			var r record.Reader
			d.Codec().ReadPlain(&r, *d.bytes(string(content)))
			trailer := id.Trailer(part, &r)
			if err := d.Write(id.Path(part), append(content, trailer[:]...)); err != nil {
				return err
			}
			part++
		}
	}
	return nil
}

// A journal is backup.Journal. An empty record is a removal.
type journal struct {
	storage      *memory
	live, frozen map[string]string
}

func (j *journal) Note(key []byte, item *record.Item) { j.live[string(key)] = j.storage.held[item.Ref] }
func (j *journal) Freeze()                            { maps.Copy(j.frozen, j.live); clear(j.live) }
func (j *journal) Keys() []string                     { return slices.Sorted(maps.Keys(j.frozen)) }
func (j *journal) Drop()                              { clear(j.frozen) }

func (j *journal) Get(key []byte) (record.Item, bool) {
	content, found := j.frozen[string(key)]
	if content == "" {
		return record.Item{}, found
	}
	return j.storage.holdStored(content, 0), true
}

// A device is one page with a namespace that has files. It is the backup's Page, and
// makes the calls that CapacitorKV makes. It decides nothing.
type device struct {
	*fixture
	disk    *disk
	journal *journal
	backup  *backup.Backup
	random  *rand.Rand
	name    string

	reports   []kverr.Code
	pinned    map[blob.ID]bool
	otherTab  bool
	inTask    bool
	namespace *kvcore.Namespace
}

func (d *device) OthersOpen() bool       { return d.otherTab }
func (d *device) OthersBusy() bool       { return d.otherTab }
func (d *device) Pinned(id blob.ID) bool { return d.pinned[id] }
func (d *device) Random() uint32         { return d.random.Uint32() }
func (d *device) UnixMilli() int64       { return *d.ms }

func (d *device) Yield() {}

func (d *device) Report(err error) {
	reported, _ := errors.AsType[*kverr.Error](err)
	d.reports = append(d.reports, reported.Code)
}

func newDevice(t require.TestingT) *device {
	d := &device{fixture: newFixture(t), name: "test", random: rand.New(rand.NewPCG(1, 2))}
	d.disk = &disk{files: map[string]string{}, staged: map[blob.ID]*bytes.Buffer{}, device: d}
	d.restart()
	return d
}

// restart forgets all but the storage and the files, as a kill does.
func (d *device) restart() {
	d.fixture, d.pinned, d.reports = d.in(d.name), map[blob.ID]bool{}, nil
	d.gauge.Forget()
	lease := &room.Lease{}
	ns, err := kvcore.NewNamespace(text(d.name).Units, d.gauge)
	require.NoError(d.t, err)
	d.namespace = ns.WithFiles(lease)
	d.Use(d.namespace)
	prefix := string(ns.Prefix())
	d.journal = &journal{d.storage, map[string]string{}, map[string]string{}}
	d.storage.onChange = func(key string) {
		if !d.inTask && strings.HasPrefix(key, prefix) {
			d.journal.live[key] = d.storage.items[key]
		}
	}
	d.backup = backup.New(backup.Config{
		Prefix: prefix, Storage: d.storage, Codec: d.Codec(), Gauge: d.gauge, Lease: lease,
		Files: d.disk, Journal: d.journal, Page: d, Restored: d.ForgetListings,
	})
}

func (d *device) task(run func() error) error {
	d.inTask = true
	defer func() { d.inTask = false }()
	defer clear(d.disk.staged)
	return run()
}

// meanwhile runs the app's own calls in the middle of a task.
func (d *device) meanwhile(calls func()) {
	before := d.disk.before
	d.inTask, d.disk.before = false, nil
	calls()
	d.inTask, d.disk.before = true, before
}

func (d *device) wipe() { clear(d.storage.items) }

// gate comes before every call.
func (d *device) gate() error {
	if ready, err := d.backup.Ready(); ready || err != nil {
		return err
	}
	return d.task(d.backup.Restore)
}

func (d *device) tryOpen() error {
	d.restart()
	_ = d.task(d.backup.Open) // It is only reported.
	return d.gate()
}

func (d *device) open() *device {
	require.NoError(d.t, d.tryOpen())
	return d
}

func (d *device) tryFlush() error { return d.task(func() error { return d.backup.BackUp(true) }) }
func (d *device) flush()          { require.NoError(d.t, d.tryFlush()) }

func (d *device) tryClose() error {
	if err := d.task(func() error { return d.backup.BackUp(false) }); err != nil {
		return err
	}
	return d.task(d.backup.Close)
}

func (d *device) close() { require.NoError(d.t, d.tryClose()) }

func (d *device) withRoom(call func() error) error {
	for {
		err := d.gate()
		if err == nil {
			err = call()
		}
		if !errors.Is(err, kverr.WantsRoom) {
			return err
		}
		if err := d.task(func() error { return d.backup.MakeRoom(0) }); err != nil {
			return err
		}
	}
}

func (d *device) writeBlob(key, value string) (blob.Blob, error) {
	storageKey, err := d.StorageKey(text(key))
	require.NoError(d.t, err)
	written := blob.Blob{KeyHash: record.Checksum(storageKey), Nonce: d.Random(), Bytes: len(value)}
	_, _ = io.WriteString(d.disk.NewBlob(written.ID), value)
	return written, d.disk.SaveBlobs()
}

func (d *device) trySet(key, value string, options kvcore.PutOptions) error {
	err := d.withRoom(func() error { return d.tryPut(key, value, options) })
	if !errors.Is(err, kverr.WantsFile) {
		return err
	}
	written, err := d.writeBlob(key, value)
	defer d.backup.Written(written)
	if err != nil {
		return err
	}
	return d.withRoom(func() error { return d.Commit(new(text(key)), &options, written.Body()) })
}

// set puts a key, or deletes it if the value is empty.
func (d *device) set(key, value string, options ...kvcore.PutOptions) {
	if value == "" {
		require.NoError(d.t, d.withRoom(func() error { return d.tryDelete(key) }))
	} else {
		require.NoError(d.t, d.trySet(key, value, append(options, kvcore.PutOptions{})[0]))
	}
}

func (d *device) clearAll() {
	require.NoError(d.t, d.Clear(text("")))
	for _, changes := range []map[string]string{d.journal.frozen, d.journal.live} {
		for key := range changes {
			d.journal.live[key] = ""
		}
	}
	d.backup.Cleared()
}

// tryRead returns a key's value, which is empty if it is missing.
func (d *device) tryRead(key string) (string, error) {
	if err := d.gate(); err != nil {
		return "", err
	}
	if _, _, err := d.Get(new(text(key)), &kvcore.GetOptions{Type: kvcore.TypeStream}); errors.Is(err, kverr.Damaged) {
		if err := d.task(func() error { return d.backup.Repair(scope + key) }); err != nil {
			return "", err
		}
	}
	r, reader, err := d.Get(new(text(key)), &kvcore.GetOptions{})
	var value strings.Builder
	if r == nil || err != nil || reader != nil && reader.CopyTo(&value) {
		return value.String(), err
	}
	for part, stored := 0, blob.Of(r); part < stored.Parts(); part++ {
		file := d.disk.files[stored.Path(part)]
		size, sound := stored.Check(d.Codec(), part, *d.bytes(file))
		if !sound {
			return "", kverr.Unreadable(kverr.Damaged, []byte(key))
		}
		value.WriteString(file[:size])
	}
	if reader != nil {
		return "", kverr.Unreadable(kverr.Damaged, []byte(key))
	}
	return value.String(), nil
}

func (d *device) contents() map[string]string {
	require.NoError(d.t, d.gate())
	all := map[string]string{}
	for _, key := range d.keys() {
		value, err := d.tryRead(key)
		require.NoError(d.t, err)
		all[key] = value
	}
	return all
}

// A state is the storage and the files, which is what a kill leaves.
type state struct{ items, files map[string]string }

func (d *device) capture() state { return state{maps.Clone(d.storage.items), maps.Clone(d.disk.files)} }

func (d *device) rewind(to state) *device {
	clear(d.storage.items)
	clear(d.disk.files)
	maps.Copy(d.storage.items, to.items)
	maps.Copy(d.disk.files, to.files)
	d.disk.before, d.storage.fails = nil, nil
	d.restart()
	return d
}

// saved returns what a wiped device would get back.
func (d *device) saved() map[string]string {
	other := newDevice(d.t)
	other.name, *other.ms = d.name, *d.ms
	return other.rewind(state{nil, d.disk.files}).open().contents()
}

func (d *device) paths(containing string) (paths []string) {
	for _, path := range slices.Sorted(maps.Keys(d.disk.files)) {
		if strings.Contains(path, containing) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (d *device) filesMention(text string) bool {
	return slices.ContainsFunc(d.paths(""), func(path string) bool { return strings.Contains(d.disk.files[path], text) })
}

// requireTidy checks that, after one more opening, the files are just those that the records need.
func (d *device) requireTidy() {
	d.open().close()
	d.open().close()
	parts := 0
	for _, key := range d.keys() {
		if r, reader, err := d.Get(new(text(key)), &kvcore.GetOptions{}); err == nil && reader == nil {
			parts += blob.Of(r).Parts()
		}
	}
	require.Len(d.t, d.paths(".part"), parts)
	require.LessOrEqual(d.t, len(d.paths(".manifest")), 1)
	firsts := map[string]bool{}
	for _, path := range d.paths(".shard") {
		first, _, _ := strings.Cut(path, "-")
		require.False(d.t, firsts[first], "two files of one shard")
		firsts[first] = true
	}
}
