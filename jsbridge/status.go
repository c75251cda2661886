//go:build js && wasm

package jsbridge

import (
	"errors"

	"kvwasm/kvcore/kverr"
)

// What an export returns.
const (
	statusDone    = iota
	statusMissing // it did not find what it looked for
	statusStream  // the value is to be pulled
	statusFailed  // shared.code and the fields after it say why
)

// A thrown refers to what JavaScript threw, so that the caller gets the same object.
type thrown struct {
	ref     int32
	matches kverr.Code // Quota, Missing or nothing
	message string
}

func (e *thrown) Error() string { return e.message }

func (e *thrown) Is(target error) bool { return target == e.matches }

// failure takes apart a negative result of an import. It is minus four times the reference, less the kind.
func failure(result int32) *thrown {
	return &thrown{-result / 4, [...]kverr.Code{"", kverr.Quota, kverr.Missing, ""}[-result%4], "the storage threw an error"}
}

// failed keeps the texts of the latest failure from the collector.
var failed [3][]byte

func status(err error) int32 {
	if err == nil {
		return statusDone
	}
	return describe(err)
}

// describe gives no message for an error that is to be thrown as it is.
func describe(err error) int32 {
	failed, shared.cause = [3][]byte{}, 0
	if cause, found := errors.AsType[*thrown](err); found {
		shared.cause = cause.ref
	}
	if ours, found := errors.AsType[*kverr.Error](err); found {
		failed = [3][]byte{[]byte(ours.Code), []byte(ours.Message), []byte(ours.Key)}
	} else if shared.cause == 0 {
		code, _ := errors.AsType[kverr.Code](err)
		failed[0], failed[1] = []byte(code), []byte(err.Error())
	}
	shared.code, shared.message, shared.damagedKey = sliceOf(failed[0]), sliceOf(failed[1]), sliceOf(failed[2])
	return statusFailed
}
