package cook

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/process"
)

// Version changes whenever the same source would cook to other bytes, and so retires the worlds in the cache.
const Version = 29

var le = binary.LittleEndian

// A cooker is the state of one cook.
type cooker struct {
	src   *source.World
	info  assets.Info
	out   *assets.Writer
	dir   string // for scratch files
	meter meter

	decals *decalIndex

	models   []model
	usage    []usage // by model, without the batches
	textures store
	saved    savings
	// A cell holds the Placer's objects, and those that were added.
	added map[image.Point][]assets.Object
}

// Cook writes src to path, on all cores. If it fails or ctx ends, path is as it was and no other file remains.
// Scratch files lie beside path, where there must be room for the world anyway; the system's temporary folder is
// often memory. progress may be nil.
func Cook(ctx context.Context, src *source.World, path string, progress Progress) error {
	_, err := cookWorld(ctx, src, path, progress)
	return err
}

// cookAloud is Cook with a bar, which it closes, and then a line on what was saved, in it and before it.
func cookAloud(ctx context.Context, src *source.World, path string, bar *Bar, before savings) error {
	saved, err := cookWorld(ctx, src, path, bar.Report)
	saved.copies, saved.bytes = saved.copies+before.copies, saved.bytes+before.bytes
	if bar.Close(); err == nil && saved.bytes > 0 {
		say(bar.out, "%v", saved)
	}
	return err
}

func cookWorld(ctx context.Context, src *source.World, path string, progress Progress) (savings, error) {
	target, err := output.Destination(path)
	if err != nil {
		return savings{}, err
	}
	c := &cooker{src: src, dir: filepath.Dir(target), meter: meter{report: progress}}
	err = c.cook(ctx, target)
	if failed, ok := errors.AsType[*fs.PathError](err); ok && output.IsTemporary(failed.Path) {
		err = fmt.Errorf("%s cannot be written: %w; make room in its folder, or choose another", path, failed.Err)
	}
	return c.saved, err
}

func (c *cooker) cook(ctx context.Context, path string) error {
	c.adopt()
	if slices.ContainsFunc(c.models, func(m model) bool { return m.isFetched() }) { // whose file stays in memory
		defer process.CollectOften()()
	}
	if err := c.describe(); err != nil {
		return err
	}
	blocks, err := newScratch(c.dir)
	if err != nil {
		return err
	}
	defer blocks.discard()
	pages, err := newScratch(c.dir)
	if err != nil {
		return err
	}
	defer pages.discard()
	c.textures.pages = assets.NewPageWriter(pages)
	// This Writer only checks the source, so that every pass can trust it.
	if _, err := assets.NewWriter(c.info, blocks); err != nil {
		return fmt.Errorf("the world cannot be cooked: %w", err)
	}
	c.meter.plan(&c.info, c.src.Placer != nil, c.sheetTriangles())

	// Objects go first: they are quick, and most of what a user can get wrong is in them.
	if err := c.cookObjects(ctx, blocks); err != nil {
		return err
	}
	if err := c.cookGround(ctx); err != nil {
		return err
	}
	return c.write(ctx, path, blocks, pages)
}

func (c *cooker) write(ctx context.Context, path string, sources ...scratch) error {
	var parked int64
	for _, file := range sources {
		stat, err := file.Stat()
		if err != nil {
			return err
		}
		parked += stat.Size()
	}
	c.out.UsePages(c.textures.pages)
	c.meter.begin(writing)
	err := output.Replace(path, func(file *os.File) error {
		// The other half of the stage is the wait for the drive.
		return c.out.Finish(ctx, meteredFile{file, &c.meter, 0.5 / float64(parked)})
	})
	if err == nil {
		c.meter.advance(1)
	}
	return err
}

// describe fills in c.info.
func (c *cooker) describe() error {
	s := c.src
	c.info = assets.Info{
		Samples: s.Samples, Spacing: s.Spacing, HeightBase: s.HeightBase, HeightStep: stepFor(s), Voids: s.Voids,
		Water: s.Water, Curved: s.Curved, Sun: s.Sun, Texels: s.Texels, CellSize: s.CellSize, Places: s.Places, Road: s.Road, Routes: s.Routes, Areas: s.Areas,
		ID: s.ID, Named: s.Named,
	}
	return c.describeModels()
}

// describeModels lists the models, materials and textures in c.info.
func (c *cooker) describeModels() error {
	for _, t := range c.textures.list {
		c.info.Textures = append(c.info.Textures, t.describe())
	}
	listed := map[assets.ObjectMaterial]bool{}
	list := func(m assets.ObjectMaterial) {
		if !listed[m] {
			listed[m], c.info.Materials = true, append(c.info.Materials, m)
		}
	}
	for part := range c.parts {
		list(part.Material)
	}
	c.info.Models = make([]assets.Model, len(c.models))
	for i := range c.models {
		for _, part := range c.models[i].parts { // the levels that are left of a continuous model may lack some
			list(part.material)
		}
		var err error
		if c.info.Models[i], err = c.models[i].describe(); err != nil {
			return fmt.Errorf("model %q: %w", c.models[i].Name, err)
		}
	}
	return nil
}

func (c *cooker) cookGround(ctx context.Context) error {
	heights, err := newScratch(c.dir)
	if err != nil {
		return err
	}
	defer heights.discard()
	squares, err := newScratch(c.dir)
	if err != nil {
		return err
	}
	defer squares.discard()

	f, err := c.readHeights(ctx, heights)
	if err != nil {
		return err
	}
	if err := c.cookTiles(ctx, f); err != nil {
		return err
	}
	c.decals = indexDecals(&c.info, c.src.Decals)
	p := newPyramid(&c.info, squares)
	if err := c.paint(ctx, f, p); err != nil {
		return err
	}
	heights.discard()
	return c.cookPages(ctx, p)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func clamp(v, low, high int) int { return min(max(v, low), high) }

// resize returns a slice of length n, in s's memory if it fits.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
