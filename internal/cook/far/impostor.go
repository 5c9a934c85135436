package far

import (
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
)

const (
	viewSide = assets.ImpostorWidth / assets.ImpostorViews
	// supersampling is how many points are drawn along each side of a texel.
	supersampling = 4
)

// card measures the mesh.
func (s *texturedMesh) card() assets.Card {
	var radius float64
	low, high := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for _, part := range s.parts {
		for _, i := range part.Indices {
			p := part.Vertices[i].Position
			radius, low, high = max(radius, math.Hypot(float64(p[0]), float64(p[2]))), min(low, p[1]), max(high, p[1])
		}
	}
	const least = 1e-3 // metres, for a model that is flat
	return assets.Card{Radius: max(float32(radius), least), HalfHeight: max(high/2-low/2, least), Middle: high/2 + low/2}
}

// bake draws the mesh's impostor sheet.
func (s *texturedMesh) bake(card assets.Card) *[assets.ImpostorBytes]byte {
	sheet := new([assets.ImpostorBytes]byte)
	for view := range assets.ImpostorViews {
		elevation := 90 * float64(view) / (assets.ImpostorViews - 1)
		sin, cos := math.Sincos(elevation * math.Pi / 180)
		c := newCamera(vec{0, card.Middle, 0}, elevation, 0, [2]float32{card.Radius, card.Radius*float32(sin) + card.HalfHeight*float32(cos)})
		side := viewSide * supersampling
		pixels := s.draw(c, side)
		for ; side > viewSide; side /= 2 {
			pixels = halve(pixels, side)
		}
		for mip := sheet[:]; len(mip) > 0; side /= 2 {
			width := side * assets.ImpostorViews
			alpha := keepCoverage(pixels, side)
			for i, p := range dilate(pixels, side) {
				at, colour := 4*(i/side*width+view*side+i%side), toSRGB(p.colour)
				copy(mip[at:], []byte{colour[0], colour[1], colour[2], alpha[i]})
				along := func(axis vec) byte { return toByte(p.normal.Dot(axis)/2 + 0.5) }
				copy(mip[at+4*side*width:], []byte{along(c.right), along(c.up), along(c.towards), toByte(p.ambient)})
			}
			pixels, mip = halve(pixels, side), mip[2*4*side*width:]
		}
	}
	return sheet
}

// halve returns the next mip. The weight of a texel is the share of it that is covered.
func halve(pixels []sample, side int) []sample {
	half := make([]sample, side*side/4)
	for i, p := range pixels {
		half[i/side/2*(side/2)+i%side/2].add(&p, 0.25)
	}
	return half
}

// dilate returns the mean of each texel, and gives each hole that of the smallest square around it that is not empty.
// Filtering would otherwise mix black into every edge.
func dilate(pixels []sample, side int) []sample {
	means := make([]sample, len(pixels))
	var coarse []sample
	if side > 1 {
		coarse = dilate(halve(pixels, side), side/2)
	}
	for i, p := range pixels {
		if p.weight == 0 && side > 1 {
			x, y := i%side, i/side
			for row := max(y-1, 0); row < min(y+2, side); row++ {
				for _, neighbour := range pixels[row*side+max(x-1, 0) : row*side+min(x+2, side)] {
					p.add(&neighbour, 1)
				}
			}
			if p.weight == 0 {
				p = coarse[y/2*(side/2)+x/2]
			}
		}
		means[i] = p.mean()
	}
	return means
}

// keepCoverage returns alphas that, filtered and then cut at one half, cover as much as the mesh does
// (Castaño's remedy for alpha-tested mips). Unscaled, a sparse crown would fall below the threshold and vanish.
func keepCoverage(pixels []sample, side int) []uint8 {
	var share float32
	for _, p := range pixels {
		share += p.weight / float32(len(pixels))
	}
	alpha := make([]uint8, len(pixels))
	var best []uint8
	low, high, least := float32(0.4), float32(16), float32(math.MaxFloat32)
	for range 10 {
		scale := float32(math.Sqrt(float64(low * high)))
		for i, p := range pixels {
			alpha[i] = toByte(p.weight * scale)
		}
		excess := coverage(alpha, side) - share
		if miss := max(excess, -excess); miss < least {
			best, least = slices.Clone(alpha), miss
		}
		if excess < 0 {
			low = scale
		} else {
			high = scale
		}
	}
	return best
}

// coverage returns the share of a view in which bilinear filtering gives an alpha of a half or more.
func coverage(alpha []uint8, side int) float32 {
	const points = 2 * viewSide
	var (
		first, second [points]int
		fraction      [points]float32
	)
	for i := range points {
		at := max((float32(i)+0.5)*float32(side)/points-0.5, 0)
		first[i], second[i], fraction[i] = int(at), min(int(at)+1, side-1), at-float32(int(at))
	}
	mix := func(a, b, t float32) float32 { return a + (b-a)*t }
	covered := 0
	for y := range points {
		upper, lower := alpha[first[y]*side:], alpha[second[y]*side:]
		for x := range points {
			a, b, t := first[x], second[x], fraction[x]
			if mix(mix(float32(upper[a]), float32(upper[b]), t), mix(float32(lower[a]), float32(lower[b]), t), fraction[y]) >= 127.5 {
				covered++
			}
		}
	}
	return float32(covered) / (points * points)
}
