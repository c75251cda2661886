package kvcore_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/engine/enginetest"
	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// A durable is a Durable on a simulated device, with the calls that the shim makes of it.
type durable struct {
	*enginetest.Device
	t            *testing.T
	page         *enginetest.Page
	keys, hidden *kvcore.Durable
}

func newDurable(t *testing.T) *durable {
	return (&durable{Device: enginetest.New(1, enginetest.Small), t: t}).launch()
}

func (d *durable) launch() *durable {
	d.Stop()
	ns, _ := kvcore.NewNamespace(text("test").Units, nil)
	d.page = d.Launch()
	d.keys, d.hidden = kvcore.NewDurable(d.page.DB, ns), kvcore.NewDurable(d.page.DB, ns.Hidden())
	return d
}

func valueOf(content string) kvcore.Value {
	return kvcore.Value{Reader: strings.NewReader(content), Size: len(content)}
}

func (d *durable) put(key, value string, options ...kvcore.PutOptions) {
	require.NoError(d.t, d.Await(func(done func(error)) {
		d.keys.Put(new(text(key)), &append(options, kvcore.PutOptions{})[0], valueOf(value), done)
	}))
}

func (d *durable) get(key string) (got entry, _ error) {
	err := d.Await(func(done func(error)) {
		d.keys.Get(new(text(key)), &kvcore.GetOptions{}, func(found kvcore.Found, err error) {
			if got.Missing = found.Item == nil; !got.Missing {
				got.Metadata = string(found.Metadata)
				err = found.Read(func(piece []byte) error { got.Value += string(piece); return nil })
			}
			done(err)
		})
	})
	return got, err
}

// collect makes a call that has many results.
func (d *durable) collect(call func(kvcore.Results, func(error))) (all entries) {
	require.NoError(d.t, d.Await(func(done func(error)) { call(collector{into: &all}, done) }))
	return all
}

func (d *durable) export() entries {
	return d.collect(func(r kvcore.Results, done func(error)) { d.keys.Export(text(""), r, done) })
}

func (d *durable) list(options kvcore.ListOptions) (page entries, cursor string) {
	page = d.collect(func(r kvcore.Results, done func(error)) {
		d.keys.List(&options, r, func(next []byte, err error) {
			cursor = string(next)
			done(err)
		})
	})
	return page, cursor
}

// Both stores are given the same calls, and must give the same answers, cursors included.
func TestBothStoresAgree(t *testing.T) {
	f, d := newFixture(t), newDurable(t)
	values := []string{"", "text", "\ufeffmarked", "\xff\xfe", strings.Repeat("é", 200), strings.Repeat("🔑", 30_000), noise(5000)}
	keys := []string{"a", "a\x00", "a\x01", "a\x01\x04", "ab", "b", "é", "\x01", "🔑"}
	for round := range 12 {
		for i, key := range keys {
			options := []kvcore.PutOptions{{}, ttl(100), metadata(`{"n":1}`), until(float64(d.Seconds() + 200))}[(i+round)%4]
			if value := values[(i+round)%len(values)]; (i*round)%5 == 1 {
				require.NoError(t, f.tryDelete(key))
				require.NoError(t, d.Await(func(done func(error)) { d.keys.Delete(new(text(key)), done) }))
			} else if (i+round)%3 > 0 {
				f.put(key, value, options)
				d.put(key, value, options)
			}
		}
		d.Wait(61_000 - d.Now%1000)
		f.advance(61)

		for _, key := range keys {
			got, err := d.get(key)
			require.NoError(t, err)
			require.Equal(t, f.get(key), got)
		}
		bulk, _ := f.getMany(kvcore.GetOptions{}, keys...)
		require.Equal(t, bulk, d.collect(func(r kvcore.Results, done func(error)) {
			d.keys.GetMany(len(keys), func(i int) *kvcore.Text { return new(text(keys[i])) }, &kvcore.GetOptions{}, r, done)
		}))
		for options := (kvcore.ListOptions{Prefix: text([]string{"", "a"}[round%2]), Limit: number(1)}); ; {
			want, wantCursor, _ := f.tryList(options)
			page, cursor := d.list(options)
			require.Equal(t, []any{want, wantCursor}, []any{page, cursor})
			if options.Cursor = text(cursor); cursor == "" {
				break
			}
		}
		require.Equal(t, f.export(), d.export())
		want, _ := f.Usage()
		require.NoError(t, d.Await(func(done func(error)) {
			d.keys.Usage(func(u kvcore.Usage, err error) {
				require.Equal(t, []int{want.Keys, want.ValueBytes}, []int{u.Keys, u.ValueBytes})
				done(err)
			})
		}))
	}
}

