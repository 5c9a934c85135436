package viewer

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/hud"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/window"
)

// switchKeys follow farfield.Switches.
var switchKeys = [len(farfield.Switches)]window.Key{
	window.KeyF2, window.KeyF3, window.KeyF4, window.KeyF5, window.KeyF6, window.KeyF7, window.KeyF8, window.KeyF9, window.KeyF10, 'N', 'Y', ';', '/', '\\', '\'',
}

func help() [][2]string {
	var switches []string
	for _, s := range farfield.Switches {
		switches = append(switches, s.Name)
	}
	return [][2]string{
		{"mouse, arrows", "look"},
		{"W A S D", "move; Shift is faster; the wheel sets the speed of flight"},
		{"Space, E", "flying: up. On foot: jump; use a door, a chest or a villager"},
		{"Ctrl, Q", "flying: down"},
		{"G", "walk, or fly again"},
		{"B", "edit mode: click places; [ ] or V choose the model; M moves"},
		{", . I K J L", "editing: turn, pitch and roll what is under the crosshair"},
		{"- = U O T", "editing: shrink, grow, lower, lift it; align it with the ground"},
		{"X, Z", "on foot or editing: remove what is under the crosshair; undo"},
		{"Tab", "free the mouse, or take it again"},
		{"click", "why that pixel looks as it does"},
		{"1 to 9, 0", strings.Join(farfield.ViewNames()[:10], ", ")},
		{"F2 to F10, N Y ; / \\ '", strings.Join(switches, ", ")},
		{"T", "run the clock, or stop it; with Shift it runs backwards"},
		{"F", "freeze streaming, while the camera moves on"},
		{"H", "the HUD: full, brief, none"},
		{"P", "save a screenshot"},
		{"C", "capture a frame, under RenderDoc"},
		{"R", "back to the start"},
		{"F11", "fullscreen"},
		{"` (left of 1)", "the console; Page Up and Page Down scroll it"},
		{"F1", "this help"},
		{"Esc", "close this or the console; otherwise quit"},
	}
}

func (v *viewer) handle(event window.Event) {
	switch {
	case v.hud.Console && event.Kind != window.Clicked:
		v.consoleKey(event)
	case event.Kind == window.Clicked && event.Button == window.ButtonLeft && v.editor.editing:
		v.place()
	case event.Kind == window.Clicked && event.Button == window.ButtonLeft:
		// The picture may be drawn smaller than the window.
		size, shown := v.e.Size(), image.Pt(v.Window.Size())
		v.command(fmt.Sprintf("why %d %d", int(event.X)*size.X/max(shown.X, 1), int(event.Y)*size.Y/max(shown.Y, 1)))
	case event.Kind == window.Pressed && !event.Repeat:
		v.press(event.Key)
	}
}

func (v *viewer) press(key window.Key) {
	overlay, settings := &v.hud.State, &v.e.Settings
	if view := strings.IndexRune("1234567890", rune(key)); view >= 0 {
		settings.View = farfield.View(view)
	}
	if i := slices.Index(switchKeys[:], key); i >= 0 {
		s := farfield.Switches[i]
		settings.Off ^= s.Technique
		v.log.add(s.Name + "=" + farfield.Keys()[i].Value(settings))
	}
	switch key {
	case window.KeyEscape:
		v.quit, overlay.Help = overlay.Help == nil, nil
	case window.KeyF1:
		if overlay.Help == nil {
			overlay.Help = help()
		} else {
			overlay.Help = nil
		}
	case window.KeyTab:
		v.Window.Capture(!v.Window.Captured())
	case window.KeyF11:
		v.Window.SetFullscreen(!v.Window.Fullscreen())
	case window.KeyGrave:
		overlay.Console, v.prompt.skipTyped = true, true
	case 'F':
		settings.Frozen = !settings.Frozen
	case 'T':
		v.toggleClock()
	case 'H':
		overlay.Detail = (overlay.Detail + 1) % hud.Details
	case 'R':
		v.pilot.Motion = flight.Motion{Pose: v.Start}
		v.session.Game.Enter(v.pilot.Pose, false)
		v.jumped()
	case 'G':
		v.Path, v.pilot.Velocity = nil, mgl64.Vec3{}
		v.session.Game.Enter(v.pilot.Pose, !v.walking())
	case 'B':
		v.toggleEditing()
	case 'P':
		v.shoot = true
	case 'C':
		v.report(v.capture())
	default:
		v.editKey(key)
	}
}

// capture has RenderDoc capture the next frame. RenderDoc chooses how the file's name ends.
func (v *viewer) capture() error {
	earlier, _ := filepath.Glob("farfield_*.rdc") // the pattern is valid
	for _, file := range earlier {
		if err := v.Guard.Allow(file, output.Capture); err != nil {
			return err
		}
	}
	prefix, err := filepath.Abs("farfield")
	if err != nil {
		return err
	}
	return v.e.Capture(prefix)
}

// screenshot saves the picture as it is, HUD and all, under the first name that is free.
func (v *viewer) screenshot() {
	v.shoot = false
	for n := 1; ; n++ {
		file := fmt.Sprintf("farfield-%03d.png", n)
		if _, err := os.Lstat(file); err == nil {
			continue
		}
		if err := launch.SavePicture(v.e, file); err != nil {
			v.report(err)
		} else {
			v.Engine.Log("saved " + file)
		}
		return
	}
}

func (v *viewer) report(err error) {
	if err != nil {
		v.Engine.Log(err.Error())
	}
}
