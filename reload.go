package farfield

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/internal/process"
	"github.com/farfield/farfield/internal/texturepages"
	"github.com/farfield/farfield/internal/textures"
	"github.com/farfield/farfield/streamer"
)

// A new version of the world is swapped in between two frames, so that no frame mixes the two: a new tile beside an old one would crack.
// Every feature reads the world through one pointer, to the engine's own copy, and that copy is overwritten while nothing else runs. Each
// resident item is then compared with the new file, and those that differ are loaded again before anything is selected.
//
// A world of another shape has other grids, on which every feature's tables are built. For that the engine starts again: see restart.go.

// Reloaded says what a Reload has done.
type Reloaded struct {
	// Restarted says that the world had another shape, so that everything was loaded again on a new device.
	Restarted bool
	// Blocks counts the resident items that were loaded again because they differ, by the names of their kinds, such as "tile" and "cell".
	Blocks map[string]int
}

// Reload shows a new version of the world from the next frame on, and loads again only what differs. It waits for the GPU, and for the
// drive to read the changes that are resident. The scene's changes are fitted to the new world as after a cook. Settings, sources,
// models and instances stay.
//
// If the terrain has another size, spacing or water level, or the cells another size, the engine restarts. Each Pass is then opened again,
// and GPU, Streamer, Index and VirtualTexture return new values. Scene does not.
//
// The engine closes the world when it has no more use for it. After an error it goes on showing the old one, if it can.
func (e *Engine) Reload(world World) (Reloaded, error) {
	if err := e.betweenFrames(); err != nil || world.World == e.world.World {
		return Reloaded{}, err
	}
	if world.World == nil {
		return Reloaded{}, errNoWorld
	}
	file, err := block.Open(world.World, e.options.Cold)
	if err != nil {
		return Reloaded{}, errors.Join(err, world.Close())
	}
	// The old file stays open meanwhile, since its name may have passed to the new one.
	old, oldFile, owned := e.world, e.file, e.ownsWorld
	done := Reloaded{Restarted: !e.canSwap(world)}
	if !done.Restarted {
		done.Blocks, err = e.swap(world, file)
	}
	// A swap that has failed leaves the features half changed.
	if done.Restarted || err != nil {
		done, err = Reloaded{Restarted: true}, e.restart(world, file)
	}
	if err != nil {
		e.failure = e.restart(old, oldFile)
		return done, errors.Join(fmt.Errorf("the new world cannot be shown: %w", err), e.failure, file.Close(), world.Close())
	}
	e.ownsWorld, err = true, oldFile.Close()
	if owned {
		err = errors.Join(err, old.Close())
	}
	return done, err
}

// canSwap reports whether the features that are open can follow a world.
func (e *Engine) canSwap(world World) bool {
	before, after := e.world.World, world.World
	addedTextures := slices.ContainsFunc(e.models, func(m *Model) bool { return len(m.cooked.Textures) > 0 })
	return before.SameShape(after) && (len(before.Models) > 0) == (len(after.Models) > 0) &&
		(texturepages.Needed(after.Textures) || !texturepages.Needed(before.Textures)) && (textures.SameLayout(before, after) || !addedTextures)
}

