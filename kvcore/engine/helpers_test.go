package engine_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine"
	"kvwasm/kvcore/engine/enginetest"
	"kvwasm/kvcore/engine/table"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

const (
	second = 1000
	// settled is long enough for all that is deleted to have left the files.
	settled = 120 * second
	year    = 365 * 86400 * second

	// What a read gives in place of a value.
	missing = "(missing)"
	damaged = "(damaged)"
)

// A rig is a device, with the calls of one page.
type rig struct {
	*enginetest.Device
	t    require.TestingT
	page *enginetest.Page
}

func newRig(t require.TestingT) *rig {
	d := enginetest.New(1, enginetest.Small)
	return &rig{d, t, d.Launch()}
}

// other returns the calls of a new page.
func (r *rig) other() *rig { return &rig{r.Device, r.t, r.Launch()} }

// relaunch is for after a kill, or makes a clean one.
func (r *rig) relaunch() *rig {
	r.Stop()
	r.page = r.Launch()
	return r
}

func (r *rig) afterAWipe() *rig {
	r.Wipe()
	return r.relaunch()
}

type expiresAt int64

func (at expiresAt) Expiration() (int64, error) { return int64(at), nil }

func putOf(key, value string, expiration int64) *engine.Write {
	return &engine.Write{
		Entry: table.Entry{Key: []byte(key), Size: len(value), Expiration: expiration},
		Value: strings.NewReader(value), Expiry: expiresAt(expiration),
	}
}

func deleteOf(key string) *engine.Write {
	return &engine.Write{Entry: table.Entry{Kind: table.Delete, Key: []byte(key)}}
}

// An outcome is that of a call which has been started.
type outcome struct {
	ended bool
	value string
	all   map[string]string
	err   error
}

func (o *outcome) end(err error) { o.ended, o.err = true, err }

func (r *rig) wait(o *outcome) *outcome {
	r.Until(func() bool { return o.ended })
	return o
}

func (r *rig) must(o *outcome) *outcome {
	require.NoError(r.t, r.wait(o).err)
	return o
}

func start(call func(done func(error))) *outcome {
	o := &outcome{}
	call(o.end)
	return o
}

func (r *rig) startWrite(w *engine.Write) *outcome {
	return start(func(done func(error)) { r.page.Write(w, done) })
}

func (r *rig) startPut(key, value string) *outcome { return r.startWrite(putOf(key, value, 0)) }

// put takes keys and values in turn.
func (r *rig) put(pairs ...string) *rig {
	for ; len(pairs) > 0; pairs = pairs[2:] {
		r.must(r.startPut(pairs[0], pairs[1]))
	}
	return r
}

func (r *rig) delete(key string) *rig {
	r.must(r.startWrite(deleteOf(key)))
	return r
}

func (r *rig) flush() *rig {
	r.must(start(r.page.Flush))
	return r
}

func (r *rig) valueOf(item *engine.Item) (string, error) {
	if item == nil || item.ExpiredAt(r.Seconds()) {
		return missing, nil
	}
	var value bytes.Buffer
	err := item.Read(func(piece []byte) error {
		value.Write(piece)
		return nil
	})
	if errors.Is(err, kverr.Damaged) {
		return damaged, nil
	}
	return value.String(), err
}

func (r *rig) startGet(key string) *outcome {
	o := &outcome{}
	r.page.Get([][]byte{[]byte(key)}, func(v *engine.View, err error) {
		var item *engine.Item
		if err == nil {
			item, err = v.Find([]byte(key))
		}
		if err == nil {
			o.value, err = r.valueOf(item)
		}
		o.end(err)
	})
	return o
}

func (r *rig) get(key string) string { return r.must(r.startGet(key)).value }

// startScan gives every key and value. A damaged range is under "from…until".
func (r *rig) startScan() *outcome {
	o := &outcome{all: map[string]string{}}
	r.page.Read(func(v *engine.View, err error) {
		var last string
		if err == nil {
			err = v.Scan(nil, []byte{0xFF}, func(item *engine.Item) (bool, error) {
				key := string(item.Key)
				require.Less(r.t, last, key, "a scan is out of order")
				if last = key; item.Until != nil {
					key += "…" + string(item.Until)
				}
				value, err := r.valueOf(item)
				if value != missing {
					o.all[key] = value
				}
				return err == nil, err
			})
		}
		o.end(err)
	})
	return o
}

