package farfield

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/vt"
)

// Settings are the choices that may change between any two frames. A field that is zero takes its default.
type Settings struct {
	View   View
	FOV    float64       // degrees, vertically; 60
	Budget time.Duration // for streaming on the main loop, in each frame; 1 ms
	Error  float64       // of the terrain on screen, in pixels; 1

	// Cells are loaded within LoadRadius metres, and evicted EvictMargin metres beyond that. They are 768 and 128, but a
	// LoadRadius that is given takes the EvictMargin beside it, even if that is zero.
	LoadRadius, EvictMargin float64

	Anisotropy int // taps along a slanted pixel of the ground; 0 leaves it to the quality
	Composed   int // the most pages that one frame composes; 256

	// Time is the local solar time, which places the sun. Midnight is 24 hours, since 0 leaves the time to the world.
	Time time.Duration

	Prepass Prepass // of the depths of foliage
	Decode  Decode  // on the workers or on the GPU
	Grass   Grass   // round the camera; by default at high quality only

	Curvature Curvature // of the earth, in the picture

	// Off is the techniques that are switched off.
	Off Technique
	// Frozen holds streaming still, as it was for the last camera, while the camera moves on.
	Frozen bool
}

// DefaultSettings returns the settings of the zero Options.
func DefaultSettings() Settings { return Settings{}.withDefaults() }

func (s Settings) withDefaults() Settings {
	s.FOV, s.Budget, s.Error, s.Composed = cmp.Or(s.FOV, 60), cmp.Or(s.Budget, time.Millisecond), cmp.Or(s.Error, 1), cmp.Or(s.Composed, vt.MaxComposed)
	if s.LoadRadius == 0 {
		s.LoadRadius, s.EvictMargin = feature.DefaultLoadRadius, cmp.Or(s.EvictMargin, 128)
	}
	return s
}

// On reports whether a technique is in use.
func (s *Settings) On(t Technique) bool { return s.Off&t == 0 }

// timeless leaves out the time of day. That may change in every frame, and streaming does not depend on it.
func (s Settings) timeless() Settings {
	s.Time = 0
	return s
}

func validTime(t time.Duration) bool { return t >= 0 && t <= units.Day }

// TimeOfDay returns the time that is in force: that of the Settings, or else the world's.
func (e *Engine) TimeOfDay() time.Duration {
	if e.usable() != nil {
		return 0
	}
	return cmp.Or(e.Settings.Time, e.world.Sunlight().Time)
}

// check refuses what Set would.
func (s Settings) check() error {
	if s.View < 0 || s.View > ViewIDs {
		return fmt.Errorf("there is no view %d", int(s.View))
	}
	if !validTime(s.Time) {
		return fmt.Errorf("the setting time: %v is not within a day", s.Time)
	}
	s.View = ViewLit // the one view that has no name is valid too
	for _, key := range Keys() {
		if err := key.set(&s, key.Value(&s)); err != nil {
			return fmt.Errorf("the setting %s: %w", key.Name, err)
		}
	}
	return nil
}

func (e *Engine) checkSettings() error {
	e.Settings = e.Settings.withDefaults()
	if e.Settings.timeless() == e.checked && validTime(e.Settings.Time) {
		return nil
	}
	err := e.Settings.check()
	if err == nil {
		e.checked = e.Settings.timeless()
	}
	return err
}

// Anisotropy returns the taps along a slanted pixel of the ground that are in use.
func (e *Engine) Anisotropy() int {
	e = e.orZero()
	if e.options.Quality == QualityLow {
		return cmp.Or(e.Settings.Anisotropy, 2)
	}
	return cmp.Or(e.Settings.Anisotropy, vt.MaxAnisotropy)
}

// A Technique can be switched off, to show the fault that it cures. Techniques combine with |.
type Technique uint32

// The techniques. Switches says what each does.
const (
	Slicing Technique = 1 << iota
	Hysteresis
	Prediction
	Morph
	MipStream
	HLOD
	Compose
	Feedback
	Bias
	Zones
	Clusters
	Occlusion
	Streaming
	Backdrop
	TAA
)

// A Switch is a technique's name for Settings.Set.
type Switch struct {
	Technique     Technique
	Name, Meaning string
}

