package sky

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/farfield/farfield/internal/glsl"
)

// A Texel is four half floats.
type Texel [4]uint16

func texelOf(c rgb) Texel { return Texel{half(c[0]), half(c[1]), half(c[2]), half(1)} }

// half converts a number from 0 to 1. Scaling it moves the exponent to a half float's bias, subnormal numbers included.
func half(x float64) uint16 { return uint16((math.Float32bits(float32(x*0x1p-112)) + 1<<12) >> 13) }

// SunlightTable returns the texels of the table that package glsl describes. Each is the fourth root of its value.
func SunlightTable() (texels []Texel) {
	for _, row := range slices.Concat(earth().transmittance, earth().scattered) {
		for _, c := range row {
			texels = append(texels, texelOf(c))
		}
	}
	return texels
}

// CloudNoise returns a texture that repeats. Red says where clouds gather, and green has the billows of their edges.
var CloudNoise = sync.OnceValue(func() []Texel {
	const side = glsl.CloudTexels
	random := rand.New(rand.NewPCG(7, 7))
	var gathering, billows [side * side]float64
	for octave, weight := range []float64{0.22, 0.3, 0.26, 0.14, 0.08} {
		addCells(gathering[:], 3<<octave, weight, random)
	}
	for octave, weight := range []float64{0.5, 0.28, 0.14, 0.08} {
		addCells(billows[:], 7<<octave, weight, random)
	}
	texels := make([]Texel, side*side)
	for i := range texels {
		texels[i] = texelOf(rgb{gathering[i], billows[i]})
	}
	return texels
})

// addCells adds one octave of Worley's cellular noise, which is 1 at scattered points and falls away from them like a dome.
func addCells(to []float64, cells int, weight float64, random *rand.Rand) {
	const side = glsl.CloudTexels
	domes, radius := make([]float64, len(to)), side/float64(cells)
	for i := range cells * cells {
		x, y := (float64(i%cells)+random.Float64())*radius, (float64(i/cells)+random.Float64())*radius
		for v := int(y - radius); v <= int(y+radius); v++ {
			for u := int(x - radius); u <= int(x+radius); u++ {
				at, du, dv := &domes[v&(side-1)*side+u&(side-1)], (float64(u)-x)/radius, (float64(v)-y)/radius
				*at = max(*at, 1-du*du-dv*dv)
			}
		}
	}
	for i, dome := range domes {
		to[i] += weight * dome * dome
	}
}
