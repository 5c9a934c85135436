package kit

import (
	"fmt"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/mesh"
	"github.com/farfield/farfield/internal/cook/sample/model"
	"github.com/farfield/farfield/internal/cook/sample/texture"
)

// paints lists the colours that each material comes in.
var paints = [...][]uint32{
	texture.Stucco:   {0xd0c4a8, 0xccb078, 0xc8a088, 0xd4d0c4, 0xa8b4a0, 0xa4b0b8, 0xb88468, 0xd0bc90, 0xc4b4a4, 0xd0c8b4},
	texture.Brick:    {0x905440, 0x7c4838, 0xa87858, 0xb09870},
	texture.Ashlar:   {0xb4a890, 0xa09c90, 0xb89c80},
	texture.Rubble:   {0x98907c, 0x888478, 0xa09078},
	texture.Boards:   {0x684c34, 0x806040, 0x746858, 0x784030},
	texture.Pantiles: {0x9c5c3c, 0xa46c48, 0x8c5038},
	texture.Scales:   {0x844c38, 0x6c4838, 0x905840},
	texture.Slates:   {0x50545c, 0x606060, 0x686058},
	texture.Seams:    {0x587468, 0x686c70, 0x74483c},
}

// maxTownDesigns keeps the designs fewer than the town's lots. Further textures go to the farms.
const maxTownDesigns = 600

// build spends the given number of textures on buildings.
func (k *Kit) build(designs int) {
	k.church()
	town := min((designs-1)*7/10, maxTownDesigns)
	for i := range designs - 1 {
		switch rand := k.seed.For("building").At(i, 0).Rand(); {
		case i < town && i%2 == 0:
			k.Blocks = append(k.Blocks, k.townHouse(fmt.Sprintf("block-%d", len(k.Blocks)), rand, 4+rand.Below(2)))
		case i < town:
			k.Terraces = append(k.Terraces, k.townHouse(fmt.Sprintf("terrace-%d", len(k.Terraces)), rand, 2+rand.Below(2)))
		case (i-town)%6 == 1:
			k.Barns = append(k.Barns, k.barn(fmt.Sprintf("barn-%d", len(k.Barns)), rand))
		default:
			k.Houses = append(k.Houses, k.house(fmt.Sprintf("house-%d", len(k.Houses)), rand))
		}
	}
}

func paint(rand *field.Rand, choices ...uint32) colour.RGB {
	return colour.Hex(field.Pick(rand, choices...)).Shade(rand.Range(0.9, 1.05)).Warm(rand.Range(-0.03, 0.03))
}

func facade(rand *field.Rand, lower, upper, roofing texture.Material) *texture.Facade {
	f := &texture.Facade{
		Seed: rand.Seed(), Lower: lower, Upper: upper, Roofing: roofing,
		LowerPaint: paint(rand, paints[lower]...), UpperPaint: paint(rand, paints[upper]...), RoofPaint: paint(rand, paints[roofing]...),
		Trim:    paint(rand, 0xd4d0c0, 0xbcb098, 0xa8a498, 0xb89880),
		Joinery: paint(rand, 0x385840, 0x643028, 0x405870, 0x60442c, 0x788478, 0x305058, 0x843828),
		Window:  texture.Opening{Half: rand.Range(0.45, 0.62), Bottom: rand.Range(0.75, 1), Top: rand.Range(2.2, 2.5)},
		Panes:   [2]int{field.Pick(rand, 2, 2, 4), 1 + rand.Below(4)},
	}
	if lower == upper {
		f.LowerPaint = f.UpperPaint
	}
	f.Timbered = upper == texture.Stucco && rand.Chance(0.22)
	f.Shutters, f.Flowers = !f.Timbered && rand.Chance(0.55), rand.Chance(0.3)
	return f
}

func (k *Kit) raise(name string, f *texture.Facade, wings ...model.Wing) *Piece {
	return k.add(Roof, f.RoofPaint.Shade(0.9), model.Building(name, f, k.sheet(name, f.Draw), wings...))
}

func (k *Kit) townHouse(name string, rand *field.Rand, floors int) *Piece {
	upper := field.Pick(rand, texture.Stucco, texture.Stucco, texture.Stucco, texture.Stucco, texture.Brick, texture.Ashlar)
	roofing := field.Pick(rand, texture.Pantiles, texture.Pantiles, texture.Pantiles, texture.Scales, texture.Scales, texture.Slates)
	f := facade(rand, field.Pick(rand, upper, upper, texture.Ashlar), upper, roofing)
	f.Shop = rand.Chance(0.15 * float64(floors))
	w := model.Wing{Width: 3 + rand.Below(3), Depth: 3 + rand.Below(2), Floors: floors, Pitch: rand.Range(0.6, 1), Eaves: 0.4, Chimney: true}
	if w.Width == 3 && rand.Chance(0.7) {
		w.Gabled, w.Pitch, w.Eaves = true, rand.Range(0.9, 1.25), 0.25
	} else if rand.Chance(0.2) {
		w.Hip = 0.7
	}
	w.Dormers = !w.Gabled && w.Pitch > 0.72
	return k.raise(name, f, w)
}

func (k *Kit) house(name string, rand *field.Rand) *Piece {
	upper := field.Pick(rand, texture.Stucco, texture.Stucco, texture.Boards, texture.Boards, texture.Rubble)
	f := facade(rand, field.Pick(rand, texture.Stucco, texture.Rubble), upper, field.Pick(rand, texture.Pantiles, texture.Scales, texture.Slates))
	f.Window.Top -= 0.2
	w := model.Wing{Width: 3 + rand.Below(2), Depth: 3, Floors: field.Pick(rand, 1, 2, 2), Pitch: rand.Range(0.7, 1), Eaves: 0.6, Chimney: true}
	switch {
	case upper == texture.Boards: // a chalet
		w.Floors, w.Gabled, w.Balcony, w.Pitch, w.Eaves, f.Flowers = 2, true, true, rand.Range(0.42, 0.6), 1.1, true
	case rand.Chance(0.3):
		w.Hip = 0.8
	default:
		w.Dormers = w.Floors == 1
	}
	return k.raise(name, f, w)
}

func (k *Kit) barn(name string, rand *field.Rand) *Piece {
	f := facade(rand, field.Pick(rand, texture.Boards, texture.Rubble), texture.Boards, field.Pick(rand, texture.Seams, texture.Scales))
	f.Window, f.Trim, f.Shutters, f.Flowers = texture.Opening{Half: 0.35, Bottom: 1.6, Top: 2.1}, f.UpperPaint.Shade(0.7), false, false
	f.Panes = [2]int{2, 1}
	return k.raise(name, f, model.Wing{Width: 4 + rand.Below(2), Depth: 3, Floors: 1, Pitch: rand.Range(0.8, 1.1), Eaves: 0.7})
}

// church is a nave behind a tower with a spire.
func (k *Kit) church() {
	f := facade(k.seed.For("church").Rand(), texture.Ashlar, texture.Ashlar, texture.Slates)
	f.Window, f.Panes = texture.Opening{Half: 0.32, Bottom: 0.7, Top: 2.5}, [2]int{2, 5}
	f.Leaded, f.Shutters, f.Flowers = true, false, false
	k.Church = k.raise("church", f,
		model.Wing{At: mesh.Vec{0, 0, 3}, Width: 4, Depth: 7, Floors: 2, Pitch: 1.4, Eaves: 0.4, Gabled: true},
		model.Wing{At: mesh.Vec{0, 0, -10.5}, Width: 2, Depth: 2, Floors: 7, Blind: 5, Pitch: 5, Hip: 1, Eaves: 0.12})
}
