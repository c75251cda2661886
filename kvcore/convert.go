package kvcore

import (
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A converter passes the pieces of a value through a transformer. It does the work of
// transform.NewWriter, whose buffers would cost more than a small value does.
type converter struct {
	transformer transform.Transformer
	out         io.Writer
	left        int    // bytes of the value still to come
	carry, text []byte // the two sides of the conversion

	use     func([]byte) error
	decoder transform.Transformer
}

const convertedAtOnce = 16 << 10

// start begins on a value, and returns the function to give its pieces to.
func (c *converter) start(t transform.Transformer, size int, out io.Writer) func([]byte) error {
	if c.use == nil {
		c.use = c.convert
	}
	// Each byte may become a U+FFFD.
	if room := 3 * (min(size, convertedAtOnce) + 3); room > len(c.text) {
		c.text = make([]byte, max(room, 2*len(c.text)))
	}
	t.Reset()
	c.transformer, c.out, c.left, c.carry = t, out, size, c.carry[:0]
	return c.use
}

// asBulkText is start for a bulk read: one leading byte order mark is dropped, and ill-formed UTF-8 is replaced.
func (c *converter) asBulkText(size int, out io.Writer) func([]byte) error {
	if c.decoder == nil {
		c.decoder = unicode.UTF8BOM.NewDecoder()
	}
	return c.start(c.decoder, size, out)
}

func (c *converter) convert(piece []byte) error {
	for len(piece) > 0 {
		block := piece[:min(len(piece), convertedAtOnce)]
		piece, c.left = piece[len(block):], c.left-len(block)
		if len(c.carry) > 0 {
			c.carry = append(c.carry, block...)
			block = c.carry
		}
		made, used, err := c.transformer.Transform(c.text, block, c.left == 0)
		if err != nil && !errors.Is(err, transform.ErrShortSrc) {
			return err
		}
		_, _ = c.out.Write(c.text[:made])
		c.carry = append(c.carry[:0], block[used:]...)
	}
	return nil
}
