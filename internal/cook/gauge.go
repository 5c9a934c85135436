package cook

import (
	"image"
	"slices"

	"github.com/farfield/farfield/assets"
)

// A gauge measures a level's triangles against the finest samples. It holds only buffers.
//
// Comparing the two at the samples would call level 0 perfect, though its triangles are not the bilinear surface.
// So the squared difference is integrated. Over a finest quad inside one triangle, the difference is bilinear, and its
// integral follows from the four corners. A quad on a diagonal has a crease as well, which adds a term.
//
// The last quad of a level may reach beyond the world. It is measured as it is drawn: squeezed to end at the edge.
// Its diagonal then cuts finest quads obliquely, and those few are integrated numerically.
type gauge struct {
	north, south []int32 // the level's samples above and below the current row

	// The rest has an element for each finest column, so that a row is two loops which suit vector code.
	// At v of the way south, the triangles are at base + v*descent + twist*min(u, v).
	base, descent, twist, u []float64
	above, below            []float64 // the ground less the triangles, on the two rows of samples round the current quads
	squares, highest        []float64 // of that difference, since the north edge of the current patches
}

// measure returns the share that a rectangle of finest quads has in the patches of a level. w holds its samples.
// The bounds are left to bound.
func (g *gauge) measure(w *window, quads image.Rectangle, level int, f *field, sample sampler) patches {
	result := newPatches(quads, level)
	stride, side := 1<<level, assets.PatchQuads<<level
	west := quads.Min.X &^ (stride - 1)
	g.reset(ceilDiv(quads.Max.X-west, stride)+1, quads.Dx()+1)

	for z := quads.Min.Y; z < quads.Max.Y; z++ {
		top := z &^ (stride - 1)
		depth := min(stride, f.height-1-top)
		perDepth := 1 / float64(depth)
		if z == top || z == quads.Min.Y {
			sample(g.north, west, top, stride)
			sample(g.south, west, top+stride, stride)
			g.lay(quads.Min.X, stride, f.width-1)
		}
		if z == quads.Min.Y {
			g.subtract(w.row(quads.Min.X, z), float64(z-top)/float64(depth))
		}
		g.above, g.below = g.below, g.above
		g.subtract(w.row(quads.Min.X, z+1), float64(z+1-top)/float64(depth))
		g.integrate()
		// Quads are square up to the last column of them, unless the whole row is squeezed.
		squeezed := west
		if depth == stride {
			squeezed = min((f.width-1)&^(stride-1), quads.Max.X)
			g.addCreases(west+z-top-quads.Min.X, squeezed-quads.Min.X, stride, perDepth)
		}
		for left := squeezed; left < quads.Max.X; left += stride {
			if width, i := min(stride, f.width-1-left), left+z-top-quads.Min.X; width == depth {
				g.addCreases(i, min(i+1, quads.Dx()), stride, perDepth)
			} else {
				q := image.Rect(left, top, left+width, top+depth)
				result.at(left/side, z/side).squares += g.obliqueCrease(q, g.twistOf((left-west)/stride), z, quads)
			}
		}
		if (z+1)&(side-1) == 0 || z+1 == quads.Max.Y {
			g.collect(result.all[(z/side-result.Min.Y)*result.Dx():][:result.Dx()], side, z+1-max(z&^(side-1), quads.Min.Y))
		}
	}
	return result
}

func (g *gauge) reset(corners, columns int) {
	g.north, g.south = resize(g.north, corners), resize(g.south, corners)
	for _, row := range [...]*[]float64{&g.base, &g.descent, &g.twist, &g.u, &g.above, &g.below, &g.squares, &g.highest} {
		*row = resize(*row, columns)
		clear(*row)
	}
}

func (g *gauge) twistOf(k int) float64 {
	return float64(int64(g.north[k]) - int64(g.north[k+1]) + int64(g.south[k+1]) - int64(g.south[k]))
}

// lay spreads the quads between north and south over the finest columns, of which the first is x.
func (g *gauge) lay(x, stride, lastX int) {
	n := len(g.base)
	base, descent, twist, us := g.base, g.descent[:n], g.twist[:n], g.u[:n]
	for k, left := 0, x&^(stride-1); left < x+n; k, left = k+1, left+stride {
		nw := float64(g.north[k])
		down := float64(g.south[k]) - nw
		var across, twisted, perSample float64
		if k+1 < len(g.north) { // or else only the last column is left, on a line of the level
			across, twisted, perSample = float64(g.north[k+1])-nw, g.twistOf(k), 1/float64(min(stride, lastX-left))
		}
		for i := max(left-x, 0); i < min(left+stride-x, n); i++ {
			u := float64(x+i-left) * perSample
			base[i], descent[i], twist[i], us[i] = nw+u*across, down, twisted, u
		}
	}
}

// collect adds the columns' sums over some rows to a row of patches, and starts them anew.
func (g *gauge) collect(row []patch, side, rows int) {
	for n := range row {
		from, to, p := n*side, min((n+1)*side, len(g.squares)-1), &row[n]
		for _, squares := range g.squares[from:to] {
			p.squares += squares
		}
		p.quads, p.shortfall = int64((to-from)*rows), max(slices.Max(g.highest[from:to+1]), 0)
	}
	clear(g.squares)
	copy(g.highest, g.below)
}

// subtractFrom sets below, from a column on, to a row of ground less the triangles at v of the way south, and raises highest.
// Here and in bilinearSquares, conversions forbid fused multiply-adds, so that the vector code gives the same bits.
func (g *gauge) subtractFrom(column int, ground []int32, v float64) {
	for i := column; i < len(g.below); i++ {
		g.below[i] = float64(ground[i]) - (g.base[i] + float64(v*g.descent[i]) + float64(g.twist[i]*min(g.u[i], v)))
		g.highest[i] = max(g.highest[i], g.below[i])
	}
}

// integrateFrom adds the current row of finest quads to squares, from a column on.
func (g *gauge) integrateFrom(column int) {
	for i := column; i+1 < len(g.below); i++ {
		g.squares[i] += bilinearSquares(g.above[i], g.above[i+1], g.below[i], g.below[i+1])
	}
}

// bilinearSquares integrates the square of a difference over a finest quad, given it at the corners.
func bilinearSquares(nw, ne, sw, se float64) float64 {
	along := func(west, east float64) float64 { return float64(west*(west+east)) + float64(east*east) }
	return float64(along(nw+sw, ne+se)*(1.0/12)) + float64(along(sw-nw, se-ne)*(1.0/36))
}

// addCreases adds what integrate has missed in the finest quads that lie on diagonals: every stride-th from one column up to another.
func (g *gauge) addCreases(from, to, stride int, perDepth float64) {
	if from < 0 {
		from += stride
	}
	n := len(g.below)
	above, below, twists, squares := g.above[:n], g.below, g.twist[:n], g.squares[:n]
	for i := from; i < to; i += stride {
		nw, ne, sw, se, twist := above[i], above[i+1], below[i], below[i+1], twists[i]*perDepth
		squares[i] += twist * (4*twist - 16*(nw+se) - 14*(ne+sw)) * (1.0 / 360)
	}
}

// obliqueCrease returns what integrate has missed on row z of the squeezed quad q, whose corners have the given twist.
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
		missed -= bilinearSquares(g.above[i], g.above[i+1], g.below[i], g.below[i+1])
	}
	return missed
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
			*p = patch{p.squares + sum/90, p.quads + int64(n), max(p.shortfall, float64(bulge)/4), low, high, 0}
		}
	}
	return result
}
