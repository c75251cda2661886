package kverr_test

import (
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"kvwasm/kvcore/kverr"
)

func TestAFailureKeepsItsFirstCodeAndItsCause(t *testing.T) {
	cause := errors.New("disk failure")
	err := kverr.Failed(kverr.BackupFailed, "save", kverr.Failed(kverr.FileRead, "read a file", cause))
	require.EqualError(t, err, "kvwasm could not read a file: disk failure")
	require.ErrorIs(t, err, kverr.FileRead)
	require.ErrorIs(t, err, cause)
	require.NotErrorIs(t, err, kverr.BackupFailed)
	require.NoError(t, kverr.Failed(kverr.FileRead, "read a file", nil))
}

func TestALimitIsGivenWithoutAnExponent(t *testing.T) {
	require.EqualError(t, kverr.OverLimit("the value is", 1<<40, "bytes", 512), "the value is 1099511627776 bytes; the limit is 512")
}

func TestAnyTextIsQuotedAsJSON(t *testing.T) {
	for r := range rune(0x100) {
		text := "a" + string(r) + "🔑" + string(r)
		var got string
		require.NoError(t, json.Unmarshal([]byte(kverr.Quote([]byte(text))), &got))
		require.Equal(t, text, got)
	}
}
