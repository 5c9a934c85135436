package cook

import (
	"image"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/parallel"
	"github.com/farfield/farfield/internal/cook/step"
)

// A block of heights holds whole tiles of the lower levels. The upper ones span many blocks, and are made from a summary of each.
type tiledBlock struct {
	assets.Fragment
	summary step.Stored[blockSummary]
}

type blockSummary struct {
	shares []patches // of the errors, by level; only levels that upper tiles need
	coarse [coarseSide][coarseSide]int32
}

// coarseSide counts the samples along a block that the upper levels are made of.
const coarseSide = blockQuads/coarseStride + 1

// A tiler cuts tiles for one step.
type tiler struct {
	info *assets.Info
	out  *assets.Writer
	tile assets.QuantisedTile
}

func (c *cooker) cookTiles() error {
	blocks := gridOf(c.info.Samples[0]-1, c.info.Samples[1]-1, blockQuads)
	if err := c.cookFineTiles(blocks); err != nil {
		return err
	}
	summaries := make([]summaryAt, blocks.count())
	err := c.own(tiling, blocks.count(), func(i int) error {
		at := blocks.at(i)
		r, err := c.tileBlock(at)
		if err != nil {
			return err
		}
		summaries[at.Y*blocks.nx+at.X] = summaryAt{r.Value.summary, r.Data}
		return c.add(r.Value.Fragment, r.Data)
	})
	if err != nil || c.out == nil || c.info.Levels(assets.Tiles) <= blockLevels {
		return err
	}
	r, err := c.upperTiles(blocks, summaries)
	if err != nil {
		return err
	}
	return c.add(r.Value, r.Data)
}

type summaryAt struct {
	step.Stored[blockSummary]
	data step.Data
}

// tileBlock is the step that cuts the tiles of a block.
func (c *cooker) tileBlock(at image.Point) (r step.Result[tiledBlock], err error) {
	// A tile reaches one sample of its level beyond each edge.
	read := square(at.X, at.Y, blockQuads).Inset(-coarseStride)
	corners, err := c.farCorners(at)
	if err != nil {
		return r, err
	}
	fine, err := c.refinements(at)
	if err != nil {
		return r, err
	}
	h := c.key("tiles", c.sizes, at, corners, fine)
	c.depend(h, c.src.Ground, read)
	return run(c, h, func(out *step.Output) (block tiledBlock, err error) {
		var w window
		f, floor := c.field(), c.waterSteps()
		if err := w.load(f, read); err != nil {
			return block, err
		}
		for i, h := range w.steps {
			w.steps[i] = max(h, floor)
		}
		t, summary := &tiler{info: &c.info, out: c.writer(out)}, new(blockSummary)
		if summary.shares, err = t.cutBlock(f, &w, at, corners, fine); err != nil {
			return block, err
		}
		for z := range summary.coarse {
			w.sampleRow(summary.coarse[z][:], at.X*blockQuads, at.Y*blockQuads+z*coarseStride, coarseStride)
		}
		return tiledBlock{t.out.Fragment(), step.Put(out, summary)}, nil
	})
}

// farCorners returns, by level, the corners of the quad that a block lies in, where that is larger than the block. The block's share
// of the level's error is measured against them.
func (c *cooker) farCorners(at image.Point) ([][2][2]int32, error) {
	corners := make([][2][2]int32, c.info.Levels(assets.Tiles))
	for level := range corners {
		stride := 1 << level
		for i := 0; i < 4 && stride > blockQuads; i++ {
			x := min(at.X*blockQuads&^(stride-1)+i%2*stride, c.info.Samples[0]-1)
			z := min(at.Y*blockQuads&^(stride-1)+i/2*stride, c.info.Samples[1]-1)
			steps, err := c.askHeights(image.Rect(x, z, x+1, z+1))
			if err != nil {
				return nil, err
			}
			corners[level][i/2][i%2] = max(steps[0], c.waterSteps())
		}
	}
	return corners, nil
}

