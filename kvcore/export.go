package kvcore

import (
	"encoding/base64"
	"errors"
	"math"

	"golang.org/x/text/encoding"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// An export gives each value as text if it is UTF-8, and in base64 if not.

func (r *rules) checkExport(prefix Text) (listRequest, error) {
	storagePrefix, err := r.StoragePrefix(prefix)
	return listRequest{prefix: storagePrefix, limit: math.MaxInt, values: true}, err
}

func exportAll(from source, request *listRequest, c *converter, results Results) error {
	total := 0
	_, err := from.page(request, func(e *Entry, size int) error {
		total += size
		if total > MaxExportBytes {
			return kverr.New(kverr.ExportTooLarge, "the export has 100 MB or more, which is too much for one array; iterate over kv.entries() instead")
		}
		return export(from, e, size, c, results)
	})
	return err
}

func exportKey(from source, key *record.Keys, c *converter, results Results) error {
	return from.lookup(key, func(e *Entry, size int) error {
		if e.Missing {
			return nil
		}
		return export(from, e, size, c, results)
	})
}

// export reads a value twice, so that nothing is added unless all of it is sound.
func export(from source, e *Entry, size int, c *converter, results Results) error {
	err := from.open(e, false)
	if err == nil && e.Text == nil {
		validate := c.start(encoding.UTF8Validator, size, record.Nowhere{})
		err = from.read(func(piece []byte) error {
			e.Base64 = e.Base64 || errors.Is(validate(piece), encoding.ErrInvalidUTF8)
			return nil
		})
	}
	if err != nil {
		if from.passOver(err) {
			return nil
		}
		return err
	}
	results.Add(e)
	if e.Text != nil {
		return nil
	}
	if !e.Base64 {
		return from.read(c.start(encoding.UTF8Validator, size, results))
	}
	encoder := base64.NewEncoder(base64.StdEncoding, results)
	defer encoder.Close()
	return from.read(func(piece []byte) error {
		_, err := encoder.Write(piece)
		return err
	})
}
