package osm

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"math"

	"github.com/paulmach/osm"

	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/geo"
)

// Credit must be shown with anything that is made from an extract.
const Credit = "Map data © OpenStreetMap contributors, under the ODbL"

// OpenPBF starts to decode a PBF file, and returns the bounds in its header, if any. Importing package pbf sets it.
var OpenPBF = func(context.Context, io.Reader) (osm.Scanner, *osm.Bounds, error) {
	return nil, nil, errors.New("this program does not read PBF files; cook the world with `cook build`, and open the result")
}

// An Extract is a file that has been read, and not yet projected.
type Extract struct {
	scratch *raster.Scratch
	header  geo.Box

	nodes                   *table   // positions by id
	points, ways, relations *catalog // points are the nodes that are features themselves
	elements                int64
	skipped                 Skipped
}

// A position is a longitude and a latitude in ten-millionths of a degree, as OpenStreetMap keeps them.
type position struct{ longitude, latitude int32 }

func positionOf(longitude, latitude float64) position {
	return position{int32(math.Round(longitude * 1e7)), int32(math.Round(latitude * 1e7))}
}

func (p position) degrees() (longitude, latitude float64) {
	return float64(p.longitude) / 1e7, float64(p.latitude) / 1e7
}

func (p position) packed() int64 { return int64(p.longitude)<<32 | int64(uint32(p.latitude)) }

func unpack(v int64) position { return position{int32(v >> 32), int32(v)} }

// Read reads PBF, or XML that may be compressed with gzip or bzip2. Its temporary files last until the scratch is closed.
func Read(ctx context.Context, r io.Reader, scratch *raster.Scratch) (*Extract, error) {
	e := &Extract{scratch: scratch}
	var errs [4]error
	e.nodes, errs[0] = newTable(scratch)
	e.points, errs[1] = newCatalog(scratch)
	e.ways, errs[2] = newCatalog(scratch)
	e.relations, errs[3] = newCatalog(scratch)
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if err := e.read(ctx, bufio.NewReaderSize(r, 64<<10)); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	if e.elements == 0 && e.header.Empty() {
		return nil, errors.New("it holds no map data; export the area again")
	}
	return e, cmp.Or(e.nodes.sort(ctx), e.points.finish(ctx), e.ways.finish(ctx), e.relations.finish(ctx))
}

// read tells the format by the first bytes.
func (e *Extract) read(ctx context.Context, in *bufio.Reader) error {
	start, err := in.Peek(32)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return err
	case bytes.HasPrefix(start, []byte("\x1f\x8b")):
		inflated, err := gzip.NewReader(in)
		if err != nil {
			return raster.Damaged(err)
		}
		return e.readXML(ctx, inflated)
	case bytes.HasPrefix(start, []byte("BZh")):
		return e.readXML(ctx, bzip2.NewReader(in))
	case bytes.Contains(start, []byte("OSMHeader")):
		return e.readPBF(ctx, in)
	}
	return e.readXML(ctx, in)
}

func (e *Extract) readPBF(ctx context.Context, r io.Reader) error {
	scanner, bounds, err := OpenPBF(ctx, r)
	if err != nil {
		return err
	}
	defer func() { _ = scanner.Close() }() // it only stops its goroutines
	if bounds != nil {
		e.add(bounds)
	}
	for scanner.Scan() {
		e.add(scanner.Object())
	}
	if err := scanner.Err(); err != nil {
		return raster.Damaged(err)
	}
	return nil
}

func (e *Extract) add(object osm.Object) {
	switch o := object.(type) {
	case *osm.Bounds:
		box := geo.NewBox(o.MinLon, o.MinLat, o.MaxLon, o.MaxLat)
		if !box.Empty() && box.East-box.West < 359 { // some programs write the whole earth when they do not know
			e.header = cmp.Or(e.header, box).Add(box.West, box.South).Add(box.East, box.North)
		}
	case *osm.Node:
		e.addNode(o)
	case *osm.Way:
		var r record
		r.putInt(int64(o.ID))
		r.putTags(tagsOf(o.Tags))
		var last osm.NodeID
		putList(&r, o.Nodes, func(n osm.WayNode) {
			r.putInt(int64(n.ID - last))
			last = n.ID
			if n.Lon != 0 || n.Lat != 0 { // Overpass's "out geom" and osmium's add-locations-to-ways put them here
				e.addNode(&osm.Node{ID: n.ID, Lon: n.Lon, Lat: n.Lat})
			}
		})
		e.ways.add(r)
	case *osm.Relation:
		e.addRelation(o)
	}
}

