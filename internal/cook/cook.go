package cook

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/process"
)

// Version changes whenever the same source would cook to other bytes, and so retires the whole worlds in the cache. Steps do not
// rely on it: see step.Program.
const Version = 37

var le = binary.LittleEndian

// A cooker is the state of one cook, or of one shard of it.
type cooker struct {
	ctx   context.Context //nolint:containedctx // a cooker lives for one cook, and any step may have to run any other
	src   *source.World
	store *step.Store
	shard shard
	meter meter

	// info has the world's sizes, which is all of an assets.Info that the steps of the ground may read.
	info  assets.Info
	lossy bool
	// program is part of every key, and sizes of those of all regions. identity, unless it is zero, stands for all of the source.
	program, sizes, identity step.Key

	refined  memo[image.Point, step.Result[refinedTile]]
	decals   *decalIndex
	models   []*model
	textures []*texture
	usage    []usage                         // by model, without the batches
	added    map[image.Point][]assets.Object // a cell holds the Placer's objects, and these
	keepers  []int                           // by texture of the source: itself, or the one that takes its place
	saved    savings

	// These steps are needed by several others.
	heights memo[image.Point, step.Result[heightSquares]]
	painted memo[assets.Address, step.Result[paintedPages]]

	// These limit the steps that run at once, of those that take much memory and all cores.
	largeModels, pagedTextures chan struct{}

	// A shard has no out.
	mu     sync.Mutex
	out    *assets.Writer
	joined *step.Joined // the scratch space of out
}

// Cook writes src to path, on all cores, and keeps nothing for another cook. If it fails or ctx ends, path is as it was and no other
// file remains. progress may be nil.
func Cook(ctx context.Context, src *source.World, path string, progress Progress) error {
	_, err := stepCache{}.cook(ctx, src, path, progress)
	return err
}

// A result is what there is to say about a cook.
type result struct {
	saved       savings
	ran, reused int64  // steps
	note        string // for the user, about where the steps are
}

// writeWorld cooks src to path, with the steps in a store.
func writeWorld(ctx context.Context, src *source.World, store *step.Store, path string, progress Progress) (r result, err error) {
	err = withCooker(ctx, src, store, progress, func(c *cooker) error {
		if err := c.assemble(new(step.Joined)); err != nil {
			return err
		}
		defer c.joined.Close()
		r.saved = c.saved
		return output.Replace(path, func(file *os.File) error { return c.out.Finish(ctx, c.meteredFile(file)) })
	})
	if failed, ok := errors.AsType[*fs.PathError](err); ok && output.IsTemporary(failed.Path) {
		err = fmt.Errorf("%s cannot be written: %w; make room in its folder, or choose another", filepath.Clean(path), failed.Err)
	}
	r.ran, r.reused = store.Counts()
	return r, err
}

// withCooker calls work with a new cooker. If a stored step turns out to be damaged, it does so once more, and that cooker checks
// every step before it is reused.
func withCooker(ctx context.Context, src *source.World, store *step.Store, progress Progress, work func(*cooker) error) error {
	if slices.ContainsFunc(src.Models, isFetched) { // whose file stays in memory
		defer process.CollectAfter(process.LargeArrays)()
	} else if src.Buildings > 0 { // whose models keep a record each
		defer process.CollectAfter(process.ManyRecords)()
	}
	for {
		c, err := newCooker(ctx, src, store)
		if err != nil {
			return err
		}
		c.meter.plan(src, progress)
		if err = cmp.Or(c.checkSource(), ctx.Err()); err == nil {
			err = work(c)
		}
		if err == nil {
			c.meter.finish()
		}
		if store.Verify || !errors.Is(err, step.ErrDamaged) && !errors.Is(err, assets.ErrDamaged) {
			return err
		}
		store.Verify = true
	}
}

