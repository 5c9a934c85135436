package horizon

import (
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/glsl"
)

const (
	rimTexels = 4 * glsl.ShoreTexels
	// openSea is how many texels along the edge the nearest land must be for the sea to count as wholly open.
	openSea = glsl.ShoreTexels / 4
)

// A shore says where the world's edge is sea, and what the backdrop needs to know of the world as a whole.
type shore struct {
	// openness goes clockwise round the edge from the north-west corner. It is 0 on land, and rises with the distance from there.
	openness [rimTexels]uint16
	level    float64    // of the sea, in metres
	deepest  [2]float64 // the point of the edge that is farthest from land, from which open water takes its colour
	// bands are the metres of the world that are mirrored at each edge, clockwise from the north. They stop short of the sea, so that
	// land goes on as land.
	bands [4]float64
	mean  float64 // the height of all the ground
}

// rimPoint returns where a texel of the edge lies, as shares of the world's size.
func rimPoint(i int) [2]float64 {
	along := (float64(i%glsl.ShoreTexels) + 0.5) / glsl.ShoreTexels
	return [4][2]float64{{along, 0}, {1, along}, {1 - along, 1}, {0, 1 - along}}[i/glsl.ShoreTexels]
}

// findShore looks at the coarsest tile. The sea is the world's water, or without any, ground that is level at zero as in a survey.
func findShore(w *assets.World, coarsest *assets.Tile) (s shore) {
	if w.Water != nil {
		s.level = *w.Water
	}
	apart := float64(int(1) << (w.Levels(assets.Tiles) - 1))
	height := func(at [2]float64) float64 {
		return coarsest.Height(math.Ceil(at[0]*float64(w.Samples[0]-1)/apart), math.Ceil(at[1]*float64(w.Samples[1]-1)/apart))
	}
	const probes = 32
	for i := range probes * probes {
		s.mean += height([2]float64{(float64(i%probes) + 0.5) / probes, (float64(i/probes) + 0.5) / probes}) / (probes * probes)
	}

	isSea := func(at [2]float64) bool { return math.Abs(height(at)-s.level) <= max(w.HeightStep, 0.01) }
	var land []int
	for i := range rimTexels {
		if !isSea(rimPoint(i)) {
			land = append(land, i)
		}
	}
	farthest := 0
	for i := range s.openness {
		distance := rimTexels
		for _, j := range land {
			distance = min(distance, (i-j+rimTexels)%rimTexels, (j-i+rimTexels)%rimTexels)
		}
		s.openness[i] = uint16(0xffff * min(distance, openSea) / openSea)
		if at := rimPoint(i); distance > farthest {
			farthest, s.deepest = distance, [2]float64{at[0] * w.Size()[0], at[1] * w.Size()[1]}
		}
	}
	for side := range s.bands {
		s.bands[side] = w.Size()[1-side%2]
		if farthest >= openSea/4 { // otherwise any water is a lake
			s.bands[side] *= landBehind(side, isSea)
		}
	}
	return s
}

// landBehind returns the share of the world, from an edge inwards, that is land behind three quarters of the land on that edge.
func landBehind(side int, isSea func(at [2]float64) bool) float64 {
	const least, step = 1.0 / 8, 1.0 / glsl.ShoreTexels
	inward := [4][2]float64{{0, 1}, {-1, 0}, {0, -1}, {1, 0}}[side]
	var depths []float64
	for i := range glsl.ShoreTexels {
		at, depth := rimPoint(side*glsl.ShoreTexels+i), 0.0
		for depth < 1 && !isSea([2]float64{at[0] + depth*inward[0], at[1] + depth*inward[1]}) {
			depth += step
		}
		if depth > 0 {
			depths = append(depths, depth)
		}
	}
	if len(depths) == 0 {
		return 1
	}
	slices.Sort(depths)
	return max(depths[len(depths)/4], least)
}
