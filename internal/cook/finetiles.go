package cook

import (
	"image"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/finetiles"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// A refinedTile is a tile of level -1, and those beneath it.
type refinedTile struct {
	assets.Fragment
	beneath *finetiles.Summary
}

func fineLevelsOf(src *source.World) int {
	if shaped, ok := src.Ground.(source.ShapedGround); ok {
		return shaped.FineLevels()
	}
	return 0
}

// shapedTiles returns the places on level -1 in a block that may have tiles.
func (c *cooker) shapedTiles(block image.Point) (tiles []image.Point) {
	if c.info.FineLevels == 0 {
		return nil
	}
	nx, nz := c.info.Grid(assets.Tiles, -1)
	for at := range points(square(block.X, block.Y, blockQuads/finetiles.Side).Intersect(image.Rect(0, 0, nx, nz))) {
		if finetiles.Any(c.src.Ground, at.X, at.Y) {
			tiles = append(tiles, at)
		}
	}
	return tiles
}

func (c *cooker) cookFineTiles(blocks grid) error {
	var tiles []image.Point
	for i := range blocks.count() {
		tiles = append(tiles, c.shapedTiles(blocks.at(i))...)
	}
	return c.own(refining, len(tiles), func(i int) error {
		r, err := c.refineTile(tiles[i])
		if err != nil {
			return err
		}
		return c.add(r.Value.Fragment, r.Data)
	})
}

// refineTile is the step that cuts a tile of level -1, and those beneath it.
func (c *cooker) refineTile(at image.Point) (step.Result[refinedTile], error) {
	return c.refined.get(at, func() (step.Result[refinedTile], error) {
		h := c.key("fine tiles", c.sizes, at)
		c.depend(h, c.src.Ground, finetiles.Reads(at.X, at.Y))
		return run(c, h, func(out *step.Output) (refinedTile, error) {
			w := c.writer(out)
			beneath, err := finetiles.Cut(c.src.Ground, &c.info, at.X, at.Y, w.PutTile)
			return refinedTile{w.Fragment(), beneath}, err
		})
	})
}

// A refinement is the summary of a tile of level -1.
type refinement struct {
	tile    image.Point
	beneath *finetiles.Summary
}

// refinements returns those of a block.
func (c *cooker) refinements(block image.Point) (all []refinement, err error) {
	for _, at := range c.shapedTiles(block) {
		r, err := c.refineTile(at)
		if err != nil {
			return nil, err
		}
		if r.Value.beneath != nil {
			all = append(all, refinement{at, r.Value.beneath})
		}
	}
	return all, nil
}

// include gives patches of level 0 what lies beneath them.
func (p patches) include(r refinement) {
	const side = finetiles.SummarySide
	for i, fine := range r.beneath {
		if at := r.tile.Mul(side).Add(image.Pt(i%side, i/side)); at.In(p.Rectangle) {
			to := p.at(at.X, at.Y)
			to.low, to.high, to.deviation = min(to.low, fine.Low), max(to.high, fine.High), fine.Deviation
		}
	}
}
