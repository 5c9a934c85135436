package visibility

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/horizon"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/internal/proxies"
	"github.com/farfield/farfield/internal/proxies/hlod"
	"github.com/farfield/farfield/internal/pvs"
	"github.com/farfield/farfield/internal/terrain"
	"github.com/farfield/farfield/lod"
)

// A blockLister lists the tiles, cells and proxies that the engine will ask for. It keeps its first error in err.
type blockLister struct {
	models []assets.Model // all of them
	world  *assets.World
	o      *Options
	err    error

	splits  []float32
	reaches assets.Reaches
	terrain lod.Terrain
	bounds  map[pvs.Key]*lod.Tile
	entries map[assets.Address]assets.Entry
	wanted  map[pvs.Key]bool
}

// maxEntries bounds the caches of index entries and of tiles' bounds.
const maxEntries = 1 << 15

// target returns a view at the target resolution, which is the one that the zones must be valid for.
func target(o *Options, at mgl64.Vec3) *feature.View {
	return &feature.View{View: lod.NewView(at, 0, 0, o.FOV, o.Size.W, o.Size.H), LoadRadius: farfield.DefaultSettings().LoadRadius, Proxies: true}
}

// cellReach is the distance within which such a view shows a cell's objects instead of its proxy.
func cellReach(o *Options) float64 {
	return float64(target(o, mgl64.Vec3{}).CellDistance())
}

func newBlockLister(w *assets.World, o *Options) blockLister {
	l := blockLister{
		world: w, o: o, reaches: w.Reaches(), splits: make([]float32, max(w.Levels(assets.Proxies), 1)),
		bounds: map[pvs.Key]*lod.Tile{}, entries: map[assets.Address]assets.Entry{},
	}
	proxies.SplitDistances(l.splits, target(o, mgl64.Vec3{}), w.CellSize)
	l.terrain = lod.Terrain{Samples: w.Samples, Spacing: w.Spacing, Levels: w.Levels(assets.Tiles), FineLevels: w.FineLevels}
	return l
}

func (l *blockLister) height(x, z float64) float64 {
	h, err := l.world.Height(x, z)
	l.err = cmp.Or(l.err, err)
	return h
}

func (l *blockLister) entry(a assets.Address) assets.Entry {
	entry, err := cached(l.entries, maxEntries, a, func() (assets.Entry, error) { return l.world.Lookup(a) })
	l.err = cmp.Or(l.err, err)
	return entry
}

func (l *blockLister) cost(key pvs.Key) pvs.Cost {
	a := key.Address()
	var b assets.Block
	if a.Table != assets.Meshes {
		b = l.entry(a).Block
	}
	c := pvs.Cost{VRAM: int64(b.Size), Disk: int64(b.Stored)}
	switch a.Table {
	case assets.Tiles:
		c.VRAM = 4 * assets.TileSamples * assets.TileSamples
		if a.Level < 0 {
			c.VRAM = int64(assets.FineTileGPUBytes)
		}
	case assets.Meshes:
		c = pvs.Cost{Disk: int64(l.models[a.X].BlockOf(a).Stored)}
		if a.Level != assets.CollisionLevel {
			c.VRAM = models.PageBytes(&l.models[a.X].Pages[a.Z])
		}
	case assets.Pages:
		c.VRAM = 0 // the page cache has a budget of its own, which the mip bias keeps it within
	}
	return c
}

// tiles returns the tiles that a camera at a point requests, whichever way it looks.
func (l *blockLister) tiles(at mgl64.Vec3) []pvs.Key {
	const slack = 0.9 // a smaller error covers the positions between the points
	if len(l.bounds) > maxEntries {
		clear(l.bounds)
	}
	l.terrain.Tiles, l.wanted = l, map[pvs.Key]bool{}
	for quarter := range 4 {
		l.terrain.Prefetch(&target(l.o, at).View, slack*float32(farfield.DefaultSettings().Error), quarter)
	}
	for _, a := range horizon.Tiles(l.world, at[0], at[2]) {
		l.wanted[pvs.KeyOf(a)] = true
	}
	return slices.Sorted(maps.Keys(l.wanted))
}

// Tile implements lod.Tiles.
func (l *blockLister) Tile(level, x, z int, _ float32) *lod.Tile {
	a := assets.Address{Table: assets.Tiles, Level: level, X: x, Z: z}
	if level < 0 && l.entry(a).Size == 0 {
		return lod.NoTile
	}
	key := pvs.KeyOf(a)
	l.wanted[key] = true
	if l.bounds[key] == nil && l.err == nil {
		tile, err := l.world.ReadTile(a)
		if err != nil {
			l.err = err
			return nil
		}
		l.bounds[key] = new(lod.Tile)
		terrain.CopyBounds(l.bounds[key], tile)
	}
	return l.bounds[key]
}

// gap returns how far a square of the grid of cells is from a point, seen from above.
func (l *blockLister) gap(a assets.Address, x, z float64) float64 {
	side := math.Ldexp(l.world.CellSize, a.Level)
	along := func(at float64, i int) float64 { return max(float64(i)*side-at, at-float64(i+1)*side, 0) }
	return math.Hypot(along(x, a.X), along(z, a.Z))
}

// cellsAndProxies visits the cells and proxies that a camera requests anywhere within a radius of x, z.
func (l *blockLister) cellsAndProxies(x, z, radius float64, visit func(assets.Address)) {
	var descend func(a assets.Address, shown bool)
	descend = func(a assets.Address, shown bool) {
		if columns, rows := l.world.Grid(a.Table, a.Level); a.X >= columns || a.Z >= rows {
			return
		}
		if shown && l.entry(a).Size > 0 {
			visit(a)
		}
		reach, err := l.world.ReadReach(a.Level, a.X, a.Z)
		l.err = cmp.Or(l.err, err)
		gap := l.gap(a, x, z) - radius - float64(max(reach, l.reaches.Of(a.Level, a.X, a.Z)))
		loaded, split := gap < farfield.DefaultSettings().LoadRadius, shown && gap < float64(l.splits[a.Level])*hlod.PreloadAt
		if cell := (assets.Address{Table: assets.Cells, X: a.X, Z: a.Z}); a.Level == 0 && loaded && l.entry(cell).Size > 0 {
			visit(cell)
		}
		for q := 0; q < 4 && a.Level > 0 && (loaded || split); q++ {
			descend(assets.Address{Table: a.Table, Level: a.Level - 1, X: 2*a.X + q&1, Z: 2*a.Z + q>>1}, split)
		}
	}
	if len(l.world.Models) > 0 {
		descend(assets.Address{Table: assets.Proxies, Level: len(l.splits) - 1}, true)
	}
}