func (e *Engine) swap(world World, file block.Source) (changed map[string]int, err error) {
	c, s := &e.ctx, e.ctx.Streamer
	if e.features.models != nil {
		if err := e.vram.makeRoom(tableBytes + e.renderer.Models.TableBytes() + texturepages.TableBytes(world.Textures)); err != nil {
			return nil, err
		}
	}
	if err := e.stopStreaming(); err != nil {
		return nil, err
	}
	s.Replace(e.wrapSource(file), file.Size())
	changes := block.NewChanges(e.world.World, world.World)
	e.file, e.world, *c.World = file, world, *world.World

	e.scene.Reload(changes)
	e.features.horizon.Reload()
	b := c.Builder()
	e.reloadObjects(b, changes)
	if err := errors.Join(b.Err, e.pages.Reload(changes)); err != nil {
		return nil, err
	}
	changed = map[string]int{}
	compare := func(key streamer.Key) (streamer.Item, streamer.Change) { return changes.Of(s.Client(key.Kind), key.ID) }
	s.ReleaseChanged(func(key streamer.Key) (streamer.Item, streamer.Change) {
		it, change := compare(key)
		if change == streamer.Changed {
			changed[s.Name(key.Kind)]++
		}
		return it, change
	})
	c.Victims.DropChanged(compare)
	e.features.dropSelections()
	if err := errors.Join(c.Uploads.Finish(), e.renderer.Refresh(), e.vram.followAllocations(true), e.applySettings()); err != nil {
		return nil, err
	}
	if err := e.loadPinned(e.requestChanged); err != nil {
		return nil, err
	}
	e.rest = rest{}
	return changed, e.catchUp()
}

// stopStreaming waits for selection and for the GPU, and takes in what they have finished.
func (e *Engine) stopStreaming() error {
	e.scene.Save()
	e.worker.join()
	if e.worker.state == workerFinished {
		e.collectSelection()
	}
	if err := e.Drain(); err != nil {
		return err
	}
	e.ctx.Streamer.Begin(e.clock.now, uint64(e.ctx.Uploads.Completed()))
	return e.ctx.Uploads.Finish()
}

// reloadObjects brings up to date what the features for objects have taken from the world's lists of models and textures.
func (e *Engine) reloadObjects(b *feature.Builder, changes *block.Changes) {
	f := &e.features
	if f.models == nil {
		return
	}
	if f.proxies != nil { // or else only the program has models
		f.proxies.Reload(b, changes)
		f.selectors.proxies.Reload(f.proxies, changes)
	}
	f.textures.Reload(b, changes)
	f.selectors.textures.Reload(f.textures)
	if f.texturePages == nil {
		e.renderer.TexturePages = f.addTexturePages(b, 0, b.World.Textures, nil)
	} else if b.Err == nil {
		b.Err = f.texturePages.Reload(changes, textures.SameLayout(changes.Before, changes.After))
	}
	if b.Err != nil {
		return
	}
	f.models.Reload(b.World)
	f.selectors.models = models.NewSelector(f.models.Catalog, b.World.CellSize)
	for i := 0; i < len(e.models) && b.Err == nil; i++ {
		b.Err = e.giveSlot(e.models[i])
	}
	if b.Err == nil {
		b.Err = e.renderer.Models.Resize()
	}
}

// dropSelections makes the next frame select afresh. A released item keeps its memory until two snapshots have done without it.
func (f *features) dropSelections() {
	f.selected, f.next, f.unmarked, f.mipsUnsubmitted = new(selection), new(selection), false, false
	f.takeSnapshot(nil, nil)
	f.takeSnapshot(nil, nil)
}

// requestChanged asks for what a swap has released, and reports whether the waiting for it is over.
func (e *Engine) requestChanged() (done bool) {
	done = e.ctx.Streamer.WantChanged()
	return done && (e.features.models == nil || !e.drawsObjects() || e.features.models.RequestCells())
}

// catchUp streams some frames without drawing them, for what the new world has and the old one lacked: a first object in a cell, or a new
// model's pages and mips. Selection would show a coarser proxy meanwhile, also of the cells beside it.
func (e *Engine) catchUp() error {
	const (
		feedbackFrames = 4 // until the GPU has said what the objects need
		maxFrames      = 120
		maxTime        = 200 * time.Millisecond
	)
	if e.camera.time == 0 || e.Settings.Frozen {
		return nil
	}
	start := process.Now()
	for frames, idle := 0, 0; idle < feedbackFrames && frames < maxFrames && (e.clock.fixed || process.Since(start) < maxTime); frames++ {
		if err := e.streamInPlace(); err != nil {
			return err
		}
		idle++
		if !e.ctx.Streamer.Idle() || e.features.changing() {
			idle = 0
		}
	}
	return nil
}
