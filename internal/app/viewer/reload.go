package viewer

import (
	"slices"

	"github.com/farfield/farfield/scene"
)

// followWorld shows the next version of the world, if the watcher has one ready.
func (v *viewer) followWorld() {
	select {
	case version := <-v.Watcher.Versions:
		answer := v.session.Show(version)
		if answer.Err != nil {
			v.say(answer.Err.Error()) // it stays on screen in a place of its own
			return
		}
		for _, line := range answer.Lines() {
			v.Engine.Log(line)
		}
	default:
	}
}

// reloaded lets go of what the editor has taken from the old world.
func (v *viewer) reloaded() {
	edit := &v.editor
	edit.carried = scene.Entity{}
	if !edit.editing {
		return
	}
	chosen := edit.models[edit.chosen]
	edit.editing = false
	v.toggleEditing()
	edit.chosen = max(slices.Index(edit.models, chosen), 0)
}

// showReloading says on the HUD whether the world is being cooked, or why it cannot be.
func (v *viewer) showReloading() {
	v.hud.Cooking = v.Watcher.Busy()
	if broken := v.session.Broken; broken != v.shownBroken { //nolint:errorlint // whether it is another one
		v.shownBroken, v.hud.Problem = broken, ""
		if broken != nil {
			v.hud.Problem = broken.Error()
		}
	}
}
