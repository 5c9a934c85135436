package kit

import (
	"fmt"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/sample/colour"
	"github.com/farfield/farfield/internal/cook/sample/model"
)

// enliven adds what the player can use or meet. The open chest and the boar stand nowhere: the scene finds the one by
// its name, and the other by its kind.
func (k *Kit) enliven(swatches int) {
	add := func(name string, kind assets.Kind, coarse float64, draw func(model.Workshop)) *Piece {
		m := model.Furniture(name, swatches, coarse, draw)
		m.Kind = kind
		return k.add(Prop, colour.RGB{}, m)
	}
	k.Fence, k.Gate = add("fence", assets.KindProp, 0.3, model.Workshop.Fence), add("gate", assets.KindDoor, 0.3, model.Workshop.Gate)
	k.Chest, k.Den = add("chest", assets.KindChest, 0.09, model.Chest(false)), add("den", assets.KindSpawner, 0.3, model.Workshop.Den)
	add("chest-open", assets.KindChest, 0.09, model.Chest(true))
	add("boar", assets.KindRoamer, 0.12, model.Workshop.Boar)
	for dress := range model.Villagers {
		k.Villagers = append(k.Villagers, add(fmt.Sprintf("villager-%d", dress), assets.KindNPC, 0.12, model.Villager(dress)))
	}
}
