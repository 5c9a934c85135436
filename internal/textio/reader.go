package textio

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"io"
	"unicode/utf16"
	"unicode/utf8"
)

// NewReader returns the text of r as UTF-8 with LF line ends and no byte-order mark. r may be UTF-16 of either order,
// with a mark or without, or UTF-8 in which any stray byte is taken for Latin-1 as Windows extends it.
// It streams, and hands over a line as soon as it has arrived, so r may be a terminal.
func NewReader(r io.Reader) io.Reader { return &reader{in: bufio.NewReader(r)} }

type reader struct {
	in      *bufio.Reader
	sniffed bool
	order   binary.ByteOrder // of UTF-16; nil for UTF-8
	afterCR bool
	out     bytes.Buffer
	err     error
}

func (r *reader) Read(p []byte) (int, error) {
	for r.out.Len() == 0 && r.err == nil {
		r.fill()
	}
	if r.out.Len() == 0 {
		return 0, r.err
	}
	return r.out.Read(p)
}

// fill decodes at least one character, and goes on while more have already arrived.
func (r *reader) fill() {
	if !r.sniffed {
		r.sniffed = true
		r.peek(2)
		r.order = sniff(r.peek(r.in.Buffered()))
	}
	for more := true; more; more = r.in.Buffered() > 0 && r.out.Len() < r.in.Size() {
		c, size := r.next()
		if size == 0 {
			return
		}
		_, _ = r.in.Discard(size) // cannot fail: the bytes were peeked
		switch {
		case c == '\uFEFF': // also in the middle, where files were joined
		case c == '\r':
			r.out.WriteByte('\n')
		case c != '\n' || !r.afterCR:
			r.out.WriteRune(c)
		}
		r.afterCR = c == '\r'
	}
}

// peek returns the next n bytes, or fewer once the input has ended or failed.
func (r *reader) peek(n int) []byte {
	if r.err != nil {
		n = min(n, r.in.Buffered())
	}
	b, err := r.in.Peek(n)
	if err != nil {
		r.err = err
	}
	return b
}

// next decodes one character without consuming it. Its size is 0 at the end.
func (r *reader) next() (c rune, size int) {
	b := r.peek(1)
	switch {
	case len(b) == 0:
		return 0, 0
	case r.order != nil:
		return r.nextUTF16()
	case b[0] < utf8.RuneSelf:
		return rune(b[0]), 1
	}
	for n := 2; !utf8.FullRune(b) && n <= utf8.UTFMax; n++ {
		b = r.peek(n)
	}
	if c, size = utf8.DecodeRune(b); size > 1 {
		return c, size
	}
	if b[0] < 0xA0 {
		return windows1252[b[0]-0x80], 1
	}
	return rune(b[0]), 1
}

func (r *reader) nextUTF16() (c rune, size int) {
	b := r.peek(2)
	if len(b) < 2 {
		return utf8.RuneError, 1
	}
	if c = rune(r.order.Uint16(b)); !utf16.IsSurrogate(c) {
		return c, 2
	}
	if b = r.peek(4); len(b) == 4 {
		if c = utf16.DecodeRune(c, rune(r.order.Uint16(b[2:]))); c != utf8.RuneError {
			return c, 4
		}
	}
	return utf8.RuneError, 2
}

// windows1252 is what Windows puts at 0x80 to 0x9F, where Latin-1 has only control codes.
var windows1252 = []rune("€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ")

// sniff returns the byte order of UTF-16 text, or nil for other text. Without a mark, the sign is that digits and line
// ends have a zero byte, always on the same side, while other text has none at all.
func sniff(head []byte) binary.ByteOrder {
	switch {
	case bytes.HasPrefix(head, []byte{0xFF, 0xFE}):
		return binary.LittleEndian
	case bytes.HasPrefix(head, []byte{0xFE, 0xFF}):
		return binary.BigEndian
	}
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch enough := len(head) / 16; {
	case zeros[1] > enough+4*zeros[0]:
		return binary.LittleEndian
	case zeros[0] > enough+4*zeros[1]:
		return binary.BigEndian
	}
	return nil
}
