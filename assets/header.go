package assets

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// Version is the version of the format that this package writes. It also reads the older one: see format1.go.
const Version = 2

const (
	// The high first byte and the line ending show up a copy that was made as text.
	magic = "\x89FFWLD\r\n"

	headerBytes       = 40
	sectionEntryBytes = 20
	maxSections       = 1024
	maxSectionBytes   = 64 << 20

	cure = "cook or copy it again"
)

// A header is the start of the file. It locates the table of sections.
type header struct {
	version     int
	fileBytes   int64
	tableOffset int64
	sections    int
	tableCRC    uint32
}

func (h header) encode() []byte {
	e := encoder(magic)
	e.count(h.version)
	e.count(h.sections)
	e.u64(uint64(h.fileBytes))
	e.u64(uint64(h.tableOffset))
	e.u32(h.tableCRC)
	e.u32(checksum(e))
	return e
}

// The errors from here on continue a sentence that begins with the file's name.

func readHeader(r io.ReaderAt, size int64) (header, error) {
	buf := make([]byte, min(size, headerBytes))
	if _, err := r.ReadAt(buf, 0); err != nil && size > 0 {
		return header{}, fmt.Errorf("cannot be read: %w", err)
	}
	switch {
	case size == 0:
		return header{}, errors.New("is empty; " + cure)
	case !strings.HasPrefix(magic, string(buf[:min(len(buf), len(magic))])):
		return header{}, errors.New("is not a Farfield world; `cook build` makes one from a heightmap")
	case size < headerBytes:
		return header{}, fmt.Errorf("is truncated: it has only %d bytes; %s", size, cure)
	}
	d := decoder{rest: buf[len(magic):]}
	version := d.u32()
	h := header{version: int(version), sections: int(d.u32()), fileBytes: int64(d.u64()), tableOffset: int64(d.u64()), tableCRC: d.u32()}
	switch {
	case version > Version: // before the checksum, which a later version may keep elsewhere
		return h, fmt.Errorf("has format version %d, newer than the %d that this program reads; update Farfield or cook the world again", version, Version)
	case d.u32() != checksum(buf[:headerBytes-4]) || version == 0 || h.sections < 0 || h.sections > maxSections:
		return h, fmt.Errorf("has a %w header; %s", ErrDamaged, cure)
	case size < h.fileBytes:
		return h, fmt.Errorf("is truncated: it has %d of its %d bytes; %s", size, h.fileBytes, cure)
	}
	return h, nil
}

// readContents reads and checks all that Open needs.
func readContents(r io.ReaderAt, h header) (*contents, error) {
	broken := func(format string, args ...any) error {
		return fmt.Errorf("is %w: %s; %s", ErrDamaged, fmt.Sprintf(format, args...), cure)
	}
	read := func(what string, offset, length int64, crc uint32) (*decoder, error) {
		if length > maxSectionBytes || offset < headerBytes || h.fileBytes < length || offset > h.fileBytes-length {
			return nil, broken("%s lies outside it", what)
		}
		buf := make([]byte, length)
		if _, err := r.ReadAt(buf, offset); err != nil && length > 0 {
			return nil, fmt.Errorf("cannot be read: %w", err)
		}
		if checksum(buf) != crc {
			return nil, broken("%s fails its checksum", what)
		}
		return &decoder{rest: buf}, nil
	}

	table, err := read("the table of sections", h.tableOffset, int64(h.sections)*sectionEntryBytes, h.tableCRC)
	if err != nil {
		return nil, err
	}
	entries := map[string]*decoder{}
	for e := table.rest; len(e) > 0; e = e[sectionEntryBytes:] {
		entries[string(e[:4])] = &decoder{rest: e[4:sectionEntryBytes]}
	}
	c := new(contents)
	for _, s := range sections {
		entry, ok := entries[s.tag]
		if !ok && slices.Contains(optionalTags, s.tag) {
			continue
		}
		if h.version == 1 {
			if !ok && format1Lacks(s.tag) {
				continue
			}
			if decode, differs := format1Sections[s.tag]; differs {
				s.decode = decode
			}
		}
		if !ok {
			return nil, broken("section %s is missing", s.tag)
		}
		d, err := read("section "+s.tag, int64(entry.u64()), int64(entry.u32()), entry.u32())
		if err != nil {
			return nil, err
		}
		if s.decode(c, d); d.short {
			return nil, broken("section %s ends early", s.tag)
		}
	}
	if h.version == 1 {
		c.migrateContents()
	}
	if err := c.check(h.fileBytes); err != nil {
		return nil, broken("%v", err)
	}
	c.link()
	return c, nil
}

// encodeContents returns the sections and their table, which end the file, for a place at offset.
func encodeContents(c *contents, offset int64) ([]byte, header) {
	var body, table encoder
	for _, s := range sections {
		if s.tag == fineTag && c.FineLevels == 0 {
			continue
		}
		start := len(body)
		s.encode(c, &body)
		table = append(table, s.tag...)
		table.u64(uint64(offset) + uint64(start))
		table.count(len(body) - start)
		table.u32(checksum(body[start:]))
	}
	h := header{version: Version, tableOffset: offset + int64(len(body)), sections: len(table) / sectionEntryBytes, tableCRC: checksum(table)}
	h.fileBytes = h.tableOffset + int64(len(table))
	return append(body, table...), h
}
