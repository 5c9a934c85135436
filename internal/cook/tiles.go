package cook

import (
	"context"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/parallel"
)

// A tiler cuts a field into tiles. A block of heights holds whole tiles of the lower levels. The upper ones span many
// blocks, and are made when all of those have reported their share of the errors.
type tiler struct {
	*cooker
	field  *field
	floor  int32       // the water's level, in steps
	shares [][]patches // for each block, by level; only levels that upper tiles need
}

// A tileWorker is one core's buffers.
type tileWorker struct {
	window
	gauge gauge
	tile  assets.QuantisedTile
}

func (c *cooker) cookTiles(ctx context.Context, f *field) error {
	t := &tiler{cooker: c, field: f, floor: c.waterSteps()}
	nx, nz := ceilDiv(f.width-1, blockQuads), ceilDiv(f.height-1, blockQuads)
	t.shares = make([][]patches, nx*nz)
	c.meter.begin(tiling)
	err := metered(ctx, &c.meter, nx*nz, func(w *tileWorker, i int) (err error) {
		t.shares[i], err = t.cutBlock(w, i%nx, i/nx)
		return err
	})
	if err != nil {
		return err
	}
	return t.cutUpperLevels(ctx)
}

func (t *tiler) cutBlock(w *tileWorker, bx, bz int) ([]patches, error) {
	quads := square(bx, bz, blockQuads).Intersect(t.field.quads())
	// A tile reaches one sample of its level beyond each edge.
	if err := w.load(t.field, square(bx, bz, blockQuads).Inset(-coarseStride)); err != nil {
		return nil, err
	}
	for i, h := range w.steps {
		w.steps[i] = max(h, t.floor)
	}
	measured := make([]patches, t.info.Levels(assets.Tiles))
	for level := range measured {
		if level == 0 {
			measured[0] = measureFinest(&w.window, quads)
		} else {
			sample := w.sampleRow
			if level >= blockLevels {
				sample = t.coarseRow
			}
			measured[level] = w.gauge.measure(&w.window, quads, level, t.field, sample)
			measured[level].bound(measured[level-1])
		}
		if level >= blockLevels {
			continue
		}
		side := assets.TileQuads << level
		for z := quads.Min.Y / side; z*side < quads.Max.Y; z++ {
			for x := quads.Min.X / side; x*side < quads.Max.X; x++ {
				if err := t.put(&w.tile, level, x, z, w.sampleRow, measured); err != nil {
					return nil, err
				}
			}
		}
	}
	clear(measured[:min(blockLevels-1, len(measured))])
	return measured, nil
}

func (t *tiler) cutUpperLevels(ctx context.Context) error {
	measured := make([]patches, t.info.Levels(assets.Tiles))
	for level := blockLevels - 1; level < len(measured); level++ {
		measured[level] = newPatches(t.field.quads(), level)
		for _, share := range t.shares { // in a fixed order, as a sum of floats depends on it
			measured[level].add(share[level])
		}
	}
	for level := blockLevels; level < len(measured); level++ {
		nx, nz := t.info.Grid(assets.Tiles, level)
		err := parallel.With(ctx, nx*nz, func(tile *assets.QuantisedTile, i int) error {
			return t.put(tile, level, i%nx, i/nx, t.coarseRow, measured)
		})
		if err != nil {
			return err
		}
	}
	return nil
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

// coarseRow is the sampler for the upper levels.
func (t *tiler) coarseRow(dst []int32, x, z, stride int) {
	for i := range dst {
		dst[i] = max(t.field.coarse[t.field.coarseIndex(x+i*stride, z)], t.floor)
	}
}

func (t *tiler) put(tile *assets.QuantisedTile, level, x, z int, sample sampler, measured []patches) error {
	for row := range assets.TileSamples {
		sample(tile.Steps[row*assets.TileSamples:][:assets.TileSamples],
			(x*assets.TileQuads-1)<<level, (z*assets.TileQuads+row-1)<<level, 1<<level)
	}
	var finer patches
	if level > 0 {
		finer = measured[level-1]
	}
	measured[level].export(tile, &t.info, x, z, finer)
	return t.out.PutTile(level, x, z, tile)
}