func TestADurableRefusesBeforeItTouchesAnything(t *testing.T) {
	d, bad, none := newDurable(t), new(text("")), &kvcore.PutOptions{}
	long, refusals := text(strings.Repeat("k", 513)), 0
	refused := func(err error) {
		require.ErrorAs(t, err, new(*kverr.Error))
		refusals++
	}
	d.keys.Get(bad, &kvcore.GetOptions{}, func(_ kvcore.Found, err error) { refused(err) })
	d.keys.GetMany(0, nil, &kvcore.GetOptions{}, nil, refused)
	d.keys.Put(bad, none, valueOf(""), refused)
	d.keys.Put(new(text("k")), none, kvcore.Value{Size: kvcore.MaxValueBytes + 1}, refused)
	d.keys.Delete(bad, refused)
	d.keys.List(&kvcore.ListOptions{Cursor: text("x")}, nil, func(_ []byte, err error) { refused(err) })
	d.keys.Export(long, nil, refused)
	d.keys.ExportKey(bad, nil, refused)
	d.keys.Clear(long, refused)
	require.Equal(t, []any{9, 0, false}, []any{refusals, d.Storage.Calls, d.page.Owns()})
	d.keys.Commit(d.page.Upload(), bad, none, valueOf(""), refused)
	require.Equal(t, 10, refusals)
}

func TestAnExpirationThatPassesWhileAPutWaitsRefusesIt(t *testing.T) {
	d := newDurable(t)
	upload := d.page.Upload()
	options := until(float64(d.Seconds() + 60))
	require.NoError(t, d.keys.CheckPut(new(text("k")), &options))
	d.Wait(60_000)
	options.Checked = true
	requireError(t, d.Await(func(done func(error)) { d.keys.Commit(upload, new(text("k")), &options, valueOf("v"), done) }), kverr.Limit, "passed before")
}

func TestHiddenEntriesAreUnseenAndCleared(t *testing.T) {
	d := newDurable(t)
	d.put("k", "v")
	require.NoError(t, d.Await(func(done func(error)) { d.hidden.Put(new(text("jar")), &kvcore.PutOptions{}, valueOf("cookie"), done) }))
	jar := func() entries {
		return d.collect(func(r kvcore.Results, done func(error)) { d.hidden.ExportKey(new(text("jar")), r, done) })
	}
	require.NoError(t, d.Await(func(done func(error)) { d.keys.Clear(text("k"), done) }))
	require.Equal(t, []any{entries(nil), entries{{Key: "jar", Value: "cookie"}}}, []any{d.export(), jar()})
	require.NoError(t, d.Await(func(done func(error)) { d.keys.Clear(text(""), done) }))
	require.Empty(t, jar())
}

type pairs struct {
	*durable
	all []pair
}

func (p pairs) Check(done func(error)) { p.page.Page.Yield(func() { done(nil) }) }
func (p pairs) Key(i int) *kvcore.Text { return new(text(p.all[i].key)) }
func (p pairs) Entry(i int) (*kvcore.Text, *kvcore.PutOptions, kvcore.Value) {
	return p.Key(i), &p.all[i].options, valueOf(p.all[i].value)
}

func TestADurableCountsAnImportAsAStoreDoes(t *testing.T) {
	all := []pair{{"kept", "new", ttl(60)}, {"twice", "1", ttl(60)}, {"twice", "2", metadata("1")}, {"past", "v", until(1)}, {"large", noise(3000), ttl(99)}}
	for _, overwrite := range []bool{true, false} {
		f, d := newFixture(t), newDurable(t)
		f.put("kept", "old")
		d.put("kept", "old")
		want, _ := f.tryImport(overwrite, all...)
		require.NoError(t, d.Await(func(done func(error)) {
			d.keys.Import(len(all), pairs{d, all}, overwrite, func(counts kvcore.ImportCounts, err error) {
				require.Equal(t, want, [3]int(counts))
				done(err)
			})
		}))
		require.Equal(t, f.export(), d.export())
	}
}

func TestAListAndAnExportGoOnPastDamage(t *testing.T) {
	d := newDurable(t)
	for _, key := range []string{"a", "lost value", "m", "unnamed", "z"} {
		d.put(key, "value of "+key[:1])
	}
	require.NoError(t, d.Await(d.page.Flush))
	for path, file := range d.Files.Files {
		if strings.HasSuffix(path, ".table") {
			copy(file.Data, strings.NewReplacer("value of l", "VALUE of l", "unnamed", "UNNAMED").Replace(string(file.Data)))
		}
	}
	page, _ := d.launch().list(kvcore.ListOptions{})
	require.Equal(t, []string{"a", "lost value", "m", "z"}, page.keys())
	requireError(t, d.TakeErrors()[1], kverr.Damaged, `any keys between "m" and "z"`)
	require.Equal(t, []string{"a", "m", "z"}, d.export().keys())
	requireError(t, d.TakeErrors()[0], kverr.Damaged, `key "lost value" is damaged`)
	for _, key := range []string{"lost value", "unnamed"} {
		_, err := d.get(key)
		requireError(t, err, kverr.Damaged, key)
	}
}

func TestAStoreRefusesANamespaceThatIsInFiles(t *testing.T) {
	d := newDurable(t)
	s := kvcore.New(d.Storage, nil)
	ns, _ := kvcore.NewNamespace(text("test").Units, nil)
	s.Use(ns)
	require.NoError(t, s.CheckNotInFiles())
	d.put("k", "v")
	requireError(t, s.CheckNotInFiles(), kverr.InFile, `"test" is kept in the app's files`)
	require.Contains(t, d.Storage.Items, string(record.NoteKey(ns.Prefix(), record.InFilesNote)))
}
