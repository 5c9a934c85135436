package kit

import (
	"fmt"

	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/model"
	"github.com/farfield/farfield/internal/cook/sample/texture"
	"github.com/farfield/farfield/internal/cook/source"
)

// A flora describes a species. Sizes are metres, except the leaf's, which are as in texture.Foliage.
type flora struct {
	name                  string
	leaf, bark, blossom   uint32
	height, radius, clear float64
	length, width         float64
}

var (
	conifers = []flora{
		{"spruce", 0x324c2c, 0x5c4c40, 0, 21, 4.3, 2.6, 20, 0},
		{"larch", 0x445a2e, 0x6c5444, 0, 19, 3.9, 3.6, 17, 0},
		{"fir", 0x2c4830, 0x686058, 0, 23, 4.2, 3.4, 19, 0},
		{"pine", 0x3c5434, 0x7c5840, 0, 19, 4.1, 7, 29, 0},
		{"blue-spruce", 0x344c36, 0x585048, 0, 18, 3.9, 1.8, 21, 0},
		{"stone-pine", 0x384e2a, 0x605448, 0, 15, 4.2, 2.2, 26, 0},
	}
	broadleaves = []flora{
		{"beech", 0x3e5c2a, 0x787468, 0, 17, 5.4, 3.6, 58, 0.62},
		{"birch", 0x4c6630, 0xc4c0b4, 0, 15, 3.9, 3.4, 44, 0.66},
		{"oak", 0x385226, 0x584c3c, 0, 14, 5.8, 3, 64, 0.55},
		{"maple", 0x4a6028, 0x64584c, 0, 14, 5, 3, 62, 0.9},
		{"ash", 0x3e5a30, 0x746c5c, 0, 17, 5, 4.4, 66, 0.34},
		{"lime", 0x44622e, 0x5c5448, 0, 16, 4.7, 2.8, 54, 0.85},
		{"chestnut", 0x3a5628, 0x544438, 0, 15, 5.5, 3, 84, 0.4},
		{"aspen", 0x506432, 0x909480, 0, 18, 3.6, 3.6, 42, 0.9},
	}
	bushes = []flora{
		{"hazel", 0x425c2a, 0x605040, 0, 3.2, 2.3, -1, 76, 0.8},
		{"juniper", 0x385030, 0x544438, 0, 2, 1.7, -0.9, 60, 0.25},
		{"elder", 0x486430, 0x6c6050, 0xd8d8b8, 3, 2, -0.9, 70, 0.45},
		{"dog-rose", 0x48602e, 0x544830, 0xc87890, 2, 1.8, -0.8, 54, 0.65},
	}
	rocks = []struct {
		name         string
		rock, lichen uint32
	}{
		{"granite", 0x807c74, 0x687048}, {"gneiss", 0x6c6a68, 0x909478}, {"limestone", 0x949084, 0x686860},
		{"schist", 0x686460, 0x4c6034}, {"sandstone", 0x887c68, 0x787c50}, {"dolomite", 0x8c867c, 0x987c48},
	}
	flowers = []struct {
		name           string
		blade, blossom uint32
	}{
		{"sedge", 0x3a4c28, 0}, {"buttercup", 0x546c34, 0xd0b830}, {"fescue", 0x607038, 0},
		{"daisy", 0x546c34, 0xd8d8cc}, {"cranesbill", 0x506834, 0x8064a8},
	}
)

// grow adds the plants and rocks: all of them if the kit is rich, else two of each.
func (k *Kit) grow(rich bool) {
	most, shapes := 2, 3
	if rich {
		most, shapes = len(broadleaves), 5
	}
	family := func(list []flora, needles bool, shape func(string, model.Plant) source.Model) (all []Species) {
		for _, f := range list[:min(most, len(list))] {
			all = append(all, k.species(f, needles, shapes, shape))
		}
		return all
	}
	k.Conifers = family(conifers, true, model.Conifer)
	k.Broadleaves = family(broadleaves, false, model.Broadleaf)
	k.Bushes = family(bushes, false, model.Bush)
	for _, r := range rocks[:min(most, len(rocks))] {
		stone := &texture.Stone{Seed: k.seed.For(r.name), Rock: colour.Hex(r.rock), Lichen: colour.Hex(r.lichen)}
		sheet, species := k.sheet(r.name, stone.Draw), Species{}
		for i := range shapes {
			species = append(species, k.add(Crown, stone.Rock, model.Rock(fmt.Sprintf("%s-%d", r.name, i), stone.Seed.At(i, 0), sheet)))
		}
		k.Rocks = append(k.Rocks, species)
	}
	for _, f := range flowers[:min(most, len(flowers))] {
		look := &texture.Foliage{Seed: k.seed.For(f.name), Leaf: colour.Hex(f.blade), Blossom: colour.Hex(f.blossom)}
		plant := model.Plant{Height: 0.8, Radius: 0.7, Sprig: k.sheet(f.name, look.DrawTuft)}
		k.Tufts = append(k.Tufts, Species{k.add(Prop, look.Leaf, model.Tuft(f.name, plant))})
	}
}

func (k *Kit) species(f flora, needles bool, shapes int, shape func(string, model.Plant) source.Model) (species Species) {
	look := &texture.Foliage{
		Seed: k.seed.For(f.name), Leaf: colour.Hex(f.leaf), Bark: colour.Hex(f.bark), Blossom: colour.Hex(f.blossom),
		Needles: needles, Length: f.length, Width: f.width, Papery: f.bark > 0x900000,
	}
	solid, sprig, rand := k.sheet(f.name, look.DrawSolid), k.sheet(f.name+"-sprig", look.DrawSprig), look.Seed.Rand()
	for i := range shapes {
		species = append(species, k.add(Crown, look.Leaf, shape(fmt.Sprintf("%s-%d", f.name, i), model.Plant{
			Seed: rand.Seed(), Solid: solid, Sprig: sprig,
			Height: f.height * rand.Range(0.85, 1.12), Radius: f.radius * rand.Range(0.9, 1.1), Clear: f.clear * rand.Range(0.8, 1.2),
		})))
	}
	return species
}
