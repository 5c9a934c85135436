package paint

import (
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
)

// Decals returns the pavings and the road, in the order in which they are laid.
func (p *Painter) Decals() (decals []source.Decal) {
	pair := func(p field.Point) [2]float64 { return [2]float64{p.X, p.Z} }
	for _, paving := range p.plan.Pavings(field.Point{}, field.Point{X: p.land.Size, Z: p.land.Size}) {
		decals = append(decals, source.Decal{
			From: pair(paving.Centre.Step(paving.Facing, -paving.Half.Z)), To: pair(paving.Centre.Step(paving.Facing, paving.Half.Z)),
			HalfWidth: paving.Half.X, Along: paving.Along, Colour: surfaces[paving.Surface].Bytes(), Surface: paving.Surface, Square: true,
		})
	}
	return append(decals, p.land.Works.Decals...)
}