func newCooker(ctx context.Context, src *source.World, store *step.Store) (c *cooker, err error) {
	c = &cooker{
		ctx: ctx, src: src, store: store, shard: whole, lossy: !src.Lossless, identity: src.Identity, added: map[image.Point][]assets.Object{},
		info: assets.Info{
			Samples: src.Samples, Spacing: src.Spacing, HeightBase: src.HeightBase, HeightStep: stepFor(src), Water: src.Water,
			Texels: src.Texels, CellSize: src.CellSize, FineLevels: fineLevelsOf(src),
		},
		largeModels: make(chan struct{}, 1), pagedTextures: make(chan struct{}, 2+runtime.GOMAXPROCS(0)/8),
	}
	if store.IsTemporary() { // whose keys need only differ from each other
		c.identity = step.KeyOf("temporary")
	} else if c.program, err = step.Program(); err != nil {
		return nil, fmt.Errorf("the program cannot read its own file, by which it tells its steps from those of another build: %w", err)
	}
	c.sizes = step.KeyOf(c.info, src.HeightStep, c.lossy)
	return c, c.adopt()
}

// listing returns all of an assets.Info that comes straight from the source.
func (c *cooker) listing() assets.Info {
	s, info := c.src, c.info
	info.Voids, info.Curved, info.Places, info.Road, info.Routes, info.Areas = s.Voids, s.Curved, s.Places, s.Road, s.Routes, s.Areas
	info.Buildings = s.Buildings
	info.ID, info.Named, info.Sun = s.ID, s.Named, s.Sun
	info.Location, info.Map = s.Location, s.Map
	return info
}

// checkSource lets every step trust the source.
func (c *cooker) checkSource() error {
	info := c.listing()
	for _, t := range c.textures {
		info.Textures = append(info.Textures, t.describe())
	}
	for _, m := range c.models {
		info.Models = append(info.Models, m.describe())
		for part := range partsOf(m.Levels) {
			info.Materials = append(info.Materials, part.Material)
		}
	}
	if _, err := assets.NewWriter(info, nil); err != nil {
		return fmt.Errorf("the world cannot be cooked: %w", err)
	}
	c.decals = indexDecals(&c.info, c.src.Decals)
	return c.checkWater()
}

// assemble runs or finds every step, and leaves c.out ready to be finished.
func (c *cooker) assemble(joined *step.Joined) error {
	c.joined = joined
	// Objects go first: they are quick, and most of what a user can get wrong is in them.
	return inOrder(c.survey, c.cookTextures, c.buildHierarchies, c.batch, c.cookObjects, c.cookGround, c.unchanged)
}

// cookObjects makes all that is not ground, and starts c.out on the way: a Writer must know every model and texture, and which there
// are depends on what the textures hold and on how the models are used.
func (c *cooker) cookObjects() error {
	info := c.listing()
	meshes, err := c.describeAssets(&info)
	if err != nil {
		return err
	}
	sheets, err := c.chooseStandIns(&info)
	if err != nil {
		return err
	}
	if c.out, err = assets.NewWriter(info, readOnly{c.joined}); err != nil {
		return fmt.Errorf("the world cannot be cooked: %w", err)
	}
	for i, mesh := range meshes {
		if err := c.out.AddMesh(i, mesh.Value.Geometry, c.joined.Add(mesh.Data)); err != nil {
			return err
		}
	}
	c.addTextures()
	if err := c.bakeImpostors(sheets); err != nil {
		return err
	}
	return c.cookCells(&info)
}

func (c *cooker) cookGround() error { return inOrder(c.readHeights, c.cookTiles, c.paint, c.cookPages) }

// readOnly is the scratch space of a Writer that only takes in what others have packed.
type readOnly struct{ *step.Joined }

func (readOnly) WriteAt([]byte, int64) (int, error) { return 0, errors.ErrUnsupported }

func ceilDiv(a, b int) int { return (a + b - 1) / b }

func clamp(v, low, high int) int { return min(max(v, low), high) }

// resize returns a slice of length n, in s's memory if it fits.
func resize[T any](s []T, n int) []T {
	if cap(s) < n {
		return make([]T, n)
	}
	return s[:n]
}
