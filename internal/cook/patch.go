package cook

import (
	"image"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
)

// A patch is what is known so far of an assets.Patch, in steps.
type patch struct {
	squares   float64 // the integral of the squared error
	quads     int64   // the area that it was taken over, in finest quads
	shortfall float64
	low, high int32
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
		*to = patch{to.squares + s.squares, to.quads + s.quads, max(to.shortfall, s.shortfall), min(to.low, s.low), max(to.high, s.high)}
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
	}
}

// A gauge measures a level's triangles against the finest samples. It holds only buffers.
//
// Comparing the two at the samples would call level 0 perfect, though its triangles are not the bilinear surface.
// So the squared difference is integrated. Over a finest quad inside one triangle, the difference is bilinear, and its
// integral follows from the four corners. A quad on a diagonal has a crease as well, which adds a term.
//
// The last quad of a level may reach beyond the world. It is measured as it is drawn: squeezed to end at the edge.
// Its diagonal then cuts finest quads obliquely, and those few are integrated numerically.
type gauge struct {
	north, south []int32   // the level's samples above and below the current row
	above, below []float64 // the ground less the triangles, on the two rows of samples round the current quads
}

// measure returns the share that a rectangle of finest quads has in the patches of a level. w holds its samples.
// The bounds are left to bound.
func (g *gauge) measure(w *window, quads image.Rectangle, level int, f *field, sample sampler) patches {
	result := newPatches(quads, level)
	stride, side := 1<<level, assets.PatchQuads<<level
	west := quads.Min.X &^ (stride - 1)
	corners := ceilDiv(quads.Max.X-west, stride) + 1
	g.north, g.south = resize(g.north, corners), resize(g.south, corners)
	g.above, g.below = resize(g.above, quads.Dx()+1), resize(g.below, quads.Dx()+1)

	for z := quads.Min.Y; z < quads.Max.Y; z++ {
		top := z &^ (stride - 1)
		depth := float64(min(stride, f.height-1-top))
		if z == top || z == quads.Min.Y {
			sample(g.north, west, top, stride)
			sample(g.south, west, top+stride, stride)
		}
		upper, lower := w.row(quads.Min.X, z), w.row(quads.Min.X, z+1)
		if z == quads.Min.Y {
			g.subtract(g.below, upper, quads.Min.X, stride, f.width-1, float64(z-top)/depth)
		}
		g.above, g.below = g.below, g.above
		if z+1-top == stride && west == quads.Min.X && quads.Dx()&(stride-1) == 0 {
			g.subtractEdge(g.below, lower, stride)
		} else {
			g.subtract(g.below, lower, quads.Min.X, stride, f.width-1, float64(z+1-top)/depth)
		}
		row := result.all[(z/side-result.Min.Y)*result.Dx():]
		for n, x := 0, quads.Min.X; x < quads.Max.X; n, x = n+1, x+side {
			from, to, p := x-quads.Min.X, min(x+side, quads.Max.X)-quads.Min.X+1, &row[n]
			squares, highest := bilinearSquares(g.above[from:to], g.below[from:to], p.shortfall)
			if p.squares, p.quads, p.shortfall = p.squares+squares, p.quads+int64(to-from-1), highest; z&(side-1) == 0 {
				p.shortfall = max(highest, slices.Max(g.above[from:to]))
			}
		}
		north, south, perDepth := g.north, g.south[:len(g.north)], 1/depth
		for k, left := 0, west; k+1 < len(north); k, left = k+1, left+stride {
			p := &row[uint(left)>>level/assets.PatchQuads-uint(result.Min.X)]
			twist, width := float64(int64(north[k])-int64(north[k+1])+int64(south[k+1])-int64(south[k])), min(stride, f.width-1-left)
			if i := left + z - top - quads.Min.X; width != int(depth) {
				p.squares += g.obliqueCrease(image.Rect(left, top, left+width, top+int(depth)), twist, z, quads)
			} else if i >= 0 && i < quads.Dx() {
				p.squares += g.crease(i, twist*perDepth)
			}
		}
	}
	return result
}

// measureFinest is measure for level 0, which differs from the ground only by its creases. It finds the bounds too.
func measureFinest(w *window, quads image.Rectangle) patches {
	result := newPatches(quads, 0)
	for z := quads.Min.Y; z < quads.Max.Y; z++ {
		for x := quads.Min.X; x < quads.Max.X; x += assets.PatchQuads {
			p, n := result.at(x/assets.PatchQuads, z/assets.PatchQuads), min(assets.PatchQuads, quads.Max.X-x)
			upper, lower := w.row(x, z)[:n+1], w.row(x, z+1)[:n+1]
			low, high, rise, sum, bulge := p.low, p.high, int64(lower[0])-int64(upper[0]), 0.0, int64(0)
			for i, h := range upper {
				twist := int64(lower[i]) - int64(h) - rise
				low, high, bulge = min(low, h, lower[i]), max(high, h, lower[i]), max(bulge, -twist)
				sum, rise = sum+float64(twist)*float64(twist), rise+twist
			}
			*p = patch{p.squares + sum/90, p.quads + int64(n), max(p.shortfall, float64(bulge)/4), low, high}
		}
	}
	return result
}

