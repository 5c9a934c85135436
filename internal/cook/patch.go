package cook

import (
	"image"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/finetiles"
)

// A patch is what is known so far of an assets.Patch, in steps.
type patch struct {
	squares   float64 // the integral of the squared error
	quads     int64   // the area that it was taken over, in finest quads
	shortfall float64
	low, high int32
	deviation float64 // as in finetiles.Beneath
}

// patches is a rectangle of one level's patches.
type patches struct {
	image.Rectangle
	all []patch
}

// quads returns the rectangle of the finest quads.
func (f *field) quads() image.Rectangle { return image.Rect(0, 0, f.width-1, f.height-1) }

// newPatches returns the patches of a level that touch a rectangle of finest quads.
func newPatches(quads image.Rectangle, level int) patches {
	side := assets.PatchQuads << level
	r := image.Rect(quads.Min.X/side, quads.Min.Y/side, ceilDiv(quads.Max.X, side), ceilDiv(quads.Max.Y, side))
	p := patches{r, make([]patch, r.Dx()*r.Dy())}
	for i := range p.all {
		p.all[i] = patch{low: math.MaxInt32, high: math.MinInt32}
	}
	return p
}

func (p patches) at(x, z int) *patch { return &p.all[(z-p.Min.Y)*p.Dx()+x-p.Min.X] }

func (p patches) add(share patches) {
	for i, s := range share.all {
		to := p.at(share.Min.X+i%share.Dx(), share.Min.Y+i/share.Dx())
		*to = patch{to.squares + s.squares, to.quads + s.quads, max(to.shortfall, s.shortfall), min(to.low, s.low), max(to.high, s.high), max(to.deviation, s.deviation)}
	}
}

// export fills in the patches of tile x, z. One beyond the world has no error, and its neighbour's bounds.
// finer are those of the level below, if there is one.
func (p patches) export(tile *assets.QuantisedTile, info *assets.Info, x, z int, finer patches) {
	const side = assets.TilePatches
	for i := range tile.Patches {
		to, at := &tile.Patches[i], image.Pt(x*side+i%side, z*side+i/side)
		s := p.at(min(at.X, p.Max.X-1), min(at.Y, p.Max.Y-1))
		if *to = (assets.Patch{Low: info.Metres(s.low), High: info.Metres(s.high)}); !at.In(p.Rectangle) {
			continue
		}
		below := s.squares / 16 // halving a bilinear quad quarters its twist
		if finer.all != nil {
			below = 0
			for q := range 4 {
				if child := image.Pt(2*at.X+q%2, 2*at.Y+q/2); child.In(finer.Rectangle) {
					below += finer.at(child.X, child.Y).squares
				}
			}
		}
		rms := func(squares float64) float32 {
			return float32(math.Sqrt(max(squares, 0)/float64(s.quads)) * info.HeightStep)
		}
		to.Error, to.Finer, to.Shortfall = rms(s.squares), rms(below), float32(s.shortfall*info.HeightStep)
		finetiles.Widen(to, s.deviation*info.HeightStep)
	}
}

// bound gives patches the bounds of those of the next finer level.
func (p patches) bound(finer patches) {
	for i, child := range finer.all {
		to := p.at((finer.Min.X+i%finer.Dx())/2, (finer.Min.Y+i/finer.Dx())/2)
		to.low, to.high, to.deviation = min(to.low, child.low), max(to.high, child.high), max(to.deviation, child.deviation)
	}
}
