package scene

import (
	"math"
	"slices"
	"time"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/scene/internal/nav"
	"github.com/farfield/farfield/streamer"
)

const surveyCost = 40 * time.Microsecond // on the fixed clock

// A survey is one building of a mesh. Once it is sent, only the worker touches its site and mesh.
type survey struct {
	cell *Cell
	sum  uint64
	sent bool
	nav.Site
	mesh *nav.Mesh
}

// beginSurvey copies the bodies that touch a cell, so that a worker can read them while the cells change.
func (c *Scene) beginSurvey(cell *Cell) {
	c.streamer.Charge(surveyCost)
	x, z := c.corner(cell.key())
	margin, size := c.squares.Margin()*math.Sqrt2, c.world.CellSize
	var sum uint64
	c.scratch, cell.site.current = c.scratch[:0], true
	c.within([2]float64{x - margin, z - margin}, [2]float64{x + size + margin, z + size + margin}, func(from *Cell, o *Object) {
		c.scratch = append(c.scratch, c.bodyOf(from, o))
		sum += mix(o.ID+uint64(o.Model)+uint64(from.X<<16+from.Z<<40), uint64(math.Float32bits(o.X+o.yaw))<<32|uint64(math.Float32bits(o.Z)))
	})
	if cell.site.mesh != nil && sum == cell.site.sum {
		return
	}
	s := &survey{cell: cell, sum: sum, Site: nav.Site{X: cell.X, Z: cell.Z, Water: c.ground.water, Bodies: slices.Clone(c.scratch)}}
	cell.site.survey, cell.site.models, c.surveys = s, cell.site.models[:0], append(c.surveys, s)
	for i := range s.Bodies { // the file has them in runs of one model
		if model := s.Bodies[i].Model; i == 0 || model != s.Bodies[i-1].Model && !slices.Contains(cell.site.models, model) {
			cell.site.models = append(cell.site.models, model)
		}
	}
}

// tilesOf returns the north-west and south-east tiles under a cell.
func (c *Scene) tilesOf(cell *Cell) (first, last assets.Address) {
	x, z := c.corner(cell.key())
	const inside = 1e-6 // tiles share their edges
	first, _, _ = c.ground.locate(c.tileLevel, x, z)
	last, _, _ = c.ground.locate(c.tileLevel, x+c.world.CellSize-inside, z+c.world.CellSize-inside)
	return first, last
}

// supply asks for a survey's shapes and heights, and hands them over once all are there.
func (c *Scene) supply(s *survey, priority float32) bool {
	all := true
	for _, model := range s.cell.site.models {
		all = c.shape(model, priority) != nil && all
	}
	first, last := c.tilesOf(s.cell)
	across := last.X - first.X + 1
	tileAt := func(i int) (*assets.Tile, bool) {
		return c.ground.tile(assets.Address{Table: assets.Tiles, Level: first.Level, X: first.X + i%across, Z: first.Z + i/across}, priority)
	}
	count := across * (last.Z - first.Z + 1)
	for i := range count {
		_, settled := tileAt(i)
		all = all && settled
	}
	if !all {
		return false
	}
	for i := range s.Bodies {
		s.Bodies[i].Shape = c.shape(s.Bodies[i].Model, priority)
	}
	tiles := make([]*assets.Tile, count)
	for i := range tiles {
		tiles[i], _ = tileAt(i)
	}
	perMetre := [2]float64{1 / c.world.Spacing[0] / float64(int(1)<<first.Level), 1 / c.world.Spacing[1] / float64(int(1)<<first.Level)}
	s.Height = func(x, z float64) float64 {
		x, z = x*perMetre[0]-float64(first.X*assets.TileQuads), z*perMetre[1]-float64(first.Z*assets.TileQuads)
		column, row := min(int(x)/assets.TileQuads, across-1), min(int(z)/assets.TileQuads, last.Z-first.Z)
		if t := tiles[row*across+column]; t != nil {
			return t.Height(x-float64(column*assets.TileQuads), z-float64(row*assets.TileQuads))
		}
		return math.NaN() // damaged ground is not walked on
	}
	return true
}

// endSurvey also has the streamer forget it. To the streamer a survey is an errand, and the cell owns what comes of it.
func (c *Scene) endSurvey(cell *Cell) {
	if s := cell.site.survey; s != nil {
		id := c.Key(cell.X, cell.Z).ID
		c.building.put(id, nil)
		c.streamer.Forget(streamer.Key{Kind: c.mesher, ID: id})
		cell.site.survey, c.surveys = nil, slices.DeleteFunc(c.surveys, func(other *survey) bool { return other == s })
	}
}
