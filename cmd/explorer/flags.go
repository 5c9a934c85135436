package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/launch"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/window"
)

// engineFlags are those of every command that streams.
type engineFlags struct {
	Size     units.Dims       `help:"The picture's size (1280x720)." placeholder:"WxH"`
	RAM      units.Size       `name:"ram" help:"The budget for streaming data in system memory." default:"256MiB" placeholder:"SIZE"`
	Budget   string           `help:"Streaming time on the main loop in each frame (1ms)." placeholder:"TIME"`
	Device   string           `help:"A number or part of a name from explorer devices." placeholder:"N|NAME"`
	Validate bool             `help:"Run under the Vulkan validation layer; any error fails the run."`
	View     string           `help:"What to show: ${views}." placeholder:"VIEW"`
	Quality  farfield.Quality `help:"low or high: whether to draw the costly effects (low on a software device, else high)." placeholder:"low|high"`
	FOV      string           `name:"fov" help:"The vertical field of view in degrees (60)." placeholder:"DEGREES"`
	Time     string           `help:"The local solar time, which places the sun (the world's own, or 16:00)." placeholder:"HH:MM"`
	Set      []string         `help:"Change a setting; explorer settings lists them." placeholder:"KEY=VALUE"`
	Throttle units.Rate       `help:"Read at most this fast, as in 20MB/s." placeholder:"RATE"`
	Disk     streamer.Drive   `help:"Model a drive in front of the file." placeholder:"dvd|hdd|ssd|RATE,SEEK"`
	Save     string           `help:"Keep the player and their changes in this folder. Without it only a window keeps them, in your data folder." placeholder:"DIR"`

	profileFlags
	Guard output.Guard `embed:""`
	Cook  input.Flags  `embed:"" group:"Flags for a heightmap or world.toml, as in cook build:"`

	windowed bool // the command will open a window
}

var defaultSize = units.Dims{W: 1280, H: 720}

type vramFlag struct {
	VRAM *units.Size `name:"vram" help:"A hard budget for all device memory (192MiB plus the render targets)." placeholder:"SIZE"`
}

func (f vramFlag) bytes() int64 {
	if f.VRAM == nil {
		return 0
	}
	return max(int64(*f.VRAM), 1)
}

func (f *engineFlags) settings() (farfield.Settings, error) {
	s := farfield.DefaultSettings()
	for _, flag := range [][2]string{{"budget", f.Budget}, {"view", f.View}, {"fov", f.FOV}, {"time", f.Time}} {
		if flag[1] == "" {
			continue
		}
		if err := s.Set(flag[0], flag[1]); err != nil {
			return s, cli.Usagef("--%s: %w", flag[0], err)
		}
	}
	for _, pair := range f.Set {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return s, cli.Usagef("--set %s: write it as KEY=VALUE; `explorer settings` lists the keys", pair)
		}
		if err := s.Set(key, value); err != nil {
			return s, cli.Usagef("--set %s: %w", pair, err)
		}
	}
	return s, nil
}

// with checks the flags, opens the world, and runs a command under any profilers. The command must have
// declared its own inputs and outputs to f.Guard, which with checks before any long work.
func (f *engineFlags) with(ctx context.Context, world string, streams cli.Streams, run func(launch.Config) error) error {
	o := launch.Config{
		Size: cmp.Or(f.Size, defaultSize), Save: f.Save,
		Options: farfield.Options{
			RAM: max(int64(f.RAM), 1), Device: f.Device, Validate: f.Validate, Throttle: float64(f.Throttle), Drive: f.Disk,
			Quality: f.Quality, Log: func(message string) { _, _ = fmt.Fprintln(streams.Err, message) },
		},
	}
	var err error
	if o.Settings, err = f.settings(); err != nil {
		return err
	}
	f.Guard.Writes("--cpuprofile", f.CPUProfile, output.Profile)
	f.Guard.Writes("--memprofile", f.MemProfile, output.Profile)
	f.Guard.WritesFolder("--save", f.Save, saveFileKind)
	// Cooking can take minutes, so the outputs and the display are checked before it starts.
	approve := func(read []string) error {
		if err := f.Guard.Approve(read); err != nil || !f.windowed {
			return err
		}
		return withoutWindow(window.Check())
	}
	if o.World, err = openWorld(ctx, world, f.Cook, approve, streams); err != nil {
		return err
	}
	err = errors.Join(f.profile(func() error { return run(o) }), o.World.Close())
	if small, ok := errors.AsType[*farfield.VRAMError](err); ok && !small.ByDriver && err.Error() == small.Error() {
		return cli.Usagef("--vram: %w", err)
	}
	return err
}

func saveFileKind(name string) *output.Kind {
	if strings.HasSuffix(name, ".ffs") || name == "writing.tmp" {
		return output.Save
	}
	return nil
}

type folderFlag struct {
	Output string `short:"o" required:"" help:"The folder for the results." placeholder:"DIR"`
}

func (f folderFlag) create() error { return os.MkdirAll(f.Output, 0o777) }
