package cook

import (
	"image"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
)

// A plot is the ground under the texels of one page of level 0. What the format keeps of it, beside colour and normals,
// is worked out here.
type plot struct {
	source.Surface
	image.Rectangle
	texel [2]float32 // metres
	water float32    // its level; without any, below all ground
}

func newPlot(info *assets.Info, r image.Rectangle, ground source.Surface) plot {
	size := info.Size()
	p := plot{ground, r, [2]float32{float32(size[0] / float64(info.Texels[0])), float32(size[1] / float64(info.Texels[1]))}, -math.MaxFloat32}
	if info.Water != nil {
		p.water = float32(*info.Water)
	}
	return p
}

// height returns the ground at a point, in texels from the plot's corner: the plane through the nearest texel.
func (p *plot) height(x, z float32) float32 {
	x, z = min(x, float32(p.Dx())), min(z, float32(p.Dy()))
	column, row := min(int(x), p.Dx()-1), min(int(z), p.Dy()-1)
	n := &p.Normal[row*p.Dx()+column]
	return p.Height[row*p.Dx()+column] - ((x-float32(column)-0.5)*p.texel[0]*n[0]+(z-float32(row)-0.5)*p.texel[1]*n[2])/n[1]
}

// measure gives a page its relief and the heights of its quarters.
func (p *plot) measure(page *canvas) {
	for i := range page.relief {
		page.relief[i] = p.height(float32(i%pageNodes*nodeTexels), float32(i/pageNodes*nodeTexels))
	}
	const half = pageTexels / 2
	for q := range page.spans {
		left, top := min(q%2*half, p.Dx()-1), min(q/2*half, p.Dy()-1)
		low, high := float32(math.MaxFloat32), p.water
		for z := top; z < min(top+half, p.Dy()); z++ {
			for _, h := range p.Height[z*p.Dx():][left:min(left+half, p.Dx())] {
				if h < low { // min and max must mind NaN, and are slower
					low = h
				}
				if h > high {
					high = h
				}
			}
		}
		page.spans[q] = [2]float32{max(low, p.water), high}
	}
}

// vote gives each texel of a page's mask the commonest material of the four texels under it.
func (p *plot) vote(page *canvas) {
	width := p.Dx()
	for z := range pageTilts {
		upper, lower := p.Material[min(2*z, p.Dy()-1)*width:][:width], p.Material[min(2*z+1, p.Dy()-1)*width:][:width]
		for x := range pageTilts {
			west, east := min(2*x, width-1), min(2*x+1, width-1)
			winner, b, c, d := upper[west], upper[east], lower[west], lower[east]
			if winner != b && winner != c && winner != d {
				if winner = c; b == d {
					winner = b
				}
			}
			page.mask[z*pageTilts+x] = byte(winner)
		}
	}
}

// facet sums up a quarter of a page.
func (c *canvas) facet(quarter int) assets.Facet {
	const half = pageTilts / 2
	var x, y, z float64
	for row := range half {
		for _, n := range c.normal[(quarter/2*half+row)*pageTilts+quarter%2*half:][:half] {
			x, y, z = x+float64(n[0]), y+float64(n[1]), z+float64(n[2])
		}
	}
	length := math.Sqrt(x*x + y*y + z*z)
	mean := length / (half * half)
	return assets.Facet{
		Low: c.spans[quarter][0], High: c.spans[quarter][1],
		Tilt: [2]float32{float32(x / length), float32(z / length)}, Spread: float32(math.Sqrt(max(1-mean*mean, 0))),
	}
}
