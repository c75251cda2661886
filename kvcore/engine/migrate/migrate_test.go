package migrate_test

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/engine"
	"kvwasm/kvcore/engine/enginetest"
	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/kverr"
)

const settled = 120_000

// A phone has a fixture on it. The migration runs as the app runs it: within the engine, as that opens.
type phone struct {
	*enginetest.Device
	enginetest.Fixture
	t    require.TestingT
	page *enginetest.Page
	ns   *kvcore.Namespace
}

func newPhone(t require.TestingT, f enginetest.Fixture) *phone {
	p := &phone{Device: enginetest.New(1, engine.DefaultSizes), Fixture: f, t: t}
	p.Load(t, &f)
	p.ns, _ = kvcore.NewNamespace(utf16.Encode([]rune(f.Namespace)), nil)
	return p.launch()
}

func load(t require.TestingT, name string) *phone {
	return newPhone(t, enginetest.ReadFixture(t, name))
}

func (p *phone) launch() *phone {
	p.Stop()
	p.page = p.Launch()
	return p
}

func (p *phone) wiped() *phone {
	p.Wipe()
	return p.launch()
}

type export struct {
	entries []enginetest.FixtureEntry
	values  [][]byte
}

func (x *export) Add(e *kvcore.Entry) {
	entry := enginetest.FixtureEntry{Key: string(e.Key), Expiration: e.Expiration, Base64: e.Base64}
	_ = json.Unmarshal(e.Metadata, &entry.Metadata) // If there is none, it stays nil.
	x.entries, x.values = append(x.entries, entry), append(x.values, nil)
}

func (x *export) Write(p []byte) (int, error) {
	x.values[len(x.values)-1] = append(x.values[len(x.values)-1], p...)
	return len(p), nil
}

func (p *phone) tryExport(ns *kvcore.Namespace) (x export, err error) {
	err = p.Await(func(done func(error)) { kvcore.NewDurable(p.page.DB, ns).Export(kvcore.Text{}, &x, done) })
	for i, value := range x.values {
		digest := fnv.New32a()
		_, _ = digest.Write(value)
		x.entries[i].Value = fmt.Sprintf("%d:%d", len(value), digest.Sum32())
	}
	return x, err
}

func (p *phone) export() []enginetest.FixtureEntry {
	x, err := p.tryExport(p.ns)
	require.NoError(p.t, err)
	return x.entries
}

func (p *phone) requireWhole(want []enginetest.FixtureEntry) {
	require.True(p.t, slices.EqualFunc(want, p.export(), func(a, b enginetest.FixtureEntry) bool { return fmt.Sprint(a) == fmt.Sprint(b) }))
	hidden, err := p.tryExport(p.ns.Hidden())
	require.NoError(p.t, err)
	require.Len(p.t, hidden.entries, len(p.Hidden))
	for i, pair := range p.Hidden {
		require.Equal(p.t, pair[0]+pair[1], hidden.entries[i].Key+string(hidden.values[i]))
	}
}

func (p *phone) paths(extension string) []string {
	return slices.DeleteFunc(p.Paths(), func(path string) bool { return !strings.HasSuffix(path, extension) })
}

func (p *phone) files() *vfs.Memory { return p.Device.Files }

func (p *phone) items() map[string]string { return p.Device.Storage.Items }

// eachStart runs a test on each fixture with its storage and, if it has files, without.
func eachStart(t *testing.T, test func(t *testing.T, start func() *phone, want []enginetest.FixtureEntry)) {
	for _, name := range []string{"format-1.json", "format-2.json", "backup-2.json.gz", "unflushed-2.json.gz", "stale-2.json.gz", "local-2.json.gz", "format-3.json.gz"} {
		f := enginetest.ReadFixture(t, name)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, func() *phone { return newPhone(t, f) }, f.Entries)
		})
		if len(f.Files) > 0 {
			t.Run(name+" after a wipe", func(t *testing.T) {
				t.Parallel()
				want := f.Entries
				if f.EntriesAfterAWipe != nil {
					want = f.EntriesAfterAWipe
				}
				test(t, func() *phone { return newPhone(t, f).wiped() }, want)
			})
		}
	}
}

func TestEachFormatOpensWholeAndThenGoes(t *testing.T) {
	eachStart(t, func(t *testing.T, start func() *phone, want []enginetest.FixtureEntry) {
		p := start()
		p.requireWhole(want)
		p.Wait(1000)
		p.launch().requireWhole(want)
		p.Wait(settled)
		require.Len(t, p.items(), 1, "only the marker is left")
		require.Empty(t, slices.Concat(p.paths(".shard"), p.paths(".base"), p.paths(".delta")))
		require.Len(t, p.paths(".manifest"), 1)
		p.wiped().requireWhole(want)
		require.Empty(t, p.Errors)
	})
}

func TestAMigrationThatIsCutShortLosesNothing(t *testing.T) {
	eachStart(t, func(t *testing.T, start func() *phone, want []enginetest.FixtureEntry) {
		for at, calls := 0, 1; calls >= at; at++ {
			p := start()
			p.Wait(60_000) // The fixture is on the disk for good.
			calls = 0
			p.Fault = func(*vfs.Call) error {
				if calls++; calls > at {
					return enginetest.ErrHang
				}
				return nil
			}
			require.NoError(t, p.Await(p.page.Open))
			for until, more := p.Now+settled, true; more; {
				more = calls <= at && p.Step(until)
			}
			p.Fault = nil
			if at%2 == 0 {
				p.Kill()
			} else {
				p.CutPower(50)
			}
			p.launch().requireWhole(want)
			require.NoError(t, p.Await(p.page.Flush))
			p.wiped().requireWhole(want)
			p.Discard()
		}
	})
}

