// Package console is the commands that work alike in the window and in a script.
//
// A command does not know which of them it runs in. It changes the engine or the camera, and lets frames pass through
// its Session: a window draws them, and a script only counts them, which is why a script can wait a minute in a moment.
package console

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/flight"
	"github.com/farfield/farfield/internal/app/game"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/textio"
	"github.com/farfield/farfield/internal/watch"
)

// A Session is an engine and its camera, under someone's command.
type Session struct {
	Engine *farfield.Engine
	Game   *game.Game
	Camera *flight.Motion
	// Guard approves the files that commands write.
	Guard *output.Guard
	// Step lets one frame pass, and calls Advance before it.
	Step func(ctx context.Context) error
	// Live says that Step draws, on the real clock. Otherwise the commands that need a picture draw their own.
	Live bool
	// Teleported, if set, hears that a command has moved the camera.
	Teleported func()

	// Watcher makes new versions of the world. Broken is why the last of them could not be shown, or nil.
	Watcher *watch.Watcher
	Broken  error
	// Reloaded, if set, hears that the engine has taken one.
	Reloaded func()

	declared map[string]bool // the files that the versions have added to the Guard
	sources  []*farfield.Source
	walking  *walkOrder
}

// NewSession takes up the game in an engine's save. If resume is set and the save has a player, the camera goes to where
// they were. Otherwise the player starts at the camera, flying.
func NewSession(e *farfield.Engine, camera *flight.Motion, resume bool) (*Session, error) {
	g, err := game.New(e.World().World, e.Scene())
	if err != nil {
		return nil, err
	}
	if pose, saved := g.Resume(); saved && resume {
		camera.Pose = pose
	} else {
		g.Enter(camera.Pose, false)
	}
	return &Session{Engine: e, Game: g, Camera: camera, declared: map[string]bool{}}, nil
}

// A result is what a command has to say: its fields as JSON, and its lines in words.
type result interface{ Lines() []string }

// An Answer is a command's result or its error.
type Answer struct {
	result result
	Err    error
}

// JSON returns the answer as one line, without a line break.
func (a Answer) JSON() []byte {
	var fields []byte
	if a.Err == nil {
		fields, a.Err = json.Marshal(a.result)
	}
	switch {
	case a.Err != nil:
		message, _ := json.Marshal(a.Err.Error()) // a string always encodes
		return fmt.Appendf(nil, `{"ok":false,"error":%s}`, message)
	case len(fields) <= len("{}"):
		return []byte(`{"ok":true}`)
	}
	return append([]byte(`{"ok":true,`), fields[1:]...)
}

// Lines returns the answer in words.
func (a Answer) Lines() []string {
	if a.Err != nil {
		return strings.Split(a.Err.Error(), "\n")
	}
	return a.result.Lines()
}

// A command's usage is its name and its arguments, which are in capitals.
type command struct {
	usage, meaning string
	run            func(s *Session, ctx context.Context, args *arguments) (result, error)
}

