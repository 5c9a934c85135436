package farfield

import (
	"github.com/farfield/farfield/block"
)

// restart closes the device with all that is on it, and opens the engine again on a world. It keeps what the program has given the engine.
func (e *Engine) restart(world World, file block.Source) error {
	changes, o := block.NewChanges(e.world.World, world.World), e.options
	if e.ctx.Streamer != nil {
		e.scene.Save()
	}
	if e.vram.now.budget > 0 {
		o.VRAM, o.Width, o.Height = e.vram.asked, e.vram.size.X, e.vram.size.Y
	}
	e.worker.close()
	if err := e.closeDevice(); err != nil {
		o.Log(err.Error())
	}
	*e = Engine{
		Settings: e.Settings, Results: e.Results, options: o, world: world, file: file, ownsWorld: e.ownsWorld, clock: e.clock,
		scene: e.scene, instances: e.instances, models: e.models, sources: e.sources, lastSource: e.lastSource,
	}
	frozen := e.Settings.Frozen
	e.Settings.Frozen, e.inFrame = false, true
	err := e.open()
	e.inFrame = false
	if err == nil {
		e.scene.Reload(changes)
	}
	for i := 0; i < len(e.models) && err == nil; i++ {
		err = e.install(e.models[i])
	}
	e.Settings.Frozen = frozen
	for i := 0; i < len(e.sources) && err == nil; i++ {
		err = e.sources[i].add()
	}
	return err
}
