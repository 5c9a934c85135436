package buildings

import (
	"cmp"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cook/buildings/facade"
	"github.com/farfield/farfield/internal/cook/buildings/polygon"
	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// A design is everything about a building that is decided before it is built. Lengths are metres.
type design struct {
	*site
	rectangle polygon.Rectangle
	shared    []bool // by edge: it is a party wall
	dice      *field.Rand

	low, high float64 // the ground under it
	base      float64 // from which its storeys and its height count
	storeys   float64
	storey    float64 // the height of each
	height    float64 // with the roof; 0 unless it is tagged
	raised    float64 // how far above the base it begins

	upper, street, roofing facade.Surface
	wallColour, roofColour colour.RGB
	openness               int8 // the ambient light on its walls

	roof  roofShape
	pitch float64 // rise over run
	rise  float64 // 0 unless it is tagged
}

// storeysByArea gives the usual storeys of a footprint of so many square metres, in the country and in a town.
var storeysByArea = [...]struct{ area, rural, urban float64 }{
	{10, 1, 1}, {25, 1, 2}, {60, 1.4, 3}, {150, 1.9, 3.8}, {300, 2.3, 4.8}, {600, 3, 5.8}, {1200, 3.2, 6}, {3000, 2.5, 5}, {8000, 2, 3.5},
}

// Plaster and clay are the colours of the south, and brick and slate those of the north. Each list repeats what is common.
var (
	warmWalls   = []uint32{0xe4d4b0, 0xe8dcc4, 0xe4c890, 0xe0b898, 0xe8e0d0, 0xdcb078, 0xd8a088, 0xe4d0a4, 0xe8d8a0, 0xe4e0d0}
	coolWalls   = []uint32{0xa87058, 0x986450, 0xb88c6c, 0xe0dcd0, 0xd8ccb0, 0xc8c4b8, 0xe4e0d8, 0xd8c8a0}
	modernWalls = []uint32{0xe8e4dc, 0xe4dcc8, 0xe8e8e4, 0xe0d0a8, 0xd0d0cc, 0xe0c498, 0xe8e0c0}
	stoneWalls  = []uint32{0xdcd4c0, 0xd8c8a8, 0xe4dcc8}
	clayRoofs   = []uint32{0xbc7c58, 0xb47050, 0xc48c68, 0xac7c60, 0xb86c4c, 0xb88c70}
	darkRoofs   = []uint32{0x686c74, 0x5c5c60, 0x9c5c48, 0x845444, 0xa86448, 0x746c68}
	flatRoofs   = []uint32{0xb0aca4, 0xbcb4a4, 0x989894, 0xc4c0b8, 0xb49c88, 0x848484, 0xb89078}
)

// design decides what stands on a site. A part gets the design of its building, as far as it has no tags of its own.
func (a *surroundings) design(s *site) design {
	whole := a.whole(s)
	d := design{site: whole, rectangle: whole.outline.Rectangle(), shared: a.facing(whole, partyMetres), dice: whole.seed.Rand(), storey: usualStorey}
	d.low, d.high = a.groundUnder(whole)
	around := a.district(whole)
	d.openness = int8(127 - 22*around.urban)
	k := d.chooseStoreys(kindOf(whole.Tags), around)
	d.chooseStyle(k, around, field.Smooth(43.5, 48, math.Abs(a.latitude)))
	d.applyTags(whole.Tags)

	// Heights in tags count from the lowest ground.
	d.base = d.low
	if taggedStoreys(whole.Tags) == 0 && taggedStoreys(s.Tags) == 0 {
		d.base = (d.low + d.high) / 2
	}
	if s != whole {
		d.site, d.rectangle, d.shared, d.dice, d.rise = s.inset(), s.outline.Rectangle(), a.facing(s, partyMetres), s.seed.Rand(), 0
		d.low, d.high = a.groundUnder(s)
		if taggedStoreys(s.Tags) > 0 {
			d.height, d.roof, d.roofing = 0, flat, facade.Gravel
		}
		d.applyTags(s.Tags)
	}
	d.raised = minHeight(s.Tags, d.storey)
	return d
}

// inset returns a part with its walls a few centimetres further in. Parts often overlap, and walls in one plane would flicker.
func (s site) inset() *site {
	metres, outline := 0.01+0.05*s.seed.Unit(0), slices.Clone(s.outline)
	for k, ring := range s.outline {
		outline[k] = slices.Clone(ring)
		for i := range ring {
			outline[k][i] = ring.Offset(i, metres, metres)
		}
	}
	if outline.Area() > s.area/2 {
		s.outline = outline
	}
	return &s
}

// chooseStoreys also returns the kind of a building that the map does not name, if its footprint gives that away.
func (d *design) chooseStoreys(k kind, around district) kind {
	table := storeysByArea[:]
	for len(table) > 2 && table[1].area < d.area {
		table = table[1:]
	}
	between := field.Clamp(math.Log(d.area/table[0].area)/math.Log(table[1].area/table[0].area), 0, 1)
	usual := field.Mix(field.Mix(table[0].rural, table[1].rural, between), field.Mix(table[0].urban, table[1].urban, between), around.urban)

	// Large blocks that crowd a hillside mean that land is dear. Those are taller, and some are towers, except in an old town.
	dear := field.Smooth(0.2, 0.7, around.urban) * field.Smooth(150, 450, around.grain) * field.Mix(0.25, 1, around.steep)
	if k == unknown || k == flats || k == offices {
		usual *= field.Mix(1+0.45*dear*field.Smooth(100, 400, d.area), min(4.3/usual, 1), around.old)
		if d.area > 280 && d.area < 2200 && d.dice.Chance(0.35*dear*dear*(1-around.old)) {
			usual *= d.dice.Range(1.6, 3)
		}
	}
	usual = field.Mix(usual, around.storeys, around.weight/(around.weight+1)) * math.Exp(d.dice.Range(-0.25, 0.25))
	usual = min(usual, 1.4*d.rectangle.Width)
	// What is over twelve times as long as it is thick, and stands alone, lines a quay or a platform.
	if length := d.outline.Perimeter() / 2; length*length > 12*d.area && length > 100 && around.urban < 0.6 {
		usual = 1
	}

	switch {
	case k != unknown || taggedStoreys(d.Tags) > 2:
	case d.area < 22 && usual < 1.5:
		k = shed
	case d.area > 900 && d.rectangle.Width > 24 && d.outline.Corners() <= 12 && dear < 0.3:
		k = hall
	}
	switch k {
	case house:
		usual = min(usual, 2+around.urban)
	case flats, offices:
		usual = max(usual, 3)
	case civic:
		usual, d.storey = min(usual, 4), 4
	case worship:
		usual, d.storey = field.Clamp(d.rectangle.Width/6, 1.5, 4), 4.5
	case hall:
		usual, d.storey = field.Clamp(d.rectangle.Width/14, 1, 3), 3.8
	case shed, glasshouse:
		usual, d.storey = 1, 2.4
	}
	if d.isOpen() {
		usual, d.storey = 1, field.Mix(2.3, 4.5, field.Smooth(60, 300, d.area))
	}
	d.storeys = cmp.Or(taggedStoreys(d.Tags), max(math.Round(usual), 1))
	return k
}

// chooseStyle picks the surfaces, the colours and the roof. northern runs from 0 on the Mediterranean to 1 where snow must slide off.
func (d *design) chooseStyle(k kind, around district, northern float64) {
	dice := d.dice
	walls, roofs := warmWalls, clayRoofs
	d.upper, d.street = field.Pick(dice, facade.GreenShutters, facade.GreyShutters), facade.Doors
	if dice.Chance(northern) {
		walls, roofs, d.upper = coolWalls, darkRoofs, field.Pick(dice, d.upper, facade.Modern, facade.Modern)
	}
	d.roof, d.roofing, d.pitch = field.Pick(dice, hipped, hipped, gabled), facade.Pantiles, field.Mix(0.36, 0.8, northern)*dice.Range(0.9, 1.15)
	if d.storeys >= 3 && dice.Chance(around.urban*0.8) {
		d.street = facade.Shops
	}
	// The larger and the taller a building is, the more likely it is to be of concrete.
	recent := max(field.Smooth(4, 9, d.storeys), 0.75*field.Smooth(250, 900, d.area), 0.05)
	if d.storeys < 8 {
		recent *= 1 - 0.9*around.old
	}
	switch {
	case k == worship:
		walls, d.upper, d.street, d.roof = stoneWalls, facade.Arches, facade.Arches, gabled
	case k == civic && d.storeys < 7:
		d.upper, d.street, d.roof = facade.Ornate, facade.Doors, hipped
	case k == hall:
		walls, roofs, d.upper, d.street, d.roof = modernWalls, flatRoofs, facade.Hall, facade.Garages, field.Pick(dice, flat, gabled)
		d.roofing, d.pitch = facade.Sheeting, 0.15
	case k == glasshouse:
		walls, roofs, d.upper, d.street, d.roof, d.roofing = modernWalls[2:3], []uint32{0xb8c8cc}, facade.Glass, facade.Glass, gabled, facade.Sheeting
	case k == shed || d.isOpen():
		d.street, d.roof, d.pitch = facade.Garages, field.Pick(dice, skillion, skillion, flat), 0.22
	case k == offices || k != house && dice.Chance(recent):
		walls, d.roof = modernWalls, flat
		d.upper = field.Pick(dice, facade.Balconies, facade.Balconies, facade.Balconies, facade.Modern)
		if k == offices || d.storeys > 12 && dice.Chance(0.15) {
			d.upper = field.Pick(dice, facade.Glass, facade.Modern)
		}
	case d.storeys >= 3 && d.area > 120 && dice.Chance(0.55):
		d.upper, d.storey = facade.Ornate, 3.3
	}
	if d.roof == flat {
		roofs, d.roofing = flatRoofs, facade.Gravel
	}
	d.wallColour = colour.Hex(field.Pick(dice, walls...)).Shade(dice.Range(0.93, 1.02)).Warm(dice.Range(-0.015, 0.015))
	d.roofColour = colour.Hex(field.Pick(dice, roofs...)).Shade(dice.Range(0.9, 1.06))
}

// applyTags overrules what has been chosen.
func (d *design) applyTags(tags osm.Tags) {
	d.storeys, d.height = cmp.Or(number(tags, "building:levels", maxStoreys), d.storeys), cmp.Or(number(tags, "height", maxMetres), d.height)
	d.rise = cmp.Or(number(tags, "roof:height", maxMetres), usualStorey*number(tags, "roof:levels", maxStoreys), d.rise)
	if degrees := number(tags, "roof:angle", 80); degrees > 0 {
		d.pitch = math.Tan(degrees * math.Pi / 180)
	}
	if shape, ok := roofShapes[tags.Get("roof:shape")]; ok {
		switch {
		case shape == dome || shape == mansard:
			d.roofing, d.roofColour = facade.Sheeting, colour.Hex(field.Pick[uint32](d.dice, 0x888c98, 0x7c9c90))
		case shape == flat && d.roofing != facade.Gravel:
			d.roofing, d.roofColour = facade.Gravel, colour.Hex(flatRoofs[0])
		case shape != flat && d.roofing == facade.Gravel:
			d.roofing, d.roofColour = facade.Pantiles, colour.Hex(clayRoofs[0])
		}
		d.roof = shape
	}
	if m, ok := roofMaterials[tags.Get("roof:material")]; ok {
		d.roofing, d.roofColour = m.surface, colour.Hex(m.colour)
	}
	if hex, ok := wallColours[tags.Get("building:material")]; ok {
		d.wallColour = colour.Hex(hex)
	}
	if tags.Is("building:material", "glass") {
		d.upper = facade.Glass
	}
	if c, ok := taggedColour(tags, "building:colour"); ok {
		d.wallColour = c
	}
	if c, ok := taggedColour(tags, "roof:colour"); ok {
		d.roofColour = c
	}
}
