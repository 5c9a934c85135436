package inspect

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/geo"
	"github.com/farfield/farfield/internal/units"
)

// A Summary describes a world. Scripts rely on its JSON names.
type Summary struct {
	Format    int                   `json:"format"`
	Samples   [2]int                `json:"samples"`
	Spacing   [2]float64            `json:"spacing_m"`
	Size      [2]float64            `json:"size_m"`
	Heights   [2]float64            `json:"height_m"`
	Voids     int64                 `json:"voids"`
	FineTiles int64                 `json:"fine_tiles"` // round roads and pads; the figures above are those of the heightmap
	Cells     int64                 `json:"cells"`      // that hold objects
	Objects   int64                 `json:"objects"`
	Buildings int64                 `json:"buildings"` // from map data; an object holds many
	Textures  int                   `json:"textures"`
	Proxies   int64                 `json:"proxies"` // that show something, on all levels
	Impostors int                   `json:"impostors"`
	Batches   int                   `json:"clusters"`
	Zones     int                   `json:"zones"` // that `cook visibility` has baked
	Bytes     Bytes                 `json:"bytes"`
	Places    map[string][2]float64 `json:"places"`
	Credits   []string              `json:"credits"`
	BBox      []float64             `json:"bbox,omitempty"` // west, south, east and north, if the world knows where it is
	Models    []Model               `json:"models"`

	info *assets.Info
}

// Bytes are a world's sizes.
type Bytes struct {
	File    int64 `json:"file"`
	GPU     int64 `json:"gpu"`     // everything, unpacked
	Terrain int64 `json:"terrain"` // the height tiles of all levels, as stored
	Proxies int64 `json:"proxies"` // likewise
}

// Summarise reads a world's index and its list of models, and none of its other blocks.
func Summarise(w *assets.World) (*Summary, error) {
	models, err := w.ReadModels()
	if err != nil {
		return nil, err
	}
	s := &Summary{
		Format: w.Format(), Samples: w.Samples, Spacing: w.Spacing, Size: w.Size(), Heights: w.Heights, Voids: w.Voids,
		FineTiles: w.FineTiles, Zones: w.Zones.Count, Objects: w.Objects, Buildings: w.Buildings, Textures: len(w.Textures), Bytes: Bytes{File: w.FileBytes(), GPU: w.GPUBytes()},
		Places: w.Places, Models: sourceModels(models), Impostors: w.ImpostorCount, info: &w.Info,
	}
	s.Credits = append([]string{}, w.Map.Credits...)
	if w.Location != nil {
		west, south, east, north := w.Extent()
		s.BBox = []float64{west, south, east, north}
	}
	for _, m := range models {
		if m.IsBatch {
			s.Batches++
		}
	}
	for _, table := range []assets.Table{assets.Tiles, assets.Cells, assets.Proxies} {
		for page := range indexPages(w, table) {
			for a := range addressesOn(w, page) {
				e, err := w.Lookup(a)
				switch {
				case err != nil:
					return nil, err
				case table == assets.Tiles:
					s.Bytes.Terrain += int64(e.Stored)
				case table == assets.Proxies && e.Size > 0:
					s.Proxies++
					s.Bytes.Proxies += int64(e.Stored)
				case e.Size > 0:
					s.Cells++
				}
			}
		}
	}
	return s, nil
}

// String returns the summary as lines for people.
func (s *Summary) String() string {
	var b strings.Builder
	line := func(label, format string, args ...any) {
		fmt.Fprintf(&b, "%-9s%s\n", label, fmt.Sprintf(format, args...))
	}
	in := s.info
	nx, nz := in.Grid(assets.Cells, 0)
	line("format", "%d", s.Format)
	line("size", "%.7g x %.7g m", s.Size[0], s.Size[1])
	if s.BBox != nil {
		line("location", "%v (west, south, east, north)", geo.NewBox(in.Extent()))
	}
	for _, credit := range s.Credits {
		line("credit", "%s", cli.Printable(credit))
	}
	line("heights", "%d x %d samples, %.6g x %.6g m apart, from %.7g to %.7g m; %d voids filled",
		s.Samples[0], s.Samples[1], s.Spacing[0], s.Spacing[1], s.Heights[0], s.Heights[1], s.Voids)
	if s.FineTiles > 0 {
		line("", "%d finer tiles round roads and pads, down to %.3g x %.3g m",
			s.FineTiles, in.FineSpacing()[0], in.FineSpacing()[1])
	}
	if in.Water != nil {
		line("water", "at %g m", *in.Water)
	}
	if in.Curved {
		line("shape", "drawn with the earth's curve")
	}
	line("colour", "%d x %d texels of %.4g x %.4g m",
		in.Texels[0], in.Texels[1], s.Size[0]/float64(in.Texels[0]), s.Size[1]/float64(in.Texels[1]))
	line("cells", "%d x %d of %g m; %d hold objects", nx, nz, in.CellSize, s.Cells)
	line("objects", "%d, of %d models with %d textures; %d batches", s.Objects, len(s.Models), s.Textures, s.Batches)
	if s.Buildings > 0 {
		line("", "%d buildings from map data", s.Buildings)
	}
	line("far", "%d proxies on %d levels, in %v; %d impostors", s.Proxies, in.Levels(assets.Proxies), units.Size(s.Bytes.Proxies), s.Impostors)
	if z := in.Zones; z.Count > 0 {
		line("zones", "%d, of radius %g m", z.Count, z.Radius)
	}
	line("bytes", "%v in the file, of which %v are heights; %v in GPU form",
		units.Size(s.Bytes.File), units.Size(s.Bytes.Terrain), units.Size(s.Bytes.GPU))
	for _, name := range slices.Sorted(maps.Keys(s.Places)) {
		line("place", "%s at %.1f,%.1f", cli.Printable(name), s.Places[name][0], s.Places[name][1])
	}
	return b.String()
}

// indexPages visits the pages of a table's index.
func indexPages(w *assets.World, t assets.Table) iter.Seq[assets.Address] {
	return func(yield func(assets.Address) bool) {
		for _, page := range w.FinePages() {
			if t == assets.Tiles && !yield(page) {
				return
			}
		}
		for level := range w.Levels(t) {
			nx, nz := w.Grid(t, level)
			for z := 0; z*assets.IndexSide < nz; z++ {
				for x := 0; x*assets.IndexSide < nx; x++ {
					if !yield(assets.Address{Table: t, Level: level, X: x, Z: z}) {
						return
					}
				}
			}
		}
	}
}

// addressesOn visits the blocks of the world that an index page covers, with their places on it.
func addressesOn(w *assets.World, page assets.Address) iter.Seq2[assets.Address, int] {
	return func(yield func(assets.Address, int) bool) {
		nx, nz := w.Grid(page.Table, page.Level)
		for slot := range assets.IndexSide * assets.IndexSide {
			a := page
			a.X, a.Z = page.X*assets.IndexSide+slot%assets.IndexSide, page.Z*assets.IndexSide+slot/assets.IndexSide
			if a.X < nx && a.Z < nz && !yield(a, slot) {
				return
			}
		}
	}
}
