package kvcore

import "kvwasm/kvcore/record"

// An Entry describes one key among the results of a call.
type Entry struct {
	Key        []byte
	Metadata   []byte // JSON, or empty
	Expiration int64  // seconds since the epoch, or 0
	Missing    bool

	// Its value is written to the Results, unless Text says where it is.
	Base64 bool         // it is written in base64
	Text   *record.Item // it is this string, from the unit TextAt on
	TextAt int
}

// Results receives what a call with many results finds, and cannot fail.
type Results interface {
	Add(entry *Entry)
	// Write adds whole UTF-8 characters to the value of the latest entry.
	Write(p []byte) (int, error)
}
