package far

import (
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
)

func TestAStandInHasTheMeanLookOfItsMaterial(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*source.Part)
		colour vec
		cover  float32
	}{
		"a factor": {func(*source.Part) {}, vec{0.5, 0.2, 0}, 1},
		"emission": {func(p *source.Part) { p.Material.Emission[2] = 0.7 }, vec{0.5, 0.2, 0.7}, 1},
		"a sheen":  {func(p *source.Part) { p.Material.Reflectance = 0.1 }, vec{0.55, 0.28, 0.1}, 1},
		"metal":    {func(p *source.Part) { p.Material.Metalness, p.Material.Reflectance = 1, 0.1 }, vec{0.5, 0.2, 0}, 1},
		"blending": {func(p *source.Part) { p.Material.Alpha, p.Material.Colour[3] = assets.Blend, 0.3 }, vec{0.5, 0.2, 0}, 0.3},
		"vertex colours": {func(p *source.Part) {
			p.Material.VertexColours, p.Material.Alpha, p.Material.Cutoff = true, assets.Mask, 0.75
			for i := range p.Vertices {
				p.Vertices[i].Colour = [4]uint8{uint8(i % 2 * 255), 255, 255, uint8(i / 2 * 255)}
			}
		}, vec{0.25, 0.2, 0}, 0.25},
	} {
		part := panel(red, vec{-1, -1, 0}, vec{2, 0, 0}, vec{0, 2, 0})
		part.Material = assets.ObjectMaterial{Colour: [4]float32{0.5, 0.2, 0, 1}, Roughness: 1}
		c.change(&part)
		mesh, err := (&Job{Picture: testPicture}).texturedMesh(source.Level{Parts: []source.Part{part}})
		if err != nil {
			t.Fatal(err)
		}
		var sum sample
		for _, pixel := range mesh.draw(newCamera(vec{}, 0, 0, [2]float32{1, 1}), 64) {
			sum.add(&pixel, 1.0/64/64)
		}
		if got := sum.mean().colour; got.Sub(c.colour).Len() > 0.01 || max(sum.weight-c.cover, c.cover-sum.weight) > 0.01 {
			t.Errorf("%s: %v over %g of the square, want %v over %g", name, got, sum.weight, c.colour, c.cover)
		}
	}
}
