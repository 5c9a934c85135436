package proxy

import (
	"math"

	"github.com/farfield/farfield/assets"
)

// Size returns the size in metres of an object, whose model is m: the side of a square as large as its largest outline.
// A pole is therefore small, however tall.
func Size(m *assets.Model, o *assets.Object) float32 {
	low, high := m.Bounds()
	scales := o.AxisScales()
	x, y, z := float64(high[0]-low[0])*scales[0], float64(high[1]-low[1])*scales[1], float64(high[2]-low[2])*scales[2]
	return float32(math.Sqrt(max(x*y, y*z, x*z)))
}

// Shown reports whether an object that is not merged is large enough for a level. A level is drawn from about
// 300 m · 2^level on, where half a metre · 2^level is a pixel. An object of a merged model has only the stand-ins that the cook gave it.
func Shown(m *assets.Model, o *assets.Object, level int) bool {
	return m.ShownFromAfar() && m.Far != assets.FarMerged && (level == 0 || Size(m, o) >= float32(int(1)<<level)/2)
}

// Merged reports whether a level shows the objects of a model as part of their bins.
func Merged(m *assets.Model, level int) bool {
	return level > 0 && m.Far == assets.FarImpostor && m.Card.Plant
}

// Bin returns the column or row of the bin that holds a point, in the block of a level above it. The point is given
// along one axis, as its cell and the metres from that cell's corner.
func Bin(cellSize float64, level, cell int, metres float32) int {
	// Whole numbers from here on, so that four bins make exactly one of the next level.
	within := min(max(int(float64(metres)/cellSize*assets.ProxyBins), 0), assets.ProxyBins-1)
	return (cell&(1<<level-1)*assets.ProxyBins + within) >> level
}

// Tint returns the number that varies an object's colour, the same for the object and for its stand-ins.
func Tint(id uint64) uint8 {
	id *= 0x9E3779B97F4A7C15
	return uint8((id ^ id>>32) * 0x9E3779B97F4A7C15 >> 56)
}