func (e *Extract) addNode(n *osm.Node) {
	e.elements++
	if !(math.Abs(n.Lon) <= 180 && math.Abs(n.Lat) <= 90) {
		e.skipped.Add("nodes that are not on the earth")
		return
	}
	at := positionOf(n.Lon, n.Lat).packed()
	e.nodes.add(int64(n.ID), at)
	if tags := tagsOf(n.Tags); tags != nil && tags.wanted(point) {
		var r record
		r.putInt(int64(n.ID))
		r.putTags(tags)
		r.putInt(at)
		e.points.add(r)
	}
}

func (e *Extract) addRelation(o *osm.Relation) {
	if o.Tags.Find("type") != "multipolygon" {
		return
	}
	var outer, inner []int64
	for _, m := range o.Members {
		if m.Type != osm.TypeWay {
			continue
		}
		if m.Nodes != nil {
			m.Ref = e.addInlineWay(m)
		}
		if m.Role == "inner" {
			inner = append(inner, m.Ref)
		} else {
			outer = append(outer, m.Ref)
		}
	}
	var r record
	r.putInt(int64(o.ID))
	r.putTags(tagsOf(o.Tags))
	putList(&r, outer, r.putInt)
	putList(&r, inner, r.putInt)
	e.relations.add(r)
}

// addInlineWay adds a member that brings its own positions, as with Overpass's "out geom", and returns its id. Its nodes have no ids, so
// their positions serve. Flipping the top bit keeps those ids and the way's apart from real ones.
func (e *Extract) addInlineWay(m osm.Member) int64 {
	for i, n := range m.Nodes {
		m.Nodes[i].ID = osm.NodeID(positionOf(n.Lon, n.Lat).packed() ^ math.MinInt64)
	}
	id := m.Ref ^ math.MinInt64
	e.add(&osm.Way{ID: osm.WayID(id), Nodes: m.Nodes})
	return id
}

// A way is as the extract has it.
type way struct {
	id    int64
	tags  Tags
	nodes []int64
}

func decodeWay(r record) way {
	var last int64
	return way{r.int(), r.tags(), takeList(&r, func() int64 {
		last += r.int()
		return last
	})}
}

func (w way) closed() bool { return len(w.nodes) > 2 && w.nodes[0] == w.nodes[len(w.nodes)-1] }

// ErrNoBounds is the error of Box for an extract that does not tell where it is.
var ErrNoBounds = errors.New("it has no bounds, and no roads, buildings or land to tell them by; set --bbox")

// Box returns the bounds in the file's header. Without any, it returns those of the buildings and roads, since ferries, borders and
// coasts can run far beyond the area that was asked for; and without those, the bounds of all that is of use.
func (e *Extract) Box(ctx context.Context) (geo.Box, error) {
	if !e.header.Empty() {
		return e.header, nil
	}
	built, all := geo.NoBox, geo.NoBox
	err := e.ways.each(func(r record) error {
		w := decodeWay(r)
		isBuilt := w.tags.Has("building", "highway")
		if !isBuilt && (!built.Empty() || w.tags != nil && !w.tags.wanted(line, area)) {
			return nil
		}
		for _, id := range w.nodes {
			if v, ok := e.nodes.find(id); ok && isBuilt {
				built = built.Add(unpack(v).degrees())
			} else if ok {
				all = all.Add(unpack(v).degrees())
			}
		}
		return ctx.Err()
	})
	if built.West <= built.East {
		all = built
	}
	if err := cmp.Or(err, e.nodes.err); err != nil {
		return all, err
	} else if all.West > all.East {
		return all, ErrNoBounds
	}
	const margin = 0.001 // degrees, so that nothing stands on the very edge
	return geo.Box{West: all.West - margin, South: all.South - margin, East: all.East + margin, North: all.North + margin}, nil
}
