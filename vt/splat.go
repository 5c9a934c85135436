package vt

import (
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/glsl"
)

// A splat is one of the world's own materials as it lies on one composed page: the Splat of shaders/vt/compose.glsl.
type splat struct {
	phase        [3]float32 // the page's corner in repeats: along x, along z, and along z where that is the pictures' width
	weights      int32      // where its bytes start
	mean         uint32     // sRGB
	steepShuffle float32    // the shuffle on a cliff, where a texel is four times as long
	_            float32
	layer        int32      // the built-in material that says what stands on it, or -1
	mip          [3]float32 // of each picture, for the page's texel
	shuffle      float32
	finest       [3]float32
	contrast     float32
	coarsest     [3]float32
	perWidth     float32 // repeats in a metre
	pictures     [3]int32
	perDepth     float32
}

// maxJobWeights is the most weights along a composed page, its border, and a baked texel more each way.
const maxJobWeights = assets.PageTexels/4 + 5

// addSplats adds those of a source's materials that lie on a job's page, each with its weights there.
func (b *jobList) addSplats(j *job, from *source, corner [2]float64, p *pictures) {
	j.splats, j.weightSide = int32(len(b.splats)), int32(math.Ceil(float64(j.scale)*assets.PageSide/2))+3
	for c, at := range j.within { // weight i lies at the source's texel 2i-3
		j.firstWeight[c] = min(max(int32((at-j.scale*assets.PageBorder+2)/2), 0), assets.PageMaskSide-j.weightSide)
	}
	for i, material := range from.splats[:len(from.weights)/assets.SplatBytes] {
		row := func(z int32) []byte {
			return from.weights[i*assets.SplatBytes:][(j.firstWeight[1]+z)*assets.PageMaskSide+j.firstWeight[0]:][:j.weightSide]
		}
		var heaviest byte
		for z := int32(0); z < j.weightSide && heaviest == 0; z++ {
			heaviest = slices.Max(row(z))
		}
		if heaviest == 0 {
			continue
		}
		b.splats = append(b.splats, p.splat(int(material), corner, float64(max(j.texel[0], j.texel[1])), len(b.weights)))
		for z := range j.weightSide {
			b.weights = append(b.weights, row(z)...)
		}
	}
	j.splatsEnd = int32(len(b.splats))
}

func (p *pictures) splat(material int, corner [2]float64, texel float64, weights int) splat {
	// Filtering between texels and between mips both blur, so a slightly finer mip is the one that matches a texel.
	const sharpen = -0.5
	m := &p.materials[material]
	phase := func(metres, size float64) float32 { return float32(math.Mod(metres/size, glsl.ShufflePeriod)) }
	shuffle, contrast := m.Blur(texel)
	steepShuffle, _ := m.Blur(4 * texel)
	s := splat{
		mean: uint32(m.Mean[0]) | uint32(m.Mean[1])<<8 | uint32(m.Mean[2])<<16, steepShuffle: float32(steepShuffle),
		phase: [3]float32{phase(corner[0], m.Size[0]), phase(corner[1], m.Size[1]), phase(corner[1], m.Size[0])}, weights: int32(weights), layer: -1,
		shuffle: float32(shuffle), contrast: float32(contrast), perWidth: float32(1 / m.Size[0]), perDepth: float32(1 / m.Size[1]),
		pictures: m.layer, finest: m.finest, coarsest: m.coarsest,
	}
	for i := range s.mip {
		s.mip[i] = float32(math.Log2(texel*float64(max(p.arrays[i].side, 1))/math.Sqrt(m.Size[0]*m.Size[1])) + sharpen)
	}
	if m.Layer != nil {
		s.layer = int32(*m.Layer)
	}
	return s
}
