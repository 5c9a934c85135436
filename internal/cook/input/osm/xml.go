package osm

import (
	"bufio"
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/paulmach/osm"

	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/textio"
)

var errCharset = errors.New("its first line names an old code page; save it as UTF-8, and name that there")

// readXML has the library decode one element at a time. Its own scanner cannot be used, because it loses the attributes that mark an
// element as deleted, and fails on a timestamp in an unusual form.
func (e *Extract) readXML(ctx context.Context, r io.Reader) error {
	text := bufio.NewReader(textio.NewReader(r))
	start, err := text.Peek(text.Size())
	if err != nil && !errors.Is(err, io.EOF) {
		return raster.Damaged(err)
	}
	if !bytes.HasPrefix(bytes.TrimSpace(start), []byte("<")) || !bytes.Contains(start, []byte("<osm")) || bytes.Contains(start, []byte("<osmChange")) {
		return fmt.Errorf("it is no OpenStreetMap extract, as it starts with %.24q; give an .osm.pbf or an .osm file", start)
	}
	decoder := xml.NewDecoder(text)
	decoder.CharsetReader = func(charset string, decoded io.Reader) (io.Reader, error) {
		if !strings.EqualFold(charset, "UTF-16") && !strings.EqualFold(charset, "US-ASCII") {
			return nil, errCharset
		}
		return decoded, nil
	}
	for ctx.Err() == nil {
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); ok {
			err = e.readElement(decoder, start)
		}
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, errCharset):
			return errCharset
		case err != nil:
			return raster.Damaged(err)
		}
	}
	return ctx.Err()
}

func (e *Extract) readElement(decoder *xml.Decoder, start xml.StartElement) error {
	attribute := func(name string) string {
		if i := slices.IndexFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == name }); i >= 0 {
			return start.Attr[i].Value
		}
		return ""
	}
	if attribute("action") == "delete" || attribute("visible") == "false" { // JOSM keeps these until they are uploaded
		return decoder.Skip()
	}
	var object osm.Object
	switch start.Name.Local {
	case "bound": // as Osmosis wrote it
		var b osm.Bounds
		if _, err := fmt.Sscanf(attribute("box"), "%f,%f,%f,%f", &b.MinLat, &b.MinLon, &b.MaxLat, &b.MaxLon); err == nil {
			e.add(&b)
		}
		return nil
	case "remark":
		var remark string
		err := decoder.DecodeElement(&remark, &start)
		if strings.Contains(remark, "runtime error") { // it ran out of time or memory
			e.skipped.Add("ends of answers that Overpass broke off")
		}
		return err
	case "bounds":
		object = new(osm.Bounds)
	case "node":
		if attribute("lon") == "" || attribute("lat") == "" {
			e.skipped.Add("nodes without a position")
			return decoder.Skip()
		}
		object = new(osm.Node)
	case "way":
		object = new(osm.Way)
	case "relation":
		object = new(osm.Relation)
	default:
		return nil
	}
	start.Attr = slices.DeleteFunc(start.Attr, func(a xml.Attr) bool { return a.Name.Local == "timestamp" })
	if err := decoder.DecodeElement(object, &start); err != nil {
		return err
	}
	e.add(object)
	return nil
}