// Switches lists them all.
var Switches = [...]Switch{
	{Slicing, "slicing", "Load and unload in steps within the budget. Off: all at once, and frames hitch"},
	{Hysteresis, "hysteresis", "Keep cells, mips and mesh levels a little past need. Off: they reload and flicker at a border"},
	{Prediction, "prediction", "Fetch ahead of the motion. Off: on a slow drive detail arrives late"},
	{Morph, "morph", "Slide the terrain from one level to the next. Off: it pops"},
	{MipStream, "mipstream", "Load only the mips that can be seen. Off: every texture in range is loaded whole"},
	{HLOD, "hlod", "Show proxies for the cells that are too far to load. Off: the far field is bare"},
	{Compose, "compose", "Make ground texels finer than the baked ones on the GPU. Off: the ground near by is a blur"},
	{Feedback, "feedback", "Let the picture say which pages it needs. Off: geometry guesses, and loads what is hidden"},
	{Bias, "bias", "Blur the whole ground a little when its pages do not fit. Off: some are left out, in a patchwork"},
	{Zones, "zones", "Inside baked zones, draw and fetch from their lists. Off: hidden objects are drawn too"},
	{Clusters, "clusters", "Draw each part of a model with the detail that its size on screen needs. Off: the finest triangles that fit the budget"},
	{Occlusion, "occlusion", "Leave out the clusters that lie behind what has been drawn. Off: the same picture takes more triangles"},
	{Streaming, "streaming", "Load what the view needs, and evict to make room. Off: all that fits is loaded and nothing is evicted, so the rest of the world stays coarse"},
	{Backdrop, "backdrop", "Go on with land and sea beyond the world's edge, and keep the ground below the camera. Off: the world is a slab, with sky under it"},
	{TAA, "taa", "At high quality, blend each frame with those before it. Off: edges and leaves shimmer, and fades show their dither"},
}

// A View is what the picture shows: the world, or one part of the machinery.
type View int

// The views.
const (
	ViewLit      View = glsl.ViewLit
	ViewAlbedo   View = glsl.ViewAlbedo // unlit colour
	ViewClay     View = glsl.ViewClay   // bare terrain; nothing else is streamed
	ViewLOD      View = glsl.ViewLOD
	ViewCells    View = glsl.ViewCells
	ViewMips     View = glsl.ViewMips
	ViewPages    View = glsl.ViewPages
	ViewSharp    View = glsl.ViewSharp
	ViewWire     View = glsl.ViewWire
	ViewNav      View = glsl.ViewNav      // the lit world under its navigation mesh
	ViewZones    View = glsl.ViewZones    // the lit world with the outlines of the zones nearby
	ViewClusters View = glsl.ViewClusters // a colour for each cluster
	// ViewIDs is for Engine.ReadIDs, and not to be looked at. Settings.Set does not know it.
	ViewIDs View = glsl.ViewIDs
)

var viewNames = [...]string{
	ViewLit: "lit", ViewAlbedo: "albedo", ViewClay: "clay", ViewLOD: "lod", ViewCells: "cells", ViewMips: "mips", ViewPages: "pages",
	ViewSharp: "sharp", ViewWire: "wire", ViewNav: "nav", ViewZones: "zones", ViewClusters: "clusters", ViewIDs: "ids",
}

// ViewNames lists the views that Settings.Set knows, in order.
func ViewNames() []string { return slices.Clone(viewNames[:ViewIDs]) }

// String returns the view's name.
func (v View) String() string { return nameOf(int(v), viewNames[:]...) }

// nameOf returns the name that has a number, or the number if none has.
func nameOf(number int, names ...string) string {
	if number < 0 || number >= len(names) {
		return strconv.Itoa(number)
	}
	return names[number]
}

func (v View) usesPages() bool { return v != ViewClay && v != ViewIDs }

func (v View) isLit() bool { return v == ViewLit || v.hasOverlay() }

// hasOverlay reports whether the view is the lit one with shapes laid over it.
func (v View) hasOverlay() bool { return v == ViewNav || v == ViewZones }

func setView(s *Settings, name string) error {
	i := slices.Index(ViewNames(), strings.ToLower(name))
	if i < 0 {
		return fmt.Errorf("%q is not a view; choose from %s", name, strings.Join(ViewNames(), ", "))
	}
	s.View = View(i)
	return nil
}

// A Quality chooses the costly effects.
type Quality int

const (
	// QualityAuto is low on a software device, and high on any other.
	QualityAuto Quality = iota
	// QualityLow has the sky, the haze, the shadows of mountains and still water, all in the main pass.
	QualityLow
	// QualityHigh adds the shadows of objects, occlusion in corners, clouds, ripples, reflections and temporal anti-aliasing.
	QualityHigh
)

func (q Quality) on(device gpu.Info) Quality {
	if q == QualityLow || q != QualityHigh && device.Software {
		return QualityLow
	}
	return QualityHigh
}

// String returns "auto", "low" or "high".
func (q Quality) String() string { return nameOf(int(q), "auto", "low", "high") }

// UnmarshalText parses "low" or "high".
func (q *Quality) UnmarshalText(text []byte) error {
	i := slices.Index([]string{"low", "high"}, strings.ToLower(strings.TrimSpace(string(text))))
	if i < 0 {
		return fmt.Errorf("%q is not a quality; choose low or high", text)
	}
	*q = QualityLow + Quality(i)
	return nil
}
