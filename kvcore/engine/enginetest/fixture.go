package enginetest

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf16"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/engine/vfs"
	"kvwasm/kvcore/record"
)

// A Fixture is what a release has stored, from tests/testdata.
type Fixture struct {
	Namespace string
	// Entries are its export, with a digest in place of each value.
	Entries, EntriesAfterAWipe []FixtureEntry
	Hidden                     [][2]string
	Storage, Files, Newer      [][2]string
}

// A FixtureEntry is an entry of an export.
type FixtureEntry struct {
	Key, Value string
	Expiration int64
	Metadata   any
	Base64     bool
}

// ReadFixture reads one by its file's name.
func ReadFixture(t require.TestingT, name string) (f Fixture) {
	_, here, _, _ := runtime.Caller(0)
	file, err := os.Open(filepath.Join(here, "../../../../tests/testdata", name))
	require.NoError(t, err)
	defer file.Close()
	var text io.Reader = file
	if strings.HasSuffix(name, ".gz") {
		text, err = gzip.NewReader(file)
		require.NoError(t, err)
	}
	require.NoError(t, json.NewDecoder(text).Decode(&f))
	return f
}

// Load puts a fixture on the device.
func (d *Device) Load(t require.TestingT, f *Fixture) {
	d.Prefix = record.Prefix(utf16.Encode([]rune(f.Namespace)))
	for _, item := range f.Storage {
		units, err := hex.DecodeString(item[1])
		require.NoError(t, err)
		for i := 0; i < len(units); i += 2 {
			units[i], units[i+1] = units[i+1], units[i]
		}
		d.Storage.Items[item[0]] = string(units)
	}
	for _, file := range f.Files {
		data, err := base64.StdEncoding.DecodeString(file[1])
		require.NoError(t, err)
		d.Files.Do(&vfs.Call{Op: vfs.Write, Path: strings.TrimPrefix(file[0], vfs.Folder(d.Prefix)+"/"), Data: data})
	}
}
