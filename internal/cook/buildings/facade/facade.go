// Package facade paints the tiling textures of buildings' walls and roofs.
//
// They are pale, so that a building's vertices can give it its colour. A wall's texture is four bays wide and four storeys high, and no two
// of its windows are quite alike. A ground floor's has one row of doors, with the wall above it and the foundations below.
package facade

import (
	"image"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/srgb"
	"github.com/farfield/farfield/internal/cook/step"
)

// A Surface is one of the materials.
type Surface uint8

// The surfaces.
const (
	Plaster Surface = iota // a blank wall
	Pantiles
	Gravel
	Sheeting

	// These are upper storeys.
	GreenShutters
	GreyShutters
	Ornate
	Balconies
	Modern
	Glass
	Hall
	Arches

	// These are ground floors.
	Doors
	Shops
	Garages

	Surfaces // how many there are
)

const (
	// Metres is the side of every texture.
	Metres = 12
	// Bays is how many windows lie along it.
	Bays = 4
	// Bay is the width of one, and the height of a storey.
	Bay = Metres / Bays
	// GroundLine is how far down a ground floor's texture its doors stand.
	GroundLine = 7.5
	// DoorHead is how far above that all its openings end.
	DoorHead = 2.75
	// Railing is how far above its floor the front of one of the Balconies ends.
	Railing = 0.95
)

var surfaces = [Surfaces]struct {
	name string
	draw func(*canvas)
}{
	Plaster: {"plaster", plaster}, Pantiles: {"pantiles", pantiles}, Gravel: {"gravel", gravel}, Sheeting: {"sheeting", sheeting},
	GreenShutters: {"green shutters", storeys(shuttered(0x4f8068))}, GreyShutters: {"grey shutters", storeys(shuttered(0x93a9c0))},
	Ornate: {"ornate", storeys(ornate)}, Balconies: {"balconies", storeys(balcony)}, Modern: {"modern", storeys(modern)},
	Glass: {"glass", storeys(curtainWall)}, Hall: {"hall", storeys(hall)}, Arches: {"arches", storeys(arch)},
	Doors: {"doors", groundFloor(home)}, Shops: {"shops", groundFloor(shop)}, Garages: {"garages", groundFloor(garage)},
}

func (s Surface) hasWindows() bool { return s >= GreenShutters }

func (s Surface) draw(dst *image.NRGBA, role int) {
	surfaces[s].draw(&canvas{picture: dst, role: role})
}

const (
	reflectance = 0.04
	// lampLight is the emission of a lit window.
	lampLight = 1.8
)

// AddTextures gives a world the textures, and returns the materials by Surface.
func AddTextures(w *source.World) (materials []assets.ObjectMaterial) {
	for s := range Surfaces {
		m := assets.ObjectMaterial{Colour: [4]float32{1, 1, 1, 1}, Roughness: 1, Reflectance: reflectance, VertexColours: true}
		add := func(role int, suffix string, side int) {
			name := "building " + surfaces[s].name + suffix
			m.Maps[role] = assets.Map{Used: true, Texture: uint32(len(w.Textures))}
			w.Textures = append(w.Textures, source.Texture{Name: name, Key: step.KeyOf(name), Side: side, Draw: func(dst *image.NRGBA) error {
				s.draw(dst, role)
				return nil
			}})
		}
		if s.hasWindows() || s == Pantiles {
			add(assets.ColourMap, "", assets.MaxTextureSide)
		} else {
			add(assets.ColourMap, "", grainSide)
		}
		if s.hasWindows() {
			m.Metalness, m.Emission, m.Nocturnal = 1, [3]float32{lampLight, lampLight, lampLight}, true
			add(assets.SurfaceMap, " gloss", 256)
			add(assets.EmissionMap, " lamps", 256)
		}
		materials = append(materials, m)
	}
	return materials
}

var means = sync.OnceValue(func() (means [Surfaces][3]float32) {
	const side = 128
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for s := range Surfaces {
		s.draw(picture, assets.ColourMap)
		for i, code := range picture.Pix {
			if i%4 < 3 {
				means[s][i%4] += srgb.Light[code] / (side * side)
			}
		}
	}
	return means
})

// Ambient returns the ambient light of the surface in a proxy, which also says how to draw its windows.
func (s Surface) Ambient(openness int8) int8 {
	if !s.hasWindows() || s == Hall || s == Arches {
		return openness
	}
	return assets.WithWindows(openness, s == Balconies || s == Glass)
}

// Albedo returns the matte colour, in linear light, that looks from afar like the surface with some colour at its vertices.
func (s Surface) Albedo(tint [3]uint8) (albedo [3]float32) {
	for i, mean := range means()[s] {
		albedo[i] = mean*srgb.Light[tint[i]]*(1-reflectance) + reflectance
	}
	return albedo
}
