package kvcore

import (
	"encoding/base64"
	"errors"
	"math"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

// Export adds every key under prefix, in order, with its value as text if it is
// UTF-8 and in base64 if not. A record that cannot be read fails the export.
func (s *Store) Export(prefix Text, results Results) (err error) {
	w := walk{ordered: true, want: math.MaxInt, peek: bulkPeek}
	if w.prefix, err = s.StoragePrefix(prefix); err != nil {
		return err
	}
	return s.walkKeys(w, func(r *record, key []byte) error {
		value, err := s.read(r, key)
		if err != nil {
			return err
		}
		start := value.Position
		err = value.convert(encoding.UTF8Validator, nowhere{})
		binary := errors.Is(err, encoding.ErrInvalidUTF8)
		if err != nil && !binary {
			return err
		}

		value.Position = start
		s.entry = Entry{Key: key, Metadata: r.metadata, Expiration: r.expiration, Base64: binary}
		results.Add(&s.entry)
		if !binary {
			return value.convert(encoding.UTF8Validator, results)
		}
		encoder := base64.NewEncoder(base64.StdEncoding, results)
		defer encoder.Close()
		return value.convert(transform.Nop, encoder)
	})
}

// nowhere is io.Discard without the sync.Pool that it would add to the download.
type nowhere struct{}

func (nowhere) Write(p []byte) (int, error) { return len(p), nil }