func commands() []command {
	return []command{
		{"goto X Z", "Stand on the ground there, once it has loaded", (*Session).goTo},
		{"goto PLACE", "The same, at a named place, or at LON,LAT in degrees", (*Session).goToPlace},
		{"walk X Z", "Go straight there on foot, or until something is in the way", (*Session).walk},
		{"drop X Y Z", "Let go there at once, and fall", (*Session).drop},
		{"fly", "Stop walking", (*Session).fly},
		{"pose POSE", "Fly to x,y,z,yaw,pitch at once", (*Session).pose},
		{"where", "The position of the feet, and the camera's pose", (*Session).where},
		{"wait SECONDS", "Let time pass", (*Session).wait},
		{"objects RADIUS", "The objects and roamers nearby, nearest first", (*Session).objects},
		{"models", "What can be placed", (*Session).models},
		{"place MODEL X Z", "Stand a new object on the ground", (*Session).put},
		{"place MODEL X Z YAW", "The same, turned", (*Session).put},
		{"move ID X Z", "Stand an object elsewhere", (*Session).move},
		{"rotate ID YAW", "Turn an object to that heading, in degrees", (*Session).rotate},
		{"rotate ID YAW PITCH ROLL", "The same, and tilt it", (*Session).rotate},
		{"scale ID FACTOR", "Give an object that scale", (*Session).scale},
		{"scale ID X Y Z", "The same, along each of its model's axes", (*Session).scale},
		{"align ID SHARE", "Lean an object with the ground: from 0, upright, to 1", (*Session).align},
		{"lift ID METRES", "Keep an object that high above the ground", (*Session).lift},
		{"remove ID", "Take an object away; fell a tree", (*Session).remove},
		{"use ID", "Open or close a door, loot a chest, talk to a villager", (*Session).use},
		{"undo", "Take back the last of those edits", (*Session).undo},
		{"quests", "The accepted quests, and the coins", (*Session).quests},
		{"route X Z X Z", "A way on foot over the loaded cells", (*Session).route},
		{"export FILE", "Write the placed and edited objects as tables for a world.toml", (*Session).export},
		{"reload", "Cook the world again if need be, and swap in what has changed", (*Session).reload},
		{"save", "Answer once everything so far is on the disk", (*Session).save},
		{"source add X Z RADIUS", "Keep the cells round a further place loaded", (*Session).addSource},
		{"source ready ID", "Whether they are", (*Session).sourceReady},
		{"source remove ID", "Let them go", (*Session).removeSource},
		{"set KEY VALUE", "Change a setting; `explorer settings` lists them", (*Session).set},
		{"vram SIZE", "Change the VRAM budget", (*Session).vram},
		{"invalidate X Z RADIUS", "Compose the ground's fine pages there again", (*Session).invalidate},
		{"shot FILE", "Save a frame as a PNG", (*Session).shot},
		{"stats", "A report on a frame", (*Session).stats},
		{"why PX PY", "What that pixel shows, and what holds it back", (*Session).why},
		{"help", "This list", (*Session).help},
	}
}

// Run runs one line.
func (s *Session) Run(ctx context.Context, line string) Answer {
	line = tidy(line)
	if err := textio.Check(line); err != nil {
		return Answer{Err: err}
	}
	words := strings.Fields(line)
	if len(words) == 0 {
		return Answer{result: done{}}
	}
	var similar []string
	for _, c := range commands() {
		name, parameters := c.split()
		if strings.EqualFold(name[0], words[0]) {
			similar = append(similar, c.usage)
		}
		if len(words) < len(name) || !strings.EqualFold(strings.Join(name, " "), strings.Join(words[:len(name)], " ")) {
			continue
		}
		if args, ok := parseArguments(line, len(name), parameters); ok {
			out, err := c.run(s, ctx, args)
			return Answer{out, err}
		}
	}
	if len(similar) == 0 {
		return Answer{Err: fmt.Errorf("%q is not a command; help lists them", words[0])}
	}
	return Answer{Err: fmt.Errorf("write it as: %s", strings.Join(similar, ", or "))}
}

func (c *command) split() (name, parameters []string) {
	words := strings.Fields(c.usage)
	for i, word := range words {
		if word == strings.ToUpper(word) {
			return words[:i], words[i:]
		}
	}
	return words, nil
}

// done is the result of a command that has nothing to add.
type done struct{ words string }

func (d done) Lines() []string { return []string{d.words} }

type helpResult struct {
	Commands []string `json:"commands"`
}

func (h helpResult) Lines() []string { return h.Commands }

func (*Session) help(context.Context, *arguments) (result, error) {
	var h helpResult
	for _, c := range commands() {
		h.Commands = append(h.Commands, fmt.Sprintf("%-24s %s", c.usage, c.meaning))
	}
	return h, nil
}
