package viewer

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/internal/app/game"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/window"
)

// How far the crosshair reaches, in metres.
const useReach, editReach = 5, 150

// An editor acts on what is under the crosshair. It does so by console commands, so a window can do nothing that a script cannot.
type editor struct {
	editing bool
	models  []string
	chosen  int
	carried scene.Entity // picked up to be moved; its Model is empty if none is

	target    scene.Entity // under the crosshair; its Model is empty if none is
	ground    mgl64.Vec3
	hasGround bool
}

// aim finds what is under the crosshair, and says on the HUD what can be done with it.
func (v *viewer) aim() {
	edit, s := &v.editor, &v.hud.State
	edit.target, edit.hasGround, s.Crosshair, s.Target, s.Hint = scene.Entity{}, false, edit.editing || v.walking(), "", ""
	if !s.Crosshair {
		return
	}
	reach := float64(useReach)
	if edit.editing {
		reach = editReach
	}
	eye, forward := v.pilot.Position(), v.pilot.Forward()
	first, _ := v.e.Scene().Raycast(eye, forward, reach)
	ground, hasGround := v.e.Scene().RaycastGround(eye, forward, reach)
	edit.target, edit.ground, edit.hasGround = first.Object, ground.Point, hasGround
	t := &edit.target
	s.InReach = t.Model != "" || edit.editing && hasGround
	if t.Model != "" {
		s.Target = t.Model + ", " + v.session.Game.State(*t)
	}
	switch {
	case edit.carried.Model != "":
		s.Hint = "M: put " + edit.carried.Model + " here"
	case edit.editing:
		s.Hint = "click: place " + edit.models[edit.chosen] + "   [ ] model   M move   , . turn   - = scale   X remove   Z undo   F1 more"
	case t.Model != "" && game.Usable(t.Kind):
		s.Hint = "E: use"
	case t.Model != "":
		s.Hint = "X: remove"
	}
}

func (v *viewer) toggleEditing() {
	edit := &v.editor
	models, err := v.e.Scene().Models()
	if err != nil {
		v.log.add(err.Error())
		return
	}
	edit.models, edit.carried = models, scene.Entity{}
	if len(edit.models) == 0 {
		v.log.add("this world has no models to place")
		return
	}
	edit.editing, edit.chosen = !edit.editing, min(edit.chosen, len(models)-1)
}

// editKey handles the keys that change the world.
func (v *viewer) editKey(key window.Key) {
	edit := &v.editor
	target := &edit.target
	switch {
	case key == 'E' && v.walking() && target.Model != "":
		v.command(fmt.Sprintf("use %v", target.ID))
	case key == 'X' && target.Model != "":
		v.command(fmt.Sprintf("remove %v", target.ID))
	case key == 'Z' && (edit.editing || v.walking()):
		v.command("undo")
	case !edit.editing:
	case key == ']':
		edit.chosen = (edit.chosen + 1) % len(edit.models)
	case key == '[':
		edit.chosen = (edit.chosen + len(edit.models) - 1) % len(edit.models)
	case key == 'V' && target.Model != "":
		edit.chosen = max(slices.Index(edit.models, target.Model), 0)
	case key == 'M' && edit.carried.Model == "":
		edit.carried = *target
	case key == 'M' && edit.hasGround:
		v.command(fmt.Sprintf("move %v %.2f %.2f", edit.carried.ID, edit.ground[0], edit.ground[2]))
		edit.carried = scene.Entity{}
	case target.Model != "":
		if line := transformCommand(key, target); line != "" {
			v.command(line)
		}
	}
}

// transformCommand returns the command with which a key rotates, scales, aligns or lifts an object by a step, if it does.
func transformCommand(key window.Key, o *scene.Entity) string {
	const degrees, factor, metres = 15, 1.25, 0.25
	// step is -1 or 1 for the keys of a pair, and 0 for any other.
	step := func(less, more window.Key) float64 {
		return map[window.Key]float64{less: -1, more: 1}[key]
	}
	turn := func(angle float64, less, more window.Key) float64 {
		return math.Mod(angle+degrees*step(less, more), 360)
	}
	switch key {
	case ',', '.', 'K', 'I', 'J', 'L':
		return fmt.Sprintf("rotate %v %.3f %.3f %.3f", o.ID, turn(o.Yaw, ',', '.'), turn(o.Pitch, 'K', 'I'), turn(o.Roll, 'J', 'L'))
	case '-', '=':
		by := math.Pow(factor, step('-', '='))
		return fmt.Sprintf("scale %v %.6g %.6g %.6g", o.ID, o.Scale[0]*by, o.Scale[1]*by, o.Scale[2]*by)
	case 'U', 'O':
		return fmt.Sprintf("lift %v %.3f", o.ID, o.Lift+metres*step('U', 'O'))
	case 'T':
		return fmt.Sprintf("align %v %g", o.ID, 1-math.Ceil(o.Align))
	}
	return ""
}

// place puts the chosen model where the crosshair meets the ground, facing the camera.
func (v *viewer) place() {
	edit := &v.editor
	if !edit.hasGround {
		v.log.add(fmt.Sprintf("aim at the ground within %d m", editReach))
		return
	}
	v.command(fmt.Sprintf(`place "%s" %.2f %.2f %.0f`, edit.models[edit.chosen], edit.ground[0], edit.ground[2], math.Mod(v.pilot.Yaw+180, 360)))
}