// bound gives patches the bounds of those of the next finer level.
func (p patches) bound(finer patches) {
	for i, child := range finer.all {
		to := p.at((finer.Min.X+i%finer.Dx())/2, (finer.Min.Y+i/finer.Dx())/2)
		to.low, to.high = min(to.low, child.low), max(to.high, child.high)
	}
}

// subtract fills dst with a row of ground, from column x on, less the triangles at v of the way from north to south.
func (g *gauge) subtract(dst []float64, ground []int32, x, stride, lastX int, v float64) {
	perStride := 1 / float64(stride)
	for i, k := 0, 0; i < len(dst); k++ {
		if k == len(g.north)-1 { // the last sample is on a line of the level
			dst[i] = float64(ground[i]) - float64(g.north[k]) - v*float64(g.south[k]-g.north[k])
			return
		}
		nw, ne, sw, se := float64(g.north[k]), float64(g.north[k+1]), float64(g.south[k]), float64(g.south[k+1])
		left := (x + i) &^ (stride - 1)
		width, perSample := stride, perStride
		if lastX-left < stride {
			width, perSample = lastX-left, 1/float64(lastX-left)
		}
		// West of the diagonal lies one plane, and from it on the other.
		end := min(left+width-x, len(dst))
		fold := min(max(left-x+int(math.Ceil(v*float64(width))), i), end)
		slope := (se - sw) * perSample
		subtractLine(dst[i:fold], ground[i:], nw+v*(sw-nw)+float64(x+i-left)*slope, slope)
		slope = (ne - nw) * perSample
		subtractLine(dst[fold:end], ground[fold:], nw+v*(se-ne)+float64(x+fold-left)*slope, slope)
		i = end
	}
}

// subtractEdge is subtract for the south edge of whole quads, which is half of all the rows of level 1.
func (g *gauge) subtractEdge(dst []float64, ground []int32, stride int) {
	perStride, last := 1/float64(stride), len(dst)-1
	for k, i := 0, 0; i < last; k, i = k+1, i+stride {
		subtractLine(dst[i:i+stride], ground[i:], float64(g.south[k]), float64(g.south[k+1]-g.south[k])*perStride)
	}
	dst[last] = float64(ground[last]) - float64(g.south[len(g.south)-1])
}

func subtractLine(dst []float64, ground []int32, height, slope float64) {
	for i, h := range ground[:len(dst)] {
		dst[i], height = float64(h)-height, height+slope
	}
}

// bilinearSquares integrates the square of a difference over a run of finest quads, given it along their north and south edges.
// It also raises highest to the greatest along the south edge.
func bilinearSquares(above, below []float64, highest float64) (squares, raised float64) {
	below, highest = below[:len(above)], max(highest, below[0])
	s0, d0 := above[0]+below[0], below[0]-above[0]
	// Each end counts once, and each sample between them twice.
	sums, differences := s0*s0, d0*d0
	for i := 1; i < len(above); i++ {
		s1, d1 := above[i]+below[i], below[i]-above[i]
		sums, differences, s0, d0 = sums+s1*(s0+s1+s1), differences+d1*(d0+d1+d1), s1, d1
		if below[i] > highest {
			highest = below[i]
		}
	}
	return (sums-s0*s0)*(1.0/12) + (differences-d0*d0)*(1.0/36), highest
}

// crease returns what bilinearSquares has missed in finest quad i of the current row, along whose diagonal the triangles
// have the given twist.
func (g *gauge) crease(i int, twist float64) float64 {
	nw, ne, sw, se := g.above[i], g.above[i+1], g.below[i], g.below[i+1]
	return twist * (4*twist - 15*(nw+ne+sw+se) - (se - ne - sw + nw)) * (1.0 / 360)
}

// obliqueCrease returns what bilinearSquares has missed on row z of the squeezed quad q, whose corners have the given twist.
func (g *gauge) obliqueCrease(q image.Rectangle, twist float64, z int, quads image.Rectangle) (missed float64) {
	const points = 16 // each way, in a finest quad
	z -= q.Min.Y
	from, to := q.Min.X+z*q.Dx()/q.Dy(), q.Min.X+ceilDiv((z+1)*q.Dx(), q.Dy())
	for x := max(from, quads.Min.X); x < min(to, quads.Max.X); x++ {
		// The triangles are a plane plus this fold.
		fold := func(fx, fz float64) float64 {
			return twist * min((float64(x-q.Min.X)+fx)/float64(q.Dx()), (float64(z)+fz)/float64(q.Dy()))
		}
		i := x - quads.Min.X
		nw, ne, sw, se := g.above[i]+fold(0, 0), g.above[i+1]+fold(1, 0), g.below[i]+fold(0, 1), g.below[i+1]+fold(1, 1)
		for k := range points * points {
			fx, fz := (float64(k%points)+0.5)/points, (float64(k/points)+0.5)/points
			d := (nw+(ne-nw)*fx)*(1-fz) + (sw+(se-sw)*fx)*fz - fold(fx, fz)
			missed += d * d / (points * points)
		}
		counted, _ := bilinearSquares(g.above[i:i+2], g.below[i:i+2], 0)
		missed -= counted
	}
	return missed
}