func TestItOpensOnAFullDisk(t *testing.T) {
	p := load(t, "backup-2.json.gz")
	p.files().Room = 0
	p.requireWhole(p.Entries)
	kv := kvcore.NewDurable(p.page.DB, p.ns)
	key := utf16.Encode([]rune(p.Entries[5].Key))
	require.NoError(t, p.Await(func(done func(error)) { kv.Delete(&kvcore.Text{Units: key, Len: len(key)}, done) }))
	p.Wait(settled)
	p.launch().requireWhole(slices.Delete(p.Entries, 5, 6))
}

func TestFilesThatVanishBeforeTheyHaveSettledCostNothing(t *testing.T) {
	p := load(t, "local-2.json.gz")
	require.NoError(t, p.Await(p.page.Flush))
	clear(p.files().Files)
	require.NoError(t, p.Await(p.page.Flush))
	p.Wait(settled)
	p.wiped().requireWhole(p.Entries)
}

func TestAClearRemovesTheOldData(t *testing.T) {
	eachStart(t, func(t *testing.T, start func() *phone, _ []enginetest.FixtureEntry) {
		p := start()
		p.Hidden = nil
		require.NoError(t, p.Await(p.page.Clear))
		require.Equal(t, p.paths(".empty"), p.Paths())
		p.KillHard()
		p.launch().requireWhole(nil)
		p.Wait(settled)
		require.Len(t, p.items(), 1)
	})
}

func TestDamage(t *testing.T) {
	reported := func(p *phone, code kverr.Code) {
		require.NotEmpty(t, p.Errors)
		require.ErrorIs(t, p.Errors[0], code)
	}
	spoil := func(p *phone, key string) {
		storageKey := string(p.Prefix) + key
		require.Contains(t, p.items(), storageKey)
		p.items()[storageKey] = p.items()[storageKey][2:]
	}
	t.Run("a record is repaired from the backup", func(t *testing.T) {
		p := load(t, "format-2.json")
		spoil(p, "text")
		p.requireWhole(p.Entries)
		reported(p, kverr.Repaired)
	})
	t.Run("with no backup it stays damaged, and costs no other", func(t *testing.T) {
		p := load(t, "local-2.json.gz")
		spoil(p, "large text")
		require.Len(t, p.export(), len(p.Entries)-1)
		reported(p, kverr.Damaged)
	})
	t.Run("a flipped bit in a shard costs one entry", func(t *testing.T) {
		p := load(t, "stale-2.json.gz").wiped()
		for _, path := range p.paths(".shard") {
			p.files().Files[path].Data[25] ^= 1
		}
		require.Len(t, p.export(), len(p.Entries)-1)
		reported(p, kverr.BackupDamaged)
	})
	for _, extension := range []string{".shard", ".manifest"} {
		t.Run("an empty "+extension+" gives the backup before", func(t *testing.T) {
			p := load(t, "backup-2.json.gz").wiped()
			for _, path := range p.paths(extension) {
				if strings.HasPrefix(path, "2-") || strings.Contains(path, "-2-") {
					p.files().Files[path] = vfs.File{}
				}
			}
			require.Len(t, p.export(), len(p.Entries)+1, "it has the key that was deleted")
			reported(p, kverr.BackupDamaged)
		})
	}
	t.Run("shards are salvaged with no manifest", func(t *testing.T) {
		p := load(t, "backup-2.json.gz").wiped()
		for _, path := range p.paths(".manifest") {
			delete(p.files().Files, path)
		}
		p.Fault = func(call *vfs.Call) error {
			return map[bool]error{true: enginetest.ErrEmptyListing}[call.Path == "shards"]
		}
		require.ErrorIs(t, p.Await(p.page.Open), kverr.RestoreFailed)
		p.Fault = nil
		p.requireWhole(p.Entries)
		reported(p, kverr.BackupDamaged)
	})
	t.Run("a storage that seems older stands, if the newest backup is torn", func(t *testing.T) {
		p := load(t, "stale-2.json.gz")
		p.files().Files[p.paths(".manifest")[1]] = vfs.File{}
		require.NotEqual(t, p.Entries, p.export())
		require.Len(t, p.export(), len(p.items())-2)
	})
}

func TestANewerRecordIsRefused(t *testing.T) {
	f := enginetest.ReadFixture(t, "format-1.json")
	p := newPhone(t, enginetest.Fixture{Namespace: "test", Storage: f.Newer})
	require.ErrorIs(t, p.Await(p.page.Open), kverr.NewerFormat)
	require.Len(t, p.items(), len(f.Newer))
}

// Whatever a file of a backup holds, every entry that comes out is one that was stored.
func FuzzBackupFile(f *testing.F) {
	fixtures := []enginetest.Fixture{enginetest.ReadFixture(f, "format-1.json"), enginetest.ReadFixture(f, "format-2.json")}
	for which, fixture := range fixtures {
		for i, file := range fixture.Files {
			data, _ := base64.StdEncoding.DecodeString(file[1])
			f.Add(uint8(which), uint8(i), data)
			f.Add(uint8(which), uint8(i), data[:len(data)/2])
		}
	}
	f.Fuzz(func(t *testing.T, which, i uint8, data []byte) {
		p := newPhone(t, fixtures[which%2]).wiped()
		defer p.Discard()
		p.files().Files[p.Paths()[int(i)%len(p.Paths())]] = vfs.File{Data: data}
		for _, e := range p.export() {
			if at := slices.IndexFunc(p.Entries, func(want enginetest.FixtureEntry) bool { return want.Key == e.Key }); at >= 0 && which%2 == 1 {
				require.Equal(t, p.Entries[at], e)
			}
		}
	})
}
