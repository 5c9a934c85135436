package kit

import (
	"slices"

	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/sample/model"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// Plants adds some of the sample's species, by name, to another world. The kit that it returns has only those.
func Plants(w *source.World, names ...string) *Kit {
	const shapes = 3
	k := &Kit{seed: field.Seed(0).For("plants"), Models: w.Models, Textures: w.Textures}
	family := func(list []flora, needles bool, shape func(string, model.Plant) source.Model) (all []Species) {
		for _, f := range list {
			if slices.Contains(names, f.name) {
				all = append(all, k.species(f, needles, shapes, shape))
			}
		}
		return all
	}
	k.Conifers, k.Broadleaves, k.Bushes = family(conifers, true, model.Conifer), family(broadleaves, false, model.Broadleaf), family(bushes, false, model.Bush)
	for i := len(w.Textures); i < len(k.Textures); i++ {
		k.Textures[i].Key = step.KeyOf("plant", k.Textures[i].Name) // the program is part of every key
	}
	w.Models, w.Textures = k.Models, k.Textures
	return k
}
