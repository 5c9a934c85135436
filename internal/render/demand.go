package render

import (
	"cmp"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/scene"
)

const (
	// lookAhead is how many seconds of motion are planned for.
	lookAhead = 2.5
	// alongPath is what a metre along the predicted path counts, against a metre to its side. Above 0, it has the
	// largest mips asked for last, when the guess is best.
	alongPath = 0.08
)

// survey looks at some of the live cells, so that it sees them all every surveyFrames. It finds how large each model
// could soon be on screen, whichever way the camera turns.
func (o *objects) survey(cells []*scene.Cell, cellSize float64, f *Frame) (examined int) {
	turn := int(o.meshes.frame % surveyFrames)
	if turn == 0 {
		o.surveyed = 0
		for _, i := range o.active {
			m := &o.models[i]
			m.near = [2]sighting{1: m.near[0]}
		}
	}
	for ; o.surveyed < len(cells)*(turn+1)/surveyFrames; o.surveyed++ {
		examined += o.surveyCell(cells[o.surveyed], cellSize, f)
	}
	return examined
}

func (o *objects) surveyCell(cell *scene.Cell, cellSize float64, f *Frame) (examined int) {
	corner, box := cellFrame(&f.View, cell, cellSize)
	speed := math.Sqrt(f.Velocity[0]*f.Velocity[0] + f.Velocity[1]*f.Velocity[1] + f.Velocity[2]*f.Velocity[2])
	var heading [3]float32
	for c := range heading {
		heading[c] = float32(f.Velocity[c] / max(speed, 1e-9))
	}
	travel, focal := float32(speed*lookAhead), float32(f.View.Focal)
	if box.Distance()-travel > float32(f.Radius) {
		return 0
	}
	// Meshes are asked for while they are still a little too small to be drawn.
	radiusPerMetre := 0.75 * smallestRadius / focal
	smallest := (box.Distance() - travel) * radiusPerMetre
	for run := range cell.Objects() {
		for i := range run {
			it := &run[i]
			if it.Radius < smallest {
				return examined + i
			}
			x, y, z := corner[0]+it.X, corner[1]+it.Middle, corner[2]+it.Z
			ahead := x*heading[0] + y*heading[1] + z*heading[2]
			along := travel - atLeast(travel-atLeast(ahead, 0), 0)
			aside := float32(math.Sqrt(float64(atLeast(x*x+y*y+z*z-2*along*ahead+along*along, 0))))
			distance := atLeast(aside-it.Radius, closest) + along*alongPath
			if near := &o.models[it.Model].near[0]; it.Radius >= aside*radiusPerMetre && focal*it.Scale > near.magnification*distance {
				p := &f.View.Position
				*near = sighting{focal * it.Scale / distance, [3]float64{p[0] + float64(x), p[1] + float64(y), p[2] + float64(z)}}
				o.list(int32(it.Model))
			}
		}
		examined += len(run)
	}
	return examined
}

// demand asks for the meshes of the active models, the most needed first if they do not all fit, and passes on what
// they need of each texture.
func (o *objects) demand(f *Frame) {
	world, s := o.meshes.world, o.meshes.streamer
	picture := float32(4 * f.View.Focal * f.View.Focal * f.View.TanX * f.View.TanY)
	var bytes int64
	o.active = slices.DeleteFunc(o.active, func(i int32) bool {
		m := &o.models[i]
		if m.listed = m.seen > 0 || m.nearest().magnification > 0; !m.listed {
			return true
		}
		if m.priority = 2 * s.Urgency(m.nearest().at, 0); m.seen > 0 {
			m.priority = 2 + 10*min(m.pixels/picture, 1)
		}
		bytes += int64(world.Models[i].Block.Size)
		return false
	})
	room := o.meshes.room()
	if bytes > room {
		slices.SortFunc(o.active, func(a, b int32) int {
			return cmp.Or(cmp.Compare(o.models[b].priority, o.models[a].priority), cmp.Compare(a, b))
		})
	}
	for _, i := range o.active {
		m, stored := &o.models[i], world.Models[i].Block
		if room -= int64(stored.Size); room < 0 {
			break
		}
		if _, live := o.meshes.use(uint64(i)); !live {
			s.Want(o.meshes.kind, block.Item(uint64(i), stored), m.priority, m.needs...)
		}
		soon := m.nearest().magnification
		for _, use := range m.uses {
			o.textures.need(use.texture, min(m.seen, use.upToPixels)*use.metres, min(soon, use.upToPixels)*use.metres, m.priority)
		}
	}
	o.meshes.trim(0)
}
