package sample

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/heavy"
	"github.com/farfield/farfield/internal/cook/sample/kit"
	"github.com/farfield/farfield/internal/cook/sample/land"
	"github.com/farfield/farfield/internal/cook/sample/paint"
	"github.com/farfield/farfield/internal/cook/sample/place"
	"github.com/farfield/farfield/internal/cook/source"
)

const (
	// Version changes whenever the same options give a different world, so that a cached sample is cooked again.
	Version = 15
	// DefaultSeed is the seed of the samples that the explorer cooks for itself.
	DefaultSeed = 1

	minKM, maxKM = 2, 256
	maxTextures  = 8192
)

// Options choose a sample.
type Options struct {
	Name     string // tiny, default, large or heavy; empty means default
	Seed     uint64 // used as it is, so 0 is not DefaultSeed
	KM       int    // the side of the map, to the nearest cell; 0 keeps the sample's own
	Textures int    // how many object textures; 0 keeps the sample's own
	Size     int64  // of heavy, in bytes of GPU form; 0 means heavy.DefaultSize
	Lossless bool   // as in source.World
}

// Check returns an error that names the option that is wrong.
func (o Options) Check() error {
	switch {
	case o.Name != "heavy":
		_, err := o.preset()
		return err
	case o.KM != 0 || o.Textures != 0:
		return errors.New("--km and --textures do not apply to the heavy sample: give --size")
	}
	return heavy.CheckSize(o.HeavySize())
}

// HeavySize returns the size of the heavy sample, or 0 for another.
func (o Options) HeavySize() int64 {
	if o.Name != "heavy" {
		return 0
	}
	return cmp.Or(o.Size, heavy.DefaultSize)
}

// A preset is the measures of a named sample. Lengths are metres.
type preset struct {
	size, spacing, texel float64
	textures             int
	draft                bool
}

var presets = map[string]preset{
	"tiny":    {size: 2048, spacing: 2, texel: 1, textures: 40, draft: true},
	"default": {size: 16384, spacing: 2, texel: 1, textures: 240},
	"large":   {size: 65536, spacing: 4, texel: 4, textures: 240},
}

func (o Options) preset() (preset, error) {
	if o.Name == "" {
		o.Name = "default"
	}
	p, ok := presets[o.Name]
	switch {
	case !ok:
		return p, fmt.Errorf("there is no sample called %q; the samples are tiny, default and large, and heavy for loading a card", o.Name)
	case o.Size != 0:
		return p, fmt.Errorf("only the heavy sample has a size; scale %s with --km and --textures", o.Name)
	case o.KM != 0 && (o.KM < minKM || o.KM > maxKM):
		return p, fmt.Errorf("--km %d is out of range: give from %d to %d", o.KM, minKM, maxKM)
	case o.Textures != 0 && (o.Textures < kit.MinTextures || o.Textures > maxTextures):
		return p, fmt.Errorf("--textures %d is out of range: give from %d to %d", o.Textures, kit.MinTextures, maxTextures)
	}
	if o.KM != 0 {
		p.size = math.Round(float64(o.KM)*1000/place.CellSize) * place.CellSize
	}
	if o.Textures != 0 {
		p.textures = o.Textures
	}
	return p, nil
}

// New generates a world. It takes some seconds to shape the land; heights, colours, objects and textures are then
// worked out when they are asked for.
func New(o Options) (*source.World, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	if o.Name == "heavy" {
		return heavy.New(o.Seed, o.HeavySize())
	}
	p, _ := o.preset() // which has been checked
	seed := field.Seed(o.Seed).For("sample")
	ground := land.New(seed, p.size, p.spacing)
	pieces := kit.New(seed.For("kit"), p.textures, p.draft)
	plan := place.New(seed.For("plan"), ground, pieces)
	painter, town := paint.New(seed, ground, plan, p.texel), ground.Sites[0]

	samples, texels := int(p.size/p.spacing)+1, int(p.size/p.texel)
	w := &source.World{
		Samples: [2]int{samples, samples}, Spacing: [2]float64{p.spacing, p.spacing},
		HeightBase: land.LakeLevel, HeightStep: 1.0 / 32, Ground: ground, Water: new(float64(land.LakeLevel)),
		Texels: [2]int{texels, texels}, Painter: painter, Decals: painter.Decals(),
		CellSize: place.CellSize, Placer: plan, Models: pieces.Models, Textures: pieces.Textures,
		Places: map[string][2]float64{},
		Areas: []assets.Area{{
			Name: "town", Bands: 2,
			Low:  [2]float64{max(town.Centre.X-town.Radius, 0), max(town.Centre.Z-town.Radius, 0)},
			High: [2]float64{min(town.Centre.X+town.Radius, p.size), min(town.Centre.Z+town.Radius, p.size)},
		}},
	}
	for name, at := range map[string]field.Point{
		"town": plan.Town, "village": plan.Village, "forest": ground.Forest,
		"meadow": ground.Meadow, "summit": plan.Summit, "lake": ground.Lake,
	} {
		w.Places[name] = [2]float64{at.X, at.Z}
	}
	if plan.Monument != (field.Point{}) {
		w.Places["monument"] = [2]float64{plan.Monument.X, plan.Monument.Z}
	}
	for i, at := range ground.Road.Points {
		w.Road = append(w.Road, [3]float64{at.X, ground.Road.Heights[i], at.Z})
	}
	return w, nil
}
