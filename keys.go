package farfield

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/vt"
)

// A Key is a setting's name for Settings.Set, which takes text from a user.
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
	for _, w := range Switches {
		keys = append(keys, switchKey(w.Name, w.Meaning, func(s *Settings) bool { return s.On(w.Technique) }, func(s *Settings, on bool) {
			s.Off |= w.Technique
			if on {
				s.Off &^= w.Technique
			}
		}))
	}
	return append(keys,
		switchKey("freeze", "Hold streaming still while the camera moves on", func(s *Settings) bool { return s.Frozen }, func(s *Settings, on bool) { s.Frozen = on }),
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
		Key{"time", "The local solar time, as in 18:30, which places the sun. auto is the world's own", getTime, setTime},
		Key{"decode", "Where pages, mips, clusters and tiles are decoded: auto, cpu or gpu. auto is cpu on a software driver", func(s *Settings) string { return s.Decode.String() }, setDecode},
		autoSwitchKey("grass", "Grass, flowers and stones round the camera: auto, on or off. auto is on at high quality",
			GrassAuto, GrassOn, GrassOff, func(s *Settings) *Grass { return &s.Grass }),
		autoSwitchKey("curvature", "Whether the earth curves: auto, on or off. auto is on for a world cooked from a georeferenced heightmap, except in the clay view",
			CurvatureAuto, CurvatureOn, CurvatureOff, func(s *Settings) *Curvature { return &s.Curvature }),
		autoSwitchKey("prepass", "Whether the depths of foliage are drawn before its colours: auto, on or off. auto is off on a software driver",
			PrepassAuto, PrepassOn, PrepassOff, func(s *Settings) *Prepass { return &s.Prepass }),
		Key{"view", "What is shown: " + strings.Join(ViewNames(), ", "), func(s *Settings) string { return s.View.String() }, setView},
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

func switchKey(name, meaning string, get func(*Settings) bool, set func(*Settings, bool)) Key {
	spell := func(s *Settings) string {
		if get(s) {
			return "on"
		}
		return "off"
	}
	return Key{name, meaning, spell, func(s *Settings, value string) error {
		on, err := parseSwitch(value)
		if err == nil {
			set(s, on)
		}
		return err
	}}
}

// autoSwitchKey is a switch that can also be left to the engine. It takes the setting's three values.
func autoSwitchKey[T fmt.Stringer](name, meaning string, auto, on, off T, in func(*Settings) *T) Key {
	get := func(s *Settings) string { return (*in(s)).String() }
	return Key{name, meaning, get, func(s *Settings, value string) error {
		isOn, err := parseSwitch(value)
		switch {
		case strings.EqualFold(value, "auto"):
			*in(s) = auto
		case err != nil:
			return fmt.Errorf("%q is neither auto, on nor off", value)
		case isOn:
			*in(s) = on
		default:
			*in(s) = off
		}
		return nil
	}}
}

func parseSwitch(value string) (on bool, err error) {
	switch strings.ToLower(value) {
	case "on", "true", "yes", "1":
		return true, nil
	case "off", "false", "no", "0":
		return false, nil
	}
	return false, fmt.Errorf("%q is neither on nor off", value)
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

func getTime(s *Settings) string {
	if s.Time == 0 {
		return "auto"
	}
	return units.TimeOfDay(s.Time).String()
}

func setTime(s *Settings, value string) error {
	var t units.TimeOfDay
	if !strings.EqualFold(value, "auto") {
		if err := t.UnmarshalText([]byte(value)); err != nil {
			return err
		}
	}
	s.Time = time.Duration(t)
	return nil
}
