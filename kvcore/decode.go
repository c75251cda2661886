package kvcore

import (
	"encoding/base64"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// DecodeFile writes an import file as UTF-8. A byte order mark says if it is UTF-16.
func DecodeFile(out io.Writer, file io.Reader) error {
	decoder := transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator)
	if _, err := io.Copy(out, transform.NewReader(file, decoder)); err != nil {
		return fail(ErrEncoding, "the file is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")
	}
	return nil
}

// ExtendBase64 is [Store.Extend] for a value in base64. Like Wrangler, it takes
// either alphabet, white space, and padding or none.
func (s *Store) ExtendBase64(body Body, text io.Reader) (Body, error) {
	body, err := s.Extend(body, base64.NewDecoder(base64.RawStdEncoding, &base64Digits{text: text}))
	if err != nil && !errors.Is(err, ErrLimit) {
		return Body{}, fail(ErrEncoding, "the value is not valid base64")
	}
	return body, err
}

// base64Digits reads base64 as bare digits of the standard alphabet.
type base64Digits struct {
	text   io.Reader
	padded bool
}

func (d *base64Digits) Read(p []byte) (int, error) {
	n, err := d.text.Read(p)
	digits := p[:0]
	for _, b := range p[:n] {
		switch {
		case b == ' ' || b == '\t' || b == '\r' || b == '\n':
		case b == '=':
			d.padded = true
		case d.padded:
			return 0, ErrEncoding
		case b == '-':
			digits = append(digits, '+')
		case b == '_':
			digits = append(digits, '/')
		default:
			digits = append(digits, b)
		}
	}
	return len(digits), err
}
