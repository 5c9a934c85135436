package osm

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/paulmach/osm"
)

// readXML has the library decode one element at a time. Its own scanner cannot be used, because it loses the attributes that mark an
// element as deleted, and fails on a timestamp in an unusual form.
func (e *Extract) readXML(ctx context.Context, r io.Reader) error {
	decoder := xml.NewDecoder(r)
	for ctx.Err() == nil {
		token, err := decoder.Token()
		if start, ok := token.(xml.StartElement); ok {
			err = e.readElement(decoder, start)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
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
