package zone

import (
	"maps"
	"slices"

	"github.com/farfield/farfield/assets"
)

const (
	// sharedBy is the share of the zones that must keep a block for it to go to the front of the file. With a lower one,
	// a town's own blocks would go there, since a town has most of the zones.
	sharedBy = 0.9

	// listLead is how many zones before its blocks a list lies. It must have been read for them to be asked for.
	listLead = 3
)

// Order returns the order for the file, given the zones as Plan ordered them: what nearly all zones keep, and then each
// block where a camera first has it ready. shared is how many are of the first sort.
func Order(zones []Demand) (order []assets.Address, shared int) {
	byID, users := map[ID]*Demand{}, map[Key]int{}
	for i := range zones {
		byID[zones[i].ID] = &zones[i]
		for _, w := range zones[i].Wants {
			if w.Dropped == Kept {
				users[w.Key]++
			}
		}
	}
	place := func(k Key) {
		if users[k] > 0 {
			order, users[k] = append(order, k.Address()), 0
		}
	}
	for _, k := range slices.Sorted(maps.Keys(users)) {
		if float64(users[k]) >= sharedBy*float64(len(zones)) {
			place(k)
		}
	}
	shared = len(order)

	listed, placed := map[ID]bool{}, map[ID]bool{}
	ring := func(i int, done map[ID]bool, visit func(*Demand)) {
		if i < 0 || i >= len(zones) {
			return
		}
		for _, id := range zones[i].Ring() {
			if z := byID[id]; z != nil && !done[id] {
				done[id] = true
				visit(z)
			}
		}
	}
	for i := -listLead; i < len(zones); i++ {
		ring(i+listLead, listed, func(z *Demand) { order = append(order, z.Address()) })
		ring(i, placed, func(z *Demand) {
			for _, w := range z.Wants {
				if w.Dropped == Kept {
					place(w.Key)
				}
			}
		})
	}
	return order, shared
}
