package textio

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
)

func asUTF16(text string, order binary.AppendByteOrder) (b []byte) {
	for _, unit := range utf16.Encode([]rune(text)) {
		b = order.AppendUint16(b, unit)
	}
	return b
}

func TestEncodingsGiveTheSameText(t *testing.T) {
	text := strings.Repeat("name,é\n\n山 🦊,2\n", 900) // longer than any buffer
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	for name, file := range map[string][]byte{
		"plain": []byte(text), "mark": []byte("\uFEFF" + text), "CRLF": []byte(crlf),
		"CR":     []byte(strings.ReplaceAll(text, "\n", "\r")),
		"little": asUTF16(crlf, binary.LittleEndian), "little with mark": asUTF16("\uFEFF"+crlf, binary.LittleEndian),
		"big": asUTF16(text, binary.BigEndian), "big with mark": asUTF16("\uFEFF"+text, binary.BigEndian),
	} {
		if err := iotest.TestReader(NewReader(bytes.NewReader(file)), []byte(text)); err != nil {
			t.Errorf("%s: %.200v", name, err)
		}
		if got, err := io.ReadAll(NewReader(iotest.OneByteReader(bytes.NewReader(file)))); string(got) != text || err != nil {
			t.Errorf("%s, a byte at a time: %.40q, %v", name, got, err)
		}
	}
}

func TestStrayBytes(t *testing.T) {
	for file, want := range map[string]string{
		"": "", "a": "a", "Pyr\xe9n\xe9es 5\xb0 \x80\x9f\xe9": "Pyrénées 5° €Ÿé",
		"\xff\xfea\x00\x00\xd8b\x00c": "a\uFFFDb\uFFFD",
	} {
		if got, err := io.ReadAll(NewReader(strings.NewReader(file))); string(got) != want || err != nil {
			t.Errorf("%q gave %q, %v; want %q", file, got, err, want)
		}
	}
}

func TestALineArrivesBeforeTheNext(t *testing.T) {
	in, out := io.Pipe()
	go func() { _, _ = out.Write([]byte("where\r")) }()
	lines := bufio.NewReader(NewReader(in))
	if got, err := lines.ReadString('\n'); got != "where\n" || err != nil {
		t.Fatalf("got %q, %v", got, err)
	}
	broken := errors.New("broken")
	out.CloseWithError(broken)
	if _, err := lines.ReadString('\n'); !errors.Is(err, broken) {
		t.Fatalf("got %v, want the reader's error", err)
	}
}
