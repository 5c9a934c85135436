package horizon

import (
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/glsl"
)

const (
	// finestTexel is the least size of the finest texels in metres, unless the world is small. They are under twice that.
	finestTexel = 6
	// Even a small world is so many of those texels wide, and every world is at least so many of the coarsest.
	leastTexels, leastCoarseTexels = 128, 16

	maxLevels = 9  // of the horizon map
	maxLayers = 11 // of heights
	maxTiles  = 6  // along the side of a layer

	// maxLag is how many texels the camera may be from the middle of a level's window before the level goes out of use.
	maxLag = 15
)

// A layout holds the sizes of the two clipmaps. The world's size only decides how many of the coarsest levels can be left out.
type layout struct {
	side  int // texels of a level of the horizon map
	steps int // that a texel marches towards the sun
	tiles int // along the side of a layer of heights
	// quadPixels is the most that a quad of the backdrop should cover on screen.
	quadPixels float64

	// A level of the horizon map has the spacing of some level of tiles. That of its first is negative if the samples are far apart.
	firstLevel, levels int
	firstLayer, layers int
	spacing            [2]float64 // of the world's samples
	last               [2]int     // its last sample
}

func layoutOf(w *assets.World, high bool) layout {
	l := layout{side: 128, steps: 16, tiles: 4, quadPixels: 16, spacing: w.Spacing, last: [2]int{w.Samples[0] - 1, w.Samples[1] - 1}}
	if high {
		l.side, l.steps, l.tiles, l.quadPixels = 256, 24, maxTiles, 8
	}
	size, spacing := max(w.Size()[0], w.Size()[1]), math.Sqrt(w.Spacing[0]*w.Spacing[1])
	l.firstLevel = max(int(math.Ceil(math.Log2(min(finestTexel, size/leastTexels/2)/spacing))), -4)
	l.levels = min(max(int(math.Log2(size/leastCoarseTexels/spacing))-l.firstLevel+1, 1), maxLevels)
	l.firstLayer, l.layers = min(max(l.firstLevel, 0), w.Levels(assets.Tiles)-1), 1
	for l.layers < maxLayers && !l.holdsWorld(l.layers-1) {
		l.layers++
	}
	return l
}

// texel returns the size of a level's texels, in metres.
func (l *layout) texel(level int) [2]float64 {
	return [2]float64{math.Ldexp(l.spacing[0], l.firstLevel+level), math.Ldexp(l.spacing[1], l.firstLevel+level)}
}

// sample returns the spacing of a layer's heights, in metres.
func (l *layout) sample(layer int) [2]float64 { return l.texel(l.firstLayer + layer - l.firstLevel) }

// radius returns how many of a level's texels round the camera are shown.
func (l *layout) radius() float64 { return float64(l.side/2 - maxLag - 1) }

// reach returns how many texels from the middle of its window a level reads heights.
func (l *layout) reach() float64 { return float64(l.side/2 + l.steps) }

// layerOf returns the layer of heights from which a level is made.
func (l *layout) layerOf(level int) int {
	return min(max(l.firstLevel+level-l.firstLayer, 0), l.layers-1)
}

// lastSample returns the first sample of a layer that lies on or beyond the world's far edge.
func (l *layout) lastSample(layer, axis int) int {
	return (l.last[axis] + 1<<(l.firstLayer+layer) - 1) >> (l.firstLayer + layer)
}

func (l *layout) holdsWorld(layer int) bool {
	return max(l.lastSample(layer, 0), l.lastSample(layer, 1)) < l.tiles*assets.TileQuads
}

// A span is a rectangle of tiles, with both of its corners included.
type span struct{ from, to [2]int }

// spanOf returns a layer's tiles within some metres of a point, or of the nearest point of the world. A layer that can hold the
// whole world always does.
func (l *layout) spanOf(layer int, at, metres [2]float64) (s span) {
	sample, whole := l.sample(layer), l.holdsWorld(layer)
	for c := range at {
		last := float64(l.lastSample(layer, c))
		middle, reach := min(max(at[c]/sample[c], 0), last), metres[c]/sample[c]
		if whole {
			reach = last
		}
		s.from[c], s.to[c] = int(max(middle-reach, 0))/assets.TileQuads, int(min(math.Ceil(middle+reach), last))/assets.TileQuads
	}
	return s
}

// wantedSpan returns as many tiles round a point as are sure to fit into a layer.
func (l *layout) wantedSpan(layer int, at [2]float64) span {
	return l.spanOf(layer, at, scaled(l.sample(layer), float64((l.tiles-1)*assets.TileQuads/2-1)))
}

// middleFor returns the middle of a level's window for a camera at a point, in texels.
func (l *layout) middleFor(level int, at [2]float64) (middle [2]int) {
	for c, texel := range l.texel(level) {
		middle[c] = int(math.Round(at[c]/texel/glsl.HorizonGroup)) * glsl.HorizonGroup
	}
	return middle
}

func scaled(v [2]float64, factor float64) [2]float64 { return [2]float64{v[0] * factor, v[1] * factor} }

func single(v [2]float64) [2]float32 { return [2]float32{float32(v[0]), float32(v[1])} }
