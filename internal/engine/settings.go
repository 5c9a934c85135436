package engine

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/farfield/farfield/internal/render"
	"github.com/farfield/farfield/vt"
)

// Settings are the choices that may change between any two frames.
type Settings struct {
	View   render.View
	FOV    float64       // degrees, vertically
	Budget time.Duration // of streaming on the main loop, each frame
	Error  float64       // of the terrain, in pixels

	LoadRadius, EvictMargin float64 // metres

	Anisotropy int // of the ground; 0 leaves it to the quality
	Composed   int // pages in a frame, at most

	Slicing, Hysteresis, Prediction, Morph, HLOD, MipStream, Feedback, Bias, Compose, Zones bool

	// Frozen holds streaming still, with its source where it was, while the camera moves on.
	Frozen bool
}

// MaxRadius bounds the radius of a streaming source, in metres.
const MaxRadius = 8192

// DefaultSettings has every switch on.
func DefaultSettings() Settings {
	return Settings{
		FOV: 60, Budget: time.Millisecond, Error: 1, LoadRadius: 768, EvictMargin: 128, Composed: vt.MaxComposed,
		Slicing: true, Hysteresis: true, Prediction: true, Morph: true, HLOD: true, MipStream: true,
		Feedback: true, Bias: true, Compose: true, Zones: true,
	}
}

// A Switch turns off one technique, to show the fault that it cures.
type Switch struct {
	Name, Meaning string
	In            func(*Settings) *bool
}

// Switches lists them all.
var Switches = [...]Switch{
	{"slicing", "Load and unload in steps within the budget. Off: all at once, and frames hitch",
		func(s *Settings) *bool { return &s.Slicing }},
	{"hysteresis", "Keep cells, mips and mesh levels a little past need. Off: they reload and flicker at a border",
		func(s *Settings) *bool { return &s.Hysteresis }},
	{"prediction", "Fetch ahead of the motion. Off: on a slow drive detail arrives late",
		func(s *Settings) *bool { return &s.Prediction }},
	{"morph", "Slide the terrain from one level to the next. Off: it pops",
		func(s *Settings) *bool { return &s.Morph }},
	{"mipstream", "Load only the mips that can be seen. Off: every texture in range is loaded whole",
		func(s *Settings) *bool { return &s.MipStream }},
	{"hlod", "Show proxies for the cells that are too far to load. Off: the far field is bare",
		func(s *Settings) *bool { return &s.HLOD }},
	{"compose", "Make ground texels finer than the baked ones on the GPU. Off: the ground near by is a blur",
		func(s *Settings) *bool { return &s.Compose }},
	{"feedback", "Let the picture say which pages it needs. Off: geometry guesses, and loads what is hidden",
		func(s *Settings) *bool { return &s.Feedback }},
	{"bias", "Blur the whole ground a little when its pages do not fit. Off: some are left out, in a patchwork",
		func(s *Settings) *bool { return &s.Bias }},
	{"zones", "Inside baked zones, draw and fetch from their lists. Off: hidden objects are drawn too",
		func(s *Settings) *bool { return &s.Zones }},
}

// A Key is one name for --set and the console's set.
type Key struct {
	Name, Meaning string
	get           func(*Settings) string
	set           func(*Settings, string) error
}

// Value returns the key's value, as Settings.Set reads it.
func (k Key) Value(s *Settings) string { return k.get(s) }

// Keys lists every key.
func Keys() []Key {
	var keys []Key
	for _, s := range Switches {
		keys = append(keys, switchKey(s))
	}
	return append(keys,
		switchKey(Switch{"freeze", "Hold streaming still while the camera moves on", func(s *Settings) *bool { return &s.Frozen }}),
		numberKey("error", "The terrain's error on screen in pixels, which 95% of a frame stays within", 0.1, 64,
			func(s *Settings) *float64 { return &s.Error }),
		numberKey("radius", "Metres within which cells are loaded", 16, MaxRadius,
			func(s *Settings) *float64 { return &s.LoadRadius }),
		numberKey("margin", "Metres beyond the radius at which cells are evicted", 0, 4096,
			func(s *Settings) *float64 { return &s.EvictMargin }),
		numberKey("anisotropy", "Taps along a slanted pixel of the ground; 0 is 2 at low quality and 4 at high", 0, vt.MaxAnisotropy,
			func(s *Settings) *int { return &s.Anisotropy }),
		numberKey("composed", "The most pages that one frame composes", 1, vt.MaxComposed, func(s *Settings) *int { return &s.Composed }),
		numberKey("fov", "The vertical field of view in degrees", 1, 150, func(s *Settings) *float64 { return &s.FOV }),
		Key{"budget", "Streaming time on the main loop in each frame", func(s *Settings) string { return s.Budget.String() }, setBudget},
		Key{"view", "What is shown: " + render.ViewNames(), func(s *Settings) string { return s.View.String() },
			func(s *Settings, value string) error { return s.View.UnmarshalText([]byte(value)) }},
	)
}

// Set changes one key, or says why not and changes nothing.
func (s *Settings) Set(name, value string) error {
	var names []string
	for _, key := range Keys() {
		if strings.EqualFold(key.Name, strings.TrimSpace(name)) {
			return key.set(s, strings.TrimSpace(value))
		}
		names = append(names, key.Name)
	}
	return fmt.Errorf("%q is not a setting; choose from %s", name, strings.Join(names, ", "))
}

// OnOff spells a switch's state.
func OnOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// ParseOnOff reads a switch's state.
func ParseOnOff(value string) (bool, error) {
	switch strings.ToLower(value) {
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither on nor off", value)
}

func switchKey(w Switch) Key {
	return Key{w.Name, w.Meaning, func(s *Settings) string { return OnOff(*w.In(s)) }, func(s *Settings, value string) error {
		on, err := ParseOnOff(value)
		if err == nil {
			*w.In(s) = on
		}
		return err
	}}
}

func numberKey[T int | float64](name, meaning string, low, high float64, in func(*Settings) *T) Key {
	get := func(s *Settings) string { return strconv.FormatFloat(float64(*in(s)), 'g', -1, 64) }
	return Key{name, meaning, get, func(s *Settings, value string) error {
		n, err := strconv.ParseFloat(value, 64)
		if inRange := n >= low && n <= high; err != nil || !inRange {
			return fmt.Errorf("%q is not a number from %g to %g", value, low, high)
		}
		if float64(T(n)) != n {
			return fmt.Errorf("%q is not a whole number", value)
		}
		*in(s) = T(n)
		return nil
	}}
}

func setBudget(s *Settings, value string) error {
	d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(value, " ", "")))
	if err != nil || d < 10*time.Microsecond || d > time.Second {
		return fmt.Errorf("%q is not a time from 10us to 1s; write it like 0.5ms", value)
	}
	s.Budget = d
	return nil
}
