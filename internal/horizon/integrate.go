package horizon

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/streamer"
)

const (
	// pool is the name of the clipmaps' memory in the device's account.
	pool = "horizon"

	// tilePriority is that of the terrain which is prefetched outside the view.
	tilePriority = 0.03

	tileTexels = assets.TileQuads * assets.TileQuads
)

// heights is the clipmap of heights, and the streamer's client for its tiles. A tile has one place in its layer, which wraps round,
// so there is nothing to select or to evict but what the camera's motion says.
type heights struct {
	*layout
	ctx     *feature.Context
	kind    streamer.Kind
	image   *gpu.Image
	windows [maxLayers]window
	changes uint64 // how often a tile has come or gone
}

// A window is the state of one layer.
type window struct {
	wanted   span
	complete bool // all of those tiles are resident
	slots    [maxTiles][maxTiles]slot
}

type slot struct {
	id                 uint64
	assigned, resident bool
}

func (h *heights) open(b *feature.Builder, l *layout) {
	h.layout, h.ctx, h.kind = l, b.Context, b.Streamer.Register("horizon", h)
	side := l.tiles * assets.TileQuads
	h.image = b.Image(gpu.ImageDesc{Name: "horizon heights", Pool: pool, Format: gpu.R16, Width: side, Height: side, Layers: l.layers, Clear: true})
}

func (h *heights) address(layer, x, z int) assets.Address {
	return assets.Address{Table: assets.Tiles, Level: h.firstLayer + layer, X: x, Z: z}
}

func (h *heights) slotOf(a assets.Address) *slot {
	return &h.windows[a.Level-h.firstLayer].slots[a.Z%h.tiles][a.X%h.tiles]
}

// source returns the tile of the file that has a tile's heights. A layer takes 64 of a tile's 65 columns and rows, so the world's
// last column or row may need a tile that the file lacks.
func (h *heights) source(a assets.Address) assets.Address {
	columns, rows := h.ctx.World.Grid(assets.Tiles, a.Level)
	a.X, a.Z = min(a.X, columns-1), min(a.Z, rows-1)
	return a
}

// request moves the windows to a point, and asks for up to so many of the tiles that they lack, the coarsest first. It reports whether
// they lack none.
func (h *heights) request(at [2]float64, limit int) (complete bool) {
	requests := 0
	for layer := h.layers - 1; layer >= 0; layer-- {
		w, wanted := &h.windows[layer], h.wantedSpan(layer, at)
		if w.complete && w.wanted == wanted {
			continue
		}
		w.wanted, w.complete = wanted, true
		for z := wanted.from[1]; z <= wanted.to[1]; z++ {
			for x := wanted.from[0]; x <= wanted.to[0]; x++ {
				a := h.address(layer, x, z)
				if h.has(a) {
					continue
				}
				w.complete = false
				if requests < limit {
					requests++
					h.want(a)
				}
			}
		}
	}
	return requests == 0
}

// Tiles returns those that a camera at x, z reads at high quality. At low it reads about half as many.
func Tiles(w *assets.World, x, z float64) (tiles []assets.Address) {
	h := heights{layout: new(layoutOf(w, true)), ctx: &feature.Context{World: w}}
	for layer := range h.layers {
		s := h.wantedSpan(layer, [2]float64{x, z})
		for z := s.from[1]; z <= s.to[1]; z++ {
			for x := s.from[0]; x <= s.to[0]; x++ {
				tiles = append(tiles, h.source(h.address(layer, x, z)))
			}
		}
	}
	return tiles
}

func (h *heights) want(a assets.Address) {
	s, id := h.slotOf(a), block.ID(a)
	if s.assigned && s.id != id {
		h.ctx.Streamer.Forget(streamer.Key{Kind: h.kind, ID: s.id})
	}
	*s = slot{id: id, assigned: true}
	if entry, ok := h.ctx.Index.Locate(h.source(a), tilePriority); ok {
		h.ctx.Streamer.Want(h.kind, block.TileItem(id, entry.Block), tilePriority)
	}
}

func (h *heights) has(a assets.Address) bool {
	s := h.slotOf(a)
	return s.resident && s.id == block.ID(a)
}

// covers reports whether a layer has its heights within some metres of a point near the one last requested.
func (h *heights) covers(layer int, at, metres [2]float64) bool {
	if h.windows[layer].complete {
		return true
	}
	s := h.spanOf(layer, at, metres)
	for z := s.from[1]; z <= s.to[1]; z++ {
		for x := s.from[0]; x <= s.to[0]; x++ {
			if !h.has(h.address(layer, x, z)) {
				return false
			}
		}
	}
	return true
}

// relief returns the metres from the world's lowest ground to its highest, or a little if it is level.
func relief(w *assets.World) float64 { return max(w.Heights[1]-w.Heights[0], 1e-3) }

// Decode implements streamer.Client. It leaves the heights at the front of out, as shares of the world's relief.
func (h *heights) Decode(it streamer.Item, stored, out []byte) error {
	w := h.ctx.World
	if err := block.DecodeTile(w, it, stored, out, false); err != nil {
		return err
	}
	a := block.Address(it.ID)
	from := h.source(a)
	tile, low, scale := block.Tile(out), float32(w.Heights[0]), float32(0xffff/relief(w))
	var texels [tileTexels]uint16
	for z := range assets.TileQuads {
		row := tile.Heights[(min(z+(a.Z-from.Z)*assets.TileQuads, assets.TileQuads)+1)*assets.TileSamples+1:]
		for x := range assets.TileQuads {
			metres := row[min(x+(a.X-from.X)*assets.TileQuads, assets.TileQuads)]
			texels[z*assets.TileQuads+x] = uint16(min(max((metres-low)*scale+0.5, 0), 0xffff))
		}
	}
	copy(out, block.Bytes(texels[:]))
	return nil
}

// Integrate implements streamer.Client.
func (h *heights) Integrate(it streamer.Item, data []byte, _ int) streamer.Step {
	const side = assets.TileQuads
	a := block.Address(it.ID)
	place := gpu.Rect{Layer: a.Level - h.firstLayer, X: a.X % h.tiles * side, Y: a.Z % h.tiles * side, Width: side, Height: side}
	return feature.Inlined(h.ctx.Uploads.InlineRect(h.image, place, data[:2*tileTexels]))
}

// Activate implements streamer.Client.
func (h *heights) Activate(id uint64) { h.setResident(id, true) }

// Release implements streamer.Client.
func (h *heights) Release(id uint64) streamer.Step {
	h.setResident(id, false)
	return block.Done()
}

func (h *heights) setResident(id uint64, resident bool) {
	a := block.Address(id)
	if s := h.slotOf(a); s.id == id {
		s.resident, h.windows[a.Level-h.firstLayer].complete = resident, false
		h.changes++
	}
}

// Compare implements block.Reloader.
func (h *heights) Compare(changes *block.Changes, id uint64) (streamer.Item, streamer.Change) {
	b, change := changes.Block(h.source(block.Address(id)))
	if change == streamer.Unchanged && changes.Before.Heights != changes.After.Heights { // of which the texels are shares
		change = streamer.Changed
	}
	return block.TileItem(id, b), change
}

// Describe implements streamer.Client.
func (h *heights) Describe(id uint64) string { return h.source(block.Address(id)).String() }
