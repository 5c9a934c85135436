package cook

import (
	"cmp"
	"image"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
)

// masksOf returns the texels of the masks of some pages of level 0, with their borders.
func masksOf(pages image.Rectangle) image.Rectangle {
	return image.Rectangle{Min: pages.Min.Mul(pageTilts), Max: pages.Max.Mul(pageTilts)}.Inset(-assets.PageBorder / 2)
}

// fillSplats gives a page of level 0 the weights of the world's own materials. If there are too many, those with the least are left
// out, and keep only their baked colour there.
func fillSplats(g *assets.Ground, s source.Splatter, x, z int) error {
	g.SplatCount = 0
	if s == nil {
		return nil
	}
	weights, err := s.Weights(masksOf(square(x, z, 1)))
	var present []int
	totals := make([]int, len(weights))
	for material := range weights {
		for _, weight := range weights[material] {
			totals[material] += int(weight)
		}
		if totals[material] > 0 {
			present = append(present, material)
		}
	}
	slices.SortStableFunc(present, func(a, b int) int { return cmp.Compare(totals[b], totals[a]) })
	for _, material := range present[:min(len(present), assets.MaxSplats)] {
		g.Splats[g.SplatCount] = uint8(material)
		copy(g.Weights[g.SplatCount][:], weights[material])
		g.SplatCount++
	}
	return err
}