func (r *rig) all() map[string]string { return r.must(r.startScan()).all }

func (r *rig) usage() (u engine.Usage, _ error) {
	err := r.Await(func(done func(error)) {
		r.page.Read(func(v *engine.View, err error) {
			if err == nil {
				err = v.Count(&u, nil, []byte{0xFF}, r.Seconds())
			}
			done(err)
		})
	})
	return u, err
}

// startImport gives the number of keys that were kept as the value.
func (r *rig) startImport(overwrite bool, writes ...*engine.Write) *outcome {
	o := &outcome{}
	r.page.Import(&engine.Import{
		Count: len(writes), Overwrite: overwrite,
		Check: func(done func(error)) { r.page.Page.Yield(func() { done(nil) }) },
		Key:   func(i int) []byte { return writes[i].Entry.Key },
		Write: func(i int) *engine.Write { return writes[i] },
	}, func(skipped int, err error) {
		o.value = fmt.Sprint(skipped)
		o.end(err)
	})
	return o
}

func (r *rig) startClearPrefix(prefix string) *outcome {
	return start(func(done func(error)) { r.page.ClearPrefix([]byte(prefix), done) })
}

// many returns count keys, each with a value of a size.
func many(count, size int) (writes []*engine.Write, all map[string]string) {
	all = map[string]string{}
	for i := range count {
		key := fmt.Sprintf("key:%05d", i*7919%count)
		all[key] = sized(key, size)
		writes = append(writes, putOf(key, all[key], 0))
	}
	return writes, all
}

// stock imports many keys, and lets that settle.
func (r *rig) stock(count, size int) map[string]string {
	writes, all := many(count, size)
	r.must(r.startImport(true, writes...))
	r.Wait(settled)
	return all
}

// sized returns a value that can be searched for by its tag.
func sized(tag string, size int) string {
	value := strings.Repeat("<"+tag+">", max(1, size/(len(tag)+2)))
	return value + strings.Repeat(".", max(0, size-len(value)))
}

func large(tag string) string { return sized(tag, 5000) }

// mentions returns the path of a file that has a value with this tag, or "".
func (r *rig) mentions(tag string) string {
	for path, file := range r.Files.Files {
		if bytes.Contains(file.Data, []byte("<"+tag+">")) {
			return path
		}
	}
	return ""
}

func (r *rig) paths(extension string) (paths []string) {
	for _, path := range r.Paths() {
		if strings.HasSuffix(path, extension) {
			paths = append(paths, path)
		}
	}
	return paths
}

// flip changes a bit of the first file that has some text, at the start of that text.
func (r *rig) flip(text string) {
	for _, path := range r.Paths() {
		if at := bytes.Index(r.Files.Files[path].Data, []byte(text)); at >= 0 && !strings.HasSuffix(path, ".manifest") && !strings.HasSuffix(path, ".index") {
			r.Files.Files[path].Data[at] ^= 4
			return
		}
	}
	require.Fail(r.t, "no file has "+text)
}

// failing makes the calls of some kinds fail, or all if none is given.
func failing(fault error, ops ...vfs.Op) func(*vfs.Call) error {
	return func(call *vfs.Call) error {
		for _, op := range ops {
			if op == call.Op {
				return fault
			}
		}
		if len(ops) == 0 {
			return fault
		}
		return nil
	}
}

// fillStorage leaves no room for any item.
func (r *rig) fillStorage() { r.Storage.Quota = 1 }

func (r *rig) fillDisk() { r.Files.Room = r.Files.Used() }

// reported checks that all that was reported has a code, and returns the messages.
func (r *rig) reported(code kverr.Code) string {
	errs := r.TakeErrors()
	require.NotEmpty(r.t, errs, "nothing was reported")
	for _, err := range errs {
		require.ErrorIs(r.t, err, code)
	}
	return errors.Join(errs...).Error()
}

// test gives a test a rig, on which nothing may be reported that the test does not take.
func test(t *testing.T, name string, run func(t *testing.T, r *rig)) {
	t.Run(name, func(t *testing.T) {
		r := newRig(t)
		run(t, r)
		require.Empty(t, r.Errors)
	})
}
