package visibility

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/pvs"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/vt"
)

// Options say what to bake for.
type Options struct {
	Size   units.Dims // of the picture
	FOV    float64    // degrees, vertically
	VRAM   int64
	Disk   streamer.Drive
	Speed  float64 // the camera's highest, in metres a second
	Radius float64 // of a zone, in metres

	Device   string
	Progress cook.Progress
	Log      func(message string)
}

func (o *Options) focal() float64 { return float64(o.Size.H) / 2 / math.Tan(o.FOV*math.Pi/360) }

// A bake holds the state of one call of Bake.
type bake struct {
	Options
	world   *assets.World
	grid    pvs.Grid
	zones   []pvs.Zone
	points  points
	engine  *farfield.Engine
	journal *journal
	blocks  blockLister
}

// The shares of the time that sampling and gathering take.
const sampleShare, gatherShare = 0.85, 0.12

// Bake writes a copy of a world, with zones, to a path that may be the world's own. If it fails, that file is as it was,
// and a journal beside it lets the same call resume.
func Bake(ctx context.Context, w *assets.World, path string, o Options) (_ *Report, err error) {
	b := &bake{Options: o, world: w, grid: pvs.Grid{Radius: o.Radius}, blocks: newBlockLister(w, &o)}
	b.blocks.models, err = w.ReadModels()
	if err != nil {
		return nil, err
	}
	b.zones, err = b.grid.Plan(&w.Info, b.blocks.height)
	if err != nil || b.blocks.err != nil {
		return nil, fmt.Errorf("%s cannot be baked: %w", w.Path(), errors.Join(err, b.blocks.err))
	}
	if len(b.zones) == 0 {
		return nil, fmt.Errorf("%s has no road and no active area to put zones over; add a [[road]] or an [[active]] table to its world.toml", w.Path())
	}
	b.points = planPoints(b.grid, b.zones, b.blocks.height)
	b.engine, err = openEngine(w, &o)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.engine.Close()) }()
	budget, err := b.budget()
	if err != nil {
		return nil, err
	}
	b.journal, err = openJournal(JournalOf(path), b.identity())
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, b.journal.close(err == nil)) }()
	if err := b.samplePoints(ctx); err != nil {
		return nil, err
	}

	demands, lists := make([]pvs.Demand, len(b.zones)), make([]pvs.List, len(b.zones))
	g := newGatherer(b)
	for i := range b.zones {
		demands[i], err = g.gather(i, &lists[i])
		if err != nil || ctx.Err() != nil {
			return nil, errors.Join(err, ctx.Err())
		}
		b.Progress("gathering", sampleShare+gatherShare*float64(i)/float64(len(b.zones)))
	}
	b.Progress("fitting and repacking", sampleShare+gatherShare)
	pvs.Fit(demands, b.blocks.cost, budget)
	if b.blocks.err != nil {
		return nil, b.blocks.err
	}
	order, shared := pvs.Order(demands)
	order = append(b.pinned(), order...)
	return b.report(demands, lists, budget, shared), b.write(ctx, path, demands, lists, order)
}

// JournalOf returns the file in which a bake to path keeps its progress.
func JournalOf(path string) string { return path + ".baking" }

// pinned returns the blocks that are loaded before the first frame.
func (b *bake) pinned() []assets.Address {
	blocks, levels := []assets.Address{{Table: assets.Tiles, Level: b.world.Levels(assets.Tiles) - 1}}, b.world.Levels(assets.Pages)
	for level := levels - 1; level >= max(levels-vt.PinnedLevels, 0); level-- {
		columns, rows := b.world.Grid(assets.Pages, level)
		for i := range columns * rows {
			blocks = append(blocks, assets.Address{Table: assets.Pages, Level: level, X: i % columns, Z: i / columns})
		}
	}
	return blocks
}

// budget returns how much VRAM a zone with its neighbours may take, and how much a step to a neighbour may read.
func (b *bake) budget() (pvs.Cost, error) {
	// A step includes one seek, and reads may fill this share of the remaining time.
	const headroom = 0.8
	seconds := b.grid.Step()/b.Speed - b.Disk.Seek.Seconds()
	if seconds <= 0 {
		return pvs.Cost{}, cli.Usagef("--disk %s cannot make one seek in a step of %.0f m at %g m/s; raise --radius or lower --speed", b.Disk, b.grid.Step(), b.Speed)
	}
	vram, err := b.engine.StreamableBytes(b.VRAM, b.Size.W, b.Size.H)
	if small, ok := errors.AsType[*farfield.VRAMError](err); ok {
		err = cli.Usagef("--vram: %w", small)
	}
	return pvs.Cost{VRAM: vram, Disk: int64(headroom * seconds * b.Disk.Rate)}, err
}

// identity describes all that the journal's results depend on.
func (b *bake) identity() string {
	var header [40]byte
	_, _ = b.world.Source().ReadAt(header[:], 0) // it has been read before; failing now only loses the journal
	return fmt.Sprintf("%d %x %g %g %d", journalVersion, header, b.Radius, b.focal(), len(b.points.all))
}

func (b *bake) samplePoints(ctx context.Context) error {
	done, all := b.journal.len(), len(b.points.all)
	if done > 0 {
		b.Log(fmt.Sprintf("Resuming at point %d of %d.", done, all))
	}
	s := sampler{bake: b}
	for i := done; i < all; i++ {
		b.Progress(fmt.Sprintf("sampling point %d of %d", i+1, all), sampleShare*float64(i-done)/float64(all-done))
		seen, err := s.sample(ctx, b.points.all[i])
		if err != nil {
			return err
		}
		if err := b.journal.add(seen.encode()); err != nil {
			return err
		}
	}
	return nil
}

func (b *bake) write(ctx context.Context, path string, demands []pvs.Demand, lists []pvs.List, order []assets.Address) error {
	blocks := map[assets.Address]assets.ZoneList{}
	for i, z := range b.zones {
		for _, w := range demands[i].Wants {
			if w.Dropped == pvs.Kept {
				lists[i].Needs = append(lists[i].Needs, w.Key)
			}
		}
		blocks[z.Address()], lists[i] = assets.ZoneList{Bytes: lists[i].Encode(), Low: z.Floor, High: z.Ceiling}, pvs.List{}
	}
	return output.Replace(path, func(file *os.File) error {
		return b.world.Repack(ctx, file, assets.Zones{Radius: b.Radius, Focal: b.focal()}, blocks, order)
	})
}
