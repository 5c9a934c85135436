package render

import "time"

// What the fixed clock charges for looking at one patch, proxy or model, and for moving one texture.
const lookCost, moveCost = 100 * time.Nanosecond, 4 * time.Microsecond

// Select chooses what the frame draws from what is resident, and asks for the tiles, cells and proxies that it lacks.
func (r *Renderer) Select(f *Frame) {
	r.zones.locate(f)
	looked := r.terrain.choose(f)
	if r.scene != nil {
		live, actors := r.scene.Live(), r.scene.Actors()
		if f.Bare {
			live, actors = nil, nil
		}
		r.proxies.frame++
		r.absent, r.proxies.shown, r.proxies.order = r.absent[:0], r.proxies.shown[:0], r.proxies.order[:0]
		r.cells.follow(live, f)
		r.zones.trust(r.cells.placed)
		r.models.refresh(&r.meshes, actors)
		if f.Proxies && !f.Bare {
			r.far.choose(f)
			looked += r.far.tree.Nodes
		} else if !f.Bare {
			r.selectCells(f)
		}
		looked += len(live)
	}
	r.o.Streamer.Charge(lookCost * time.Duration(looked))
}

// Demand asks for the meshes and mips of what was selected and of what may soon be, within the budget, and makes room
// for them. It reports whether it is still adjusting something of its own accord.
func (r *Renderer) Demand(f *Frame) (adjusting bool) {
	cost := lookCost * time.Duration(r.terrain.survey(f)+r.zones.prefetch(f))
	adjusting = r.terrain.tiles.relax()
	r.wantLight()
	if r.scene != nil {
		r.cells.trim(0)
		r.demandMeshes(f)
		r.zones.holdMips()
		adjusting = r.balance() || adjusting
		relaxing, moving := r.proxies.relax(), r.textures.update(f)
		adjusting = adjusting || relaxing || moving || f.Proxies && !f.Bare && r.far.tree.Fading
		cost += lookCost*time.Duration(len(r.models.active)+len(r.textures.active)) + moveCost*time.Duration(r.textures.moves)
	}
	r.o.Streamer.Charge(cost)
	return adjusting
}
