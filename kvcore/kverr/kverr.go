// Package kverr names every way in which the core can fail. An error that
// matches none of these comes from the storage or the files, as it was thrown.
package kverr

import (
	"errors"
	"strconv"
)

// A Code is a kind of failure. Apps see it as the error's `code`, so it never changes.
type Code string

func (c Code) Error() string { return string(c) }

// What an app can meet.
const (
	// Argument is an argument of the wrong kind, a TypeError to JavaScript.
	Argument Code = "ERR_INVALID_ARGUMENT"
	// Limit is a size, count or time outside the limits of Workers KV.
	Limit Code = "ERR_LIMIT"
	// Cursor is a cursor that another listing returned, or none did.
	Cursor Code = "ERR_CURSOR"
	// Encoding is a key or an import that is not the text or base64 it claims to be.
	Encoding Code = "ERR_ENCODING"
	// Damaged is a key whose record, entry or value fails its checks.
	Damaged Code = "ERR_DAMAGED"
	// NewerFormat is a record or a manifest from a later release.
	NewerFormat Code = "ERR_NEWER_FORMAT"
	// NotUndone is a failed import that could not all be taken back.
	NotUndone Code = "ERR_NOT_UNDONE"
	// ExportTooLarge is an export that one array should not hold.
	ExportTooLarge Code = "ERR_EXPORT_TOO_LARGE"
	// InFile is a namespace or a value that is kept in files, opened by a store that has none.
	InFile Code = "ERR_VALUE_IN_FILE"
	// BackupDamaged is a file that is missing or fails its checks, or a namespace that has gone back to an earlier state.
	BackupDamaged Code = "ERR_BACKUP_DAMAGED"
	// FileRead is a file that cannot be read just now.
	FileRead Code = "ERR_FILE_READ"
	// FileWrite is a put or an import that needed a file, and could not write it.
	FileWrite Code = "ERR_FILE_WRITE"
	// BackupFailed is a flush, merge, sweep or clear that the files refused. It is tried again.
	BackupFailed Code = "ERR_BACKUP_FAILED"
	// RestoreFailed is a namespace whose manifest or log cannot be read just now.
	RestoreFailed Code = "ERR_RESTORE_FAILED"
	// Busy is a namespace that another tab has not let go of.
	Busy Code = "ERR_BUSY"
	// Cleared is a stream that a clear has overtaken.
	Cleared Code = "ERR_CLEARED"
	// Repaired is a damaged record that the migration has replaced from its backup.
	Repaired Code = "ERR_RECORD_REPAIRED"
)

// What passes between the core and the code around it.
const (
	// Quota is what a storage's error must match when it has no room.
	Quota Code = "quota exceeded"
	// Missing is what the error of reading a file must match when there is no such file.
	Missing Code = "no such file"
)

// An Error is a failure with its particulars.
type Error struct {
	Code    Code
	Message string
	Cause   error  // the storage's error behind it, if any
	Key     string // of a damaged record
}

func (e *Error) Error() string { return e.Message }

// Is reports whether target is the error's Code.
func (e *Error) Is(target error) bool { return target == e.Code }

func (e *Error) Unwrap() error { return e.Cause }

// New returns an Error.
func New(code Code, message string) error { return &Error{Code: code, Message: message} }

// Failed says what could not be done. A cause that is already an Error is returned as it is, and so is nil.
func Failed(code Code, what string, cause error) error {
	if _, ours := errors.AsType[*Error](cause); ours || cause == nil {
		return cause
	}
	return &Error{Code: code, Message: "kvwasm could not " + what + ": " + cause.Error(), Cause: cause}
}

// OverLimit words every size limit alike: "the key is 513 bytes; the limit is 512".
func OverLimit(subject string, given float64, unit string, limit int) error {
	return New(Limit, subject+" "+Decimal(given)+" "+unit+"; the limit is "+strconv.Itoa(limit))
}

// Unreadable explains why a key's record cannot be read: Damaged, NewerFormat or InFile.
func Unreadable(code Code, key []byte) error {
	message := "the record of key " + Quote(key) + " is damaged; overwrite or delete it"
	switch code {
	case NewerFormat:
		message = "key " + Quote(key) + " was stored in a newer format; update kvwasm to use it"
	case InFile:
		message = "the value of key " + Quote(key) + " is kept in the app's files; open the namespace with CapacitorKV"
	}
	return &Error{Code: code, Message: message, Key: string(key)}
}

// Decimal formats a number for a message.
func Decimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

// Quote formats a name for a message.
func Quote(text []byte) string { return string(AppendQuoted(nil, text)) }

// AppendQuoted appends UTF-8 text as a JSON string.
func AppendQuoted(dst, text []byte) []byte {
	const hexDigits = "0123456789abcdef"
	dst = append(dst, '"')
	plain := 0
	for i, b := range text {
		if b >= ' ' && b != '"' && b != '\\' {
			continue
		}
		if dst = append(dst, text[plain:i]...); b < ' ' {
			dst = append(dst, '\\', 'u', '0', '0', hexDigits[b>>4], hexDigits[b&15])
		} else {
			dst = append(dst, '\\', b)
		}
		plain = i + 1
	}
	return append(append(dst, text[plain:]...), '"')
}
