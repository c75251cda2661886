//go:build js && wasm

package jsbridge

import (
	"encoding/binary"
	"strings"
	"syscall/js"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore"
	"kvwasm/kvcore/kverr"
)

// What needs the shim is tested through it, in tests/.

func TestAReplyGivesEachEntryItsOwnBytes(t *testing.T) {
	var r reply
	values, crossings := make([]string, 3), 0
	emit := js.FuncOf(func(js.Value, []js.Value) any {
		crossings++
		for p := r.pieces[:shared.args[1]]; len(p) > 0; {
			index, size := binary.LittleEndian.Uint32(p), binary.LittleEndian.Uint32(p[4:])
			values[index], p = values[index]+string(p[8:8+size]), p[8+size:]
		}
		return nil
	})
	defer emit.Release()
	r.emit = imported(emit.Value)

	long := strings.Repeat("x", emitBytes)
	add := func(e kvcore.Entry, pieces ...string) {
		r.Add(&e)
		for _, piece := range pieces {
			_, err := r.Write([]byte(piece))
			require.NoError(t, err)
		}
	}
	r.begin()
	add(kvcore.Entry{Key: []byte(`"a"`), Expiration: 5, Metadata: []byte("[1]")}, "one ", long, " more")
	add(kvcore.Entry{Missing: true})
	add(kvcore.Entry{Key: []byte("c"), Base64: true}, "AA", "==")
	require.EqualValues(t, statusDone, r.end(nil))

	require.JSONEq(t, `[{"name":"\"a\"","expiration":5,"metadata":[1]},{"name":"","missing":true},{"name":"c","base64":true}]`, string(given))
	require.Equal(t, []string{"one " + long + " more", "", "AA=="}, values)
	require.Equal(t, 2, crossings)
}

func TestWhatJavaScriptThrewGoesBackAsItWas(t *testing.T) {
	const ref = 7
	quota := failure(-4*ref - 1)
	require.ErrorIs(t, quota, kverr.Quota)
	require.NotErrorIs(t, failure(-4*ref), kverr.Quota)

	require.EqualValues(t, statusFailed, status(quota))
	require.Equal(t, []int32{ref, 0}, []int32{shared.cause, shared.message.length})

	status(kverr.Failed(kverr.FileWrite, "write", quota))
	require.EqualValues(t, ref, shared.cause)
	require.EqualValues(t, kverr.FileWrite, failed[0])
}
