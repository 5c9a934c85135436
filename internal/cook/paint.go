package cook

import (
	"image"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/step"
)

// A paintWorker is the buffers of one step.
type paintWorker struct {
	surveyor
	pyramid
	normals [pageTexels * pageTexels][3]float32
	stencil stencil
}

var paintWorkers = sync.Pool{New: func() any { return new(paintWorker) }}

func (c *cooker) texels() image.Rectangle {
	return image.Rect(0, 0, c.info.Texels[0], c.info.Texels[1])
}

// pageGrid returns the grid of a level's pages.
func (c *cooker) pageGrid(level int) grid {
	nx, nz := c.info.Grid(assets.Pages, level)
	return grid{nx, nz}
}

// pageRegions returns the grid of a level's regions of pages.
func (c *cooker) pageRegions(level int) grid {
	pages := c.pageGrid(level)
	return gridOf(pages.nx, pages.nz, regionPages)
}

// paint makes the slots of every level. A shard makes only those of the first steps, which are nearly all.
func (c *cooker) paint() (err error) {
	for level := 0; err == nil && (level == 0 || c.out != nil && level < c.info.Levels(assets.Pages)-1); level += regionLevels {
		regions := c.pageRegions(level)
		err = c.own(painting, regions.count(), func(i int) error {
			_, err := c.paintRegion(level, regions.at(i))
			return err
		})
	}
	return err
}

// paintRegion returns the step that starts from a region of pages on an even level.
func (c *cooker) paintRegion(level int, at image.Point) (step.Result[paintedPages], error) {
	return c.painted.get(assets.Address{Level: level, X: at.X, Z: at.Y}, func() (step.Result[paintedPages], error) {
		if level > 0 {
			return c.reduceRegion(level, at)
		}
		return c.paintFinest(at)
	})
}

// paintFinest is the step that paints a region of level 0.
func (c *cooker) paintFinest(at image.Point) (step.Result[paintedPages], error) {
	texels, rounding := square(at.X, at.Y, regionPages*pageTexels).Intersect(c.texels()), c.terraces()
	h := c.key("paint", c.sizes, at)
	c.depend(h, c.src.Ground, surveyed(&c.info, rounding, texels))
	c.depend(h, c.src.Painter, texels)
	decals, err := c.decalsOf(square(at.X, at.Y, regionPages))
	h.Fail(err)
	decals.depend(h, square(at.X, at.Y, regionPages))
	return run(c, h, func(out *step.Output) (paintedPages, error) {
		w, _ := paintWorkers.Get().(*paintWorker)
		defer paintWorkers.Put(w)
		f := c.field()
		return w.build(out, &c.info, 0, at, func(page *canvas, at image.Point) error {
			r := square(at.X, at.Y, pageTexels).Intersect(texels)
			if err := w.survey(f, &c.info, rounding, r); err != nil {
				return err
			}
			return c.paintPage(w, page, r, decals)
		})
	})
}

// paintPage paints the texels in r, which w has surveyed.
func (c *cooker) paintPage(w *paintWorker, page *canvas, r image.Rectangle, decals *decalIndex) error {
	w.Material = resize(w.Material, len(w.Height))
	clear(w.Material)
	ground := newPlot(&c.info, r, w.Surface)
	ground.measure(page)
	colour := page.colour[:r.Dx()*r.Dy()]
	if err := c.src.Painter.Paint(colour, r, w.Surface); err != nil {
		return err
	}
	decals.paint(&w.stencil, colour, &ground)
	if c.info.Water != nil && !c.src.Map.PaintedWater {
		flood(colour, w.Surface, &c.info)
	}
	ground.vote(page)
	normals := w.Normal
	if len(colour) < len(page.colour) {
		normals = w.normals[:]
		copy(normals, w.Normal)
		extend(normals, pageTexels, r.Dx(), r.Dx(), r.Dy())
		extend(page.colour[:], pageTexels, r.Dx(), r.Dx(), r.Dy())
	}
	halveNormals(page.normal[:], pageTilts, normals, pageTexels)
	return nil
}

// reduceRegion is the step that goes on from a region of pages, each of which is the top of an earlier step.
func (c *cooker) reduceRegion(level int, at image.Point) (r step.Result[paintedPages], err error) {
	h, below := c.key("reduce", c.sizes, level, at), map[image.Point]step.Result[paintedPages]{}
	for page := range points(square(at.X, at.Y, regionPages).Intersect(c.pageGrid(level).bounds())) {
		if below[page], err = c.paintRegion(level-regionLevels, page); err != nil {
			return r, err
		}
		h.Add(below[page].Value.top.Hash)
	}
	return run(c, h, func(out *step.Output) (paintedPages, error) {
		w, _ := paintWorkers.Get().(*paintWorker)
		defer paintWorkers.Put(w)
		return w.build(out, &c.info, level, at, func(page *canvas, at image.Point) error {
			return below[at].Value.top.Load(below[at].Data, page)
		})
	})
}
