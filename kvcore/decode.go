package kvcore

import (
	"encoding/base64"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"kvwasm/kvcore/kverr"
	"kvwasm/kvcore/record"
)

// DecodeFile writes an import file as UTF-8. A byte order mark says if it is UTF-16.
func DecodeFile(out io.Writer, file io.Reader) error {
	decoder := transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator)
	if _, err := io.Copy(out, transform.NewReader(file, decoder)); err != nil {
		return kverr.New(kverr.Encoding, "the file is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")
	}
	return nil
}

// DecodeBase64 writes the bytes of an imported value. Like Wrangler, it takes
// either alphabet, white space, and padding or none.
func (s *Store) DecodeBase64(out io.Writer, text io.Reader) error {
	if s.decoded == nil {
		s.decoded = make([]byte, record.BlockBytes)
	}
	if _, err := io.CopyBuffer(out, base64.NewDecoder(base64.RawStdEncoding, &base64Digits{text: text}), s.decoded); err != nil {
		return kverr.New(kverr.Encoding, "the value is not valid base64")
	}
	return nil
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
			return 0, kverr.Encoding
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
