package kvcore

import (
	"errors"
	"strconv"
)

// Every failure of this package matches one of these under [errors.Is], or is
// an error from the [Storage], passed on as it is.
var (
	// ErrArgument is an argument of the wrong kind, a TypeError to JavaScript.
	ErrArgument = errors.New("invalid argument")
	// ErrLimit is a size, count or time outside the limits of Workers KV.
	ErrLimit = errors.New("outside a limit")
	// ErrCursor is a cursor that another listing returned, or none did.
	ErrCursor = errors.New("invalid cursor")
	// ErrEncoding is an import that is not the text or base64 it claims to be.
	ErrEncoding = errors.New("invalid encoding")
	// ErrDamaged is a record, or a file of the copy, that fails its checks.
	ErrDamaged = errors.New("damaged")
	// ErrNewerFormat is a record, or a file of the copy, from a later release.
	ErrNewerFormat = errors.New("newer format")
	// ErrNotUndone is a failed batch of writes that could not all be taken back.
	ErrNotUndone = errors.New("not undone")
	// ErrNoRoom is a copy that the quota has no room to restore.
	ErrNoRoom = errors.New("no room to restore")

	// ErrQuota is what a Storage's error must match when it has no room.
	ErrQuota = errors.New("quota exceeded")
)

// An Error is a failure with its particulars.
type Error struct {
	Kind    error // one of the values above
	Message string
	Cause   error // the Storage error behind it, if any
}

func (e *Error) Error() string { return e.Message }

// Is reports whether target is the error's Kind.
func (e *Error) Is(target error) bool { return target == e.Kind }

func (e *Error) Unwrap() error { return e.Cause }

func fail(kind error, message string) error {
	return &Error{Kind: kind, Message: message}
}

// overLimit words every size limit alike: "the key is 513 bytes; the limit is 512".
func overLimit(subject string, given float64, unit string, limit int) error {
	return fail(ErrLimit, subject+" "+decimal(given)+" "+unit+"; the limit is "+strconv.Itoa(limit))
}

func unreadable(kind error, key []byte) error {
	if errors.Is(kind, ErrNewerFormat) {
		return fail(kind, "key "+quote(key)+" was stored in a newer format; update kvwasm to use it")
	}
	return fail(kind, "the record of key "+quote(key)+" is damaged; overwrite or delete it")
}

func decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func quote(text []byte) string { return string(AppendQuoted(nil, text)) }
