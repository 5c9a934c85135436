package assets

import (
	"errors"
	"math"
	"slices"
)

const (
	// MaxLightSide bounds each side of a LightMap.
	MaxLightSide = 2048

	lightBlockBytes = 256 << 10
)

// A LightMap says how much light the terrain takes from itself. It covers the world's span exactly, and is small enough
// to stay resident. Its texels are unsigned BC5: red is the share of the sun that other terrain leaves visible, and
// green the share of the sky; both are 1 on a plain. A world without one has the zero LightMap.
type LightMap struct {
	Size   [2]int     // texels along x and z, multiples of 4
	Sun    [3]float32 // the unit vector towards it
	Rows   int        // rows of texels in each block, a multiple of 4; the last block may have fewer
	Blocks []Block    // from north to south
}

// PutLight adds the light map: one byte of BC5 for each texel.
func (w *Writer) PutLight(size [2]int, sun [3]float32, texels []byte) error {
	light := LightMap{Size: size, Sun: sun, Rows: min(size[1], lightBlockBytes/max(size[0], 1)&^3)}
	if !light.validShape() || len(texels) != size[0]*size[1] {
		return errors.New("a light map needs a unit vector towards the sun, and a byte for each texel, with sides that are multiples of 4")
	}
	w.light, w.lightTexels = light, texels
	return nil
}

// addLight writes the light map's blocks.
func (w *Writer) addLight(out *output) LightMap {
	light := w.light
	for rows := range slices.Chunk(w.lightTexels, max(light.Rows*light.Size[0], 1)) {
		light.Blocks = append(light.Blocks, out.add(rows))
	}
	return light
}

func (l *LightMap) validShape() bool {
	for _, n := range [...]int{l.Size[0], l.Size[1], l.Rows} {
		if n < 4 || n > MaxLightSide || n%4 != 0 {
			return false
		}
	}
	return math.Abs(float64(l.Sun[0]*l.Sun[0]+l.Sun[1]*l.Sun[1]+l.Sun[2]*l.Sun[2])-1) < 1e-3
}

func (l *LightMap) valid(fileBytes int64) bool {
	if l.Size == [2]int{} {
		return l.Rows == 0 && len(l.Blocks) == 0 && l.Sun == [3]float32{}
	}
	valid := l.validShape() && len(l.Blocks) == ceilDiv(l.Size[1], l.Rows)
	for i, b := range l.Blocks {
		valid = valid && b.within(fileBytes) && int(b.Size) == min(l.Rows, l.Size[1]-i*l.Rows)*l.Size[0]
	}
	return valid
}

func encodeLight(c *contents, e *encoder) {
	e.count(c.Light.Size[0])
	e.count(c.Light.Size[1])
	e.f32(c.Light.Sun[:]...)
	e.count(c.Light.Rows)
	e.blocks(c.Light.Blocks)
}

func decodeLight(c *contents, d *decoder) {
	c.Light = LightMap{Size: [2]int{int(d.u32()), int(d.u32())}, Sun: d.vec3(), Rows: int(d.u32()), Blocks: d.blocks()}
}
