package scene

import (
	"errors"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/save"
)

const (
	spawnRange = 48 // metres from the player
	spawnEvery = 2  // seconds
	brood      = 3  // roamers from one spawner, for good
)

// spawn has each spawner near the player make a roamer. The count is part of the spawner's cell and the roamer starts
// in that cell, so no save holds one without the other.
func (c *Scene) spawn() {
	if len(c.creature) == 0 {
		return
	}
	var due []edit
	feet := c.player.Feet
	c.around(feet[0], feet[2], spawnRange, func(cell *Cell, o *Object) {
		if m := &c.models[o.Model]; m.kind != assets.KindSpawner || m.pieces == 0 || !c.player.Walking {
			return
		}
		if change := c.changeOf(cell, o); change.State < brood && math.Hypot(change.Now.Position[0]-feet[0], change.Now.Position[2]-feet[2]) < spawnRange {
			due = append(due, edit{cell.key(), change})
		}
	})
	for _, e := range due {
		if e.State++; c.perform([]edit{e}) != nil {
			continue // it tries again
		}
		at := e.Now.Position
		sin, cos := math.Sincos(float64(e.Now.Yaw))
		out := float64(c.models[c.byName[e.Now.Model]].reach * e.Now.Scale)
		if x, z := at[0]+out*sin, at[2]-out*cos; c.inside(x, z) && c.keyAt(x, z) == e.key {
			at = [3]float64{x, c.ground.height(x, z), z}
		}
		c.release(c.liveCell(e.key.X, e.key.Z), mix(e.ID, 1000+uint64(e.State)), at, e.Now.Yaw)
	}
	if len(due) > 0 {
		c.stage()
	}
}

func (c *Scene) release(cell *Cell, id uint64, at [3]float64, yaw float32) {
	model := c.creature[mix(id, 2)%uint64(len(c.creature))]
	object := save.Object{Model: c.world.Models[model].Name, Position: at, Yaw: yaw, Scale: 1}
	cell.roamers, cell.dirty = append(cell.roamers, roamer{Roamer: save.Roamer{ID: id, Object: object}, model: model}), true
}

// Swarm is for benchmarks. Called before Simulate, it has the roamers chase a point instead of the player, and makes
// new ones near it until at least count of them are in earshot. Those that fall behind are frozen like any other.
func (c *Scene) Swarm(quarry [3]float64, count int) error {
	if len(c.creature) == 0 {
		return errors.New("this world has no model of the kind roamer")
	}
	c.Navigate()
	k := &c.crowd
	k.quarry, k.swarmed = quarry, true
	for _, cell := range c.live {
		for i := range cell.roamers {
			if cell.site.mesh != nil && cell.roamers[i].hears(quarry) {
				count--
			}
		}
	}
	const tries = 64 // in a frame
	for range min(count, tries) {
		c.player.Made, c.player.changed = c.player.Made+1, true
		id := mix(c.player.Made, math.Float64bits(quarry[0]))
		sin, cos := math.Sincos(2 * math.Pi * fraction(id, 3))
		away := earshot / 2 * math.Sqrt(fraction(id, 4))
		x, z := quarry[0]+away*sin, quarry[2]+away*cos
		if key := c.keyAt(x, z); c.inside(x, z) && c.meshOf(key.X, key.Z) != nil {
			c.release(c.liveCell(key.X, key.Z), id, [3]float64{x, c.ground.height(x, z), z}, 0)
		}
	}
	return nil
}
