package cook

import (
	"image"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/finetiles"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// A refinedTile is the fine tiles under one of level 0.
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

// shapedTiles returns the tiles of level 0 in a block that may have fine tiles under them.
func (c *cooker) shapedTiles(block image.Point) (tiles []image.Point) {
	if c.info.FineLevels == 0 {
		return nil
	}
	nx, nz := c.info.Grid(assets.Tiles, 0)
	for at := range points(square(block.X, block.Y, blockQuads/assets.TileQuads).Intersect(image.Rect(0, 0, nx, nz))) {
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

// refineTile is the step that cuts the fine tiles under a tile of level 0.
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

// A refinement says what lies beneath a tile of level 0.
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
	for i, fine := range r.beneath {
		if at := r.tile.Mul(assets.TilePatches).Add(image.Pt(i%assets.TilePatches, i/assets.TilePatches)); at.In(p.Rectangle) {
			to := p.at(at.X, at.Y)
			to.low, to.high, to.deviation = min(to.low, fine.Low), max(to.high, fine.High), fine.Deviation
		}
	}
}
