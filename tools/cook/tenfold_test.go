package main

import (
	"bufio"
	"encoding/xml"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/paulmach/osm"
	"github.com/paulmach/osm/osmpbf"
)

var (
	extract = flag.String("extract", "", "the .osm.pbf file that BenchmarkTenfoldExtract tiles")
	heights = flag.String("heights", "", "the heights for BenchmarkTenfoldExtract, which must cover all the tiles")
)

// BenchmarkTenfoldExtract cooks an extract, and then one of five by two copies of it, in processes of their own and without stored steps.
func BenchmarkTenfoldExtract(b *testing.B) {
	if *extract == "" || *heights == "" {
		b.Skip("it needs -extract and -heights")
	}
	dir := b.TempDir()
	program, tiled := filepath.Join(dir, "cook"), filepath.Join(dir, "tiled.osm")
	if out, err := exec.CommandContext(b.Context(), "go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	b.Setenv("FARFIELD_CACHE_SIZE", "0")
	cook := func(across, up int) (seconds, mebibytes float64) {
		writeTiled(b, tiled, across, up)
		said, err := exec.CommandContext(b.Context(), program, "build", *heights, "--osm", tiled, "-o", filepath.Join(dir, "tiled.ffw")).CombinedOutput()
		match := regexp.MustCompile(`Cooked .* with ([\d.]+) s of processor time and ([\d.]+)MiB of memory`).FindSubmatch(said)
		if err != nil || match == nil {
			b.Fatalf("%v\n%s", err, said)
		}
		b.Logf("%s", match[0])
		return must(strconv.ParseFloat(string(match[1]), 64)), must(strconv.ParseFloat(string(match[2]), 64))
	}
	for b.Loop() {
		seconds, memory := cook(1, 1)
		moreSeconds, moreMemory := cook(5, 2)
		b.ReportMetric(moreSeconds/seconds, "x-time")
		b.ReportMetric(moreMemory/memory, "x-memory")
	}
}

// writeTiled writes copies of the extract side by side as XML, each with ids of its own. The original is in the middle of the southern row.
func writeTiled(b *testing.B, path string, across, up int) {
	b.Helper()
	in := must(os.Open(*extract))
	defer in.Close()
	scanner := osmpbf.New(b.Context(), in, 1)
	defer scanner.Close()
	box := must(scanner.Header()).Bounds
	if box == nil {
		b.Fatalf("%s has no bounds in its header", *extract)
	}
	width, height := box.MaxLon-box.MinLon, box.MaxLat-box.MinLat
	west := box.MinLon - width*float64(across/2)

	file := must(os.Create(path))
	defer file.Close()
	out := bufio.NewWriter(file)
	encoder, root := xml.NewEncoder(out), xml.StartElement{Name: xml.Name{Local: "osm"}}
	must(0, encoder.EncodeToken(root))
	all := osm.Bounds{MinLon: west, MinLat: box.MinLat, MaxLon: west + width*float64(across), MaxLat: box.MinLat + height*float64(up)}
	must(0, encoder.EncodeElement(all, xml.StartElement{Name: xml.Name{Local: "bounds"}}))
	for scanner.Scan() {
		for tile := range across * up {
			const idsPerTile = 1e11
			east, north := width*float64(tile%across-across/2), height*float64(tile/across)
			must(0, encoder.Encode(shifted(scanner.Object(), int64(tile)*idsPerTile, east, north)))
		}
	}
	must(0, scanner.Err())
	must(0, encoder.EncodeToken(root.End()))
	must(0, encoder.Close())
	must(0, out.Flush())
}

// shifted returns a copy of an element whose ids are all higher by ids, and which lies some degrees further east and north.
func shifted(element osm.Object, ids int64, east, north float64) osm.Object {
	switch e := element.(type) {
	case *osm.Node:
		return &osm.Node{ID: e.ID + osm.NodeID(ids), Lon: e.Lon + east, Lat: e.Lat + north, Visible: true, Tags: e.Tags}
	case *osm.Way:
		nodes := slices.Clone(e.Nodes)
		for i := range nodes {
			nodes[i].ID += osm.NodeID(ids)
		}
		return &osm.Way{ID: e.ID + osm.WayID(ids), Nodes: nodes, Visible: true, Tags: e.Tags}
	case *osm.Relation:
		members := slices.Clone(e.Members)
		for i := range members {
			members[i].Ref += ids
		}
		return &osm.Relation{ID: e.ID + osm.RelationID(ids), Members: members, Visible: true, Tags: e.Tags}
	}
	return element
}
