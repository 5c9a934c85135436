package terrain

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/streamer/residency"
)

const (
	// prefetchSlack is how much coarser the terrain outside the view may be: less than one level.
	prefetchSlack = 1.6
	// nearLookAhead is in seconds. Prefetching alternates between it and feature.LookAhead.
	nearLookAhead = 0.6

	// The priority of a tile, for each multiple of the allowed error that it cures.
	viewWeight, prefetchWeight = 0.25, 0.03
)

// A Snapshot is what selection knows of the cache.
type Snapshot struct {
	index      block.IndexSnapshot
	tiles      *residency.Snapshot[feature.Buffered[lod.Tile]]
	errorScale float32
}

// Snapshot returns what is resident now.
func (c *Cache) Snapshot(index block.IndexSnapshot) Snapshot {
	return Snapshot{index, c.Cache.Snapshot(), c.ErrorScale()}
}

// Draws are the patches of one frame.
type Draws struct {
	lod.Cut
	morph      bool
	errorScale float32
	skirts     uint8 // a bit for each of the world's edges that may be seen from outside: west, east, north and south
}

// A Selector chooses patches.
type Selector struct {
	inView, around lod.Terrain
	tiles          tileFinder
	ahead          lod.View
	world          *assets.World
	all            block.Walk
	turn           int // of the round of prefetching
}

// NewSelector returns a selector for a world.
func NewSelector(w *assets.World) *Selector {
	s := &Selector{world: w}
	s.inView = lod.Terrain{Samples: w.Samples, Spacing: w.Spacing, Levels: w.Levels(assets.Tiles), FineLevels: w.FineLevels, Tiles: &s.tiles}
	s.around = s.inView
	return s
}

// Select chooses the best patches that the resident tiles allow, and requests the tiles that it would have liked.
func (s *Selector) Select(snapshot *Snapshot, v *feature.View, out *Draws, requests *residency.Requests) {
	maxError := v.MaxErrorPixels * snapshot.errorScale
	s.tiles = tileFinder{snapshot, requests, viewWeight}
	s.inView.SmallPatches = v.SmallPatches
	cut := s.inView.Select(&v.View, maxError)
	patches := out.Patches[:0]
	*out = Draws{*cut, v.Morph, snapshot.errorScale, skirtsFor(v, s.world)}
	patches = append(patches, cut.Patches...) // the cut's own are overwritten by the next selection
	out.Patches = patches
	// A whole round must end before its requests expire, however seldom selection runs.
	for range min((v.Frames+1)/2, 2) {
		s.prefetchNextQuarter(v, maxError)
	}
	if s.tiles.weight = block.WalkPriority; v.LoadAll {
		s.all.Step(s.world, assets.Tiles, func(a assets.Address) bool {
			return s.tiles.Tile(a.Level, a.X, a.Z, 1) != nil || snapshot.tiles.Unavailable(block.ID(a))
		})
	} else {
		s.all = block.Walk{}
	}
}

// Hides reports whether the terrain of the last selection hides all of a box that lies outside the world.
func (s *Selector) Hides(b lod.Box) bool { return s.inView.Hides(b) }

// prefetchNextQuarter requests what the camera would want if it turned round, or moved on for a short or a long time. Each call
// covers a quarter of the compass for one of the two times.
func (s *Selector) prefetchNextQuarter(v *feature.View, maxError float32) {
	s.turn = (s.turn + 1) % feature.WindowFrames
	seconds := nearLookAhead
	if s.turn >= feature.WindowFrames/2 {
		seconds = feature.LookAhead
	}
	s.ahead = v.View
	s.ahead.Position = v.Position.Add(v.PrefetchVelocity.Mul(seconds))
	s.tiles.weight = prefetchWeight
	s.around.Prefetch(&s.ahead, maxError*prefetchSlack, s.turn%4)
}

// tileFinder implements lod.Tiles.
type tileFinder struct {
	*Snapshot
	requests *residency.Requests
	weight   float32
}

func (f *tileFinder) Tile(level, x, z int, overshoot float32) *lod.Tile {
	a := assets.Address{Table: assets.Tiles, Level: level, X: x, Z: z}
	id := block.ID(a)
	if tile := f.tiles.Use(f.requests, id); tile != nil {
		return &tile.Value
	}
	if priority := f.weight * min(overshoot, 16); priority > 0 {
		switch entry, ok := f.index.Locate(f.requests, a, priority); {
		case ok && level < 0 && entry.Size == 0:
			return lod.NoTile
		case ok:
			f.tiles.Want(f.requests, block.TileItem(id, entry.Block), priority)
		}
	}
	return nil
}
