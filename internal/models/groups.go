package models

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/glsl"
)

// A run is the Run of shaders/models/commands.comp: clusters that follow one another in a page, and have one material. Each is a draw.
type run struct {
	address, first, count uint32
	bucket, command       uint32 // of the first
	material              uint32
	kind                  uint32 // only KindPlant until the runs are sorted, and then only KindBlend
}

// A groupKey is what must be bound to draw a cluster. All the clusters that share one are a single indirect call.
type groupKey struct {
	kind   kind
	images [assets.MapCount]*gpu.Image // by map; none if all images are bound at once
}

type group struct {
	groupKey
	first, count           int // runs
	firstCommand, commands int
}

// groups sorts runs by their keys.
type groups struct {
	list    []group
	runs    []run
	groupOf []int32 // by run
	sorted  []run
}

func (g *groups) reset() { g.list, g.runs, g.groupOf = g.list[:0], g.runs[:0], g.groupOf[:0] }

// find returns the group for a key, and adds it if it is new. Keys depend on where things happen to lie in memory, so in a frame that
// must be drawn in a fixed order, only the last group can be joined.
func (g *groups) find(key groupKey, ordered bool) int32 {
	i, oldest := len(g.list)-1, 0
	if ordered {
		oldest = max(i, 0)
	}
	for i >= oldest && g.list[i].groupKey != key {
		i--
	}
	if i < oldest {
		i, g.list = len(g.list), append(g.list, group{groupKey: key})
	}
	return int32(i)
}

func (g *groups) add(group int32, r run) {
	g.list[group].count++
	g.list[group].commands += int(r.count)
	g.runs, g.groupOf = append(g.runs, r), append(g.groupOf, group)
}

// sort fills in sorted, group by group, and keeps their order within each. It numbers the commands from 1, as 0 draws the bounds.
func (g *groups) sort() {
	g.sorted = append(g.sorted[:0], g.runs...)
	first, command := 0, 1
	for i := range g.list {
		list := &g.list[i]
		list.first, first, list.count = first, first+list.count, 0
		list.firstCommand, command, list.commands = command, command+list.commands, 0
	}
	for i, r := range g.runs {
		list := &g.list[g.groupOf[i]]
		r.command, r.kind = uint32(list.firstCommand+list.commands), uint32(list.kind&glsl.KindBlend)
		g.sorted[list.first+list.count] = r
		list.count, list.commands = list.count+1, list.commands+int(r.count)
	}
}