func (t *tiler) cutBlock(f *field, w *window, at image.Point, corners [][2][2]int32, fine []refinement) ([]patches, error) {
	var g gauge
	quads := square(at.X, at.Y, blockQuads).Intersect(f.quads())
	measured := make([]patches, t.info.Levels(assets.Tiles))
	for level := range measured {
		if level == 0 {
			measured[0] = measureFinest(w, quads)
			for _, r := range fine {
				measured[0].include(r)
			}
		} else {
			sample := w.sampleRow
			if 1<<level > blockQuads {
				sample = func(dst []int32, _, z, stride int) { copy(dst, corners[level][z/stride-quads.Min.Y/stride][:]) }
			}
			measured[level] = g.measure(w, quads, level, f, sample)
			measured[level].bound(measured[level-1])
		}
		if level >= blockLevels {
			continue
		}
		side := assets.TileQuads << level
		for z := quads.Min.Y / side; z*side < quads.Max.Y; z++ {
			for x := quads.Min.X / side; x*side < quads.Max.X; x++ {
				if err := t.put(level, x, z, w.sampleRow, measured); err != nil {
					return nil, err
				}
			}
		}
	}
	clear(measured[:min(blockLevels-1, len(measured))])
	return measured, nil
}

// upperTiles is the step that cuts the levels above the blocks, which have a 256th of the samples. The summaries come row by row.
func (c *cooker) upperTiles(blocks grid, summaries []summaryAt) (step.Result[assets.Fragment], error) {
	h := c.key("upper tiles", c.sizes)
	for _, s := range summaries {
		h.Add(s.Hash)
	}
	return run(c, h, func(out *step.Output) (none assets.Fragment, err error) {
		measured := make([]patches, c.info.Levels(assets.Tiles))
		for level := blockLevels - 1; level < len(measured); level++ {
			measured[level] = newPatches(c.field().quads(), level)
		}
		// The coarse samples of the last blocks repeat the world's edge, as tiles must.
		coarse := window{Rectangle: image.Rect(0, 0, blocks.nx*(coarseSide-1)+1, blocks.nz*(coarseSide-1)+1)}
		coarse.steps = make([]int32, coarse.Dx()*coarse.Dy())
		for i, stored := range summaries { // in a fixed order, as a sum of floats depends on it
			var s blockSummary
			if err := stored.Load(stored.data, &s); err != nil {
				return none, err
			}
			for level := blockLevels - 1; level < len(measured); level++ {
				measured[level].add(s.shares[level])
			}
			for z := range s.coarse {
				copy(coarse.row(i%blocks.nx*(coarseSide-1), i/blocks.nx*(coarseSide-1)+z), s.coarse[z][:])
			}
		}
		sample := func(dst []int32, x, z, stride int) {
			coarse.sampleRow(dst, x/coarseStride, z/coarseStride, stride/coarseStride)
		}
		w := c.writer(out)
		for level := blockLevels; level < len(measured) && err == nil; level++ {
			nx, nz := c.info.Grid(assets.Tiles, level)
			err = parallel.With(c.ctx, nx*nz, func(t *tiler, i int) error {
				t.info, t.out = &c.info, w
				return t.put(level, i%nx, i/nx, sample, measured)
			})
		}
		return w.Fragment(), err
	})
}

// A sampler fills dst with every stride-th sample of row z from column x on. Beyond the world it repeats the edge.
type sampler func(dst []int32, x, z, stride int)

// sampleRow is a sampler for a window that holds all the samples asked for.
func (w *window) sampleRow(dst []int32, x, z, stride int) {
	row := w.row(w.Min.X, clamp(z, w.Min.Y, w.Max.Y-1))
	if x -= w.Min.X; stride == 1 && x >= 0 && x+len(dst) <= len(row) {
		copy(dst, row[x:])
		return
	}
	for i := range dst {
		dst[i] = row[clamp(x+i*stride, 0, len(row)-1)]
	}
}

func (t *tiler) put(level, x, z int, sample sampler, measured []patches) error {
	for row := range assets.TileSamples {
		sample(t.tile.Steps[row*assets.TileSamples:][:assets.TileSamples],
			(x*assets.TileQuads-1)<<level, (z*assets.TileQuads+row-1)<<level, 1<<level)
	}
	var finer patches
	if level > 0 {
		finer = measured[level-1]
	}
	measured[level].export(&t.tile, t.info, x, z, finer)
	return t.out.PutTile(level, x, z, &t.tile)
}
