package vt

import (
	"cmp"
	"math"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/lod"
)

// Limits of a View's settings.
const (
	// MaxAnisotropy is what the border of a page allows.
	MaxAnisotropy = 4
	// MaxComposed bounds the pages that one frame composes.
	MaxComposed = glsl.ComposeJobs
)

// A View is what a frame looks at, and how. The zero values of all but Camera and Time are the best choices.
type View struct {
	Camera   lod.View
	Time     time.Duration // from any start
	Velocity mgl64.Vec3    // of the camera, in metres a second
	// Ground is the exact height under the camera, if GroundKnown. Otherwise
	// prediction uses heights that are four baked texels apart.
	Ground      float64
	GroundKnown bool

	// VisibleSet, if set, says which baked pages can be seen from here. Others are read only if feedback reports them.
	VisibleSet VisibleSet

	// CoverReach is how far round the camera grass is drawn, in metres. The pages that it needs are kept: see cover.go.
	CoverReach float64

	Anisotropy int // taps along a pixel's footprint, from 1 to MaxAnisotropy
	Composed   int // pages that the frame may compose, from 1 to MaxComposed

	Settling     bool // only the last of these frames will be seen, so only pages that feedback reports are loaded
	NoFeedback   bool // pages are chosen from geometry alone
	NoPrediction bool // no pages are fetched for a turn or for the way ahead
	NoBias       bool // a full cache leaves out the finest pages, and applies no mip bias
	NoStreaming  bool // all the baked pages that fit are loaded, and none is evicted
	NoCompose    bool // only baked levels are used
}

func (v *View) anisotropy() int {
	return min(max(cmp.Or(v.Anisotropy, MaxAnisotropy), 1), MaxAnisotropy)
}

func (v *View) composed() int { return min(max(cmp.Or(v.Composed, MaxComposed), 1), MaxComposed) }

// predicts reports whether pages are also chosen from geometry in this frame.
func (v *View) predicts() bool { return !v.Settling || v.NoFeedback }

// A VisibleSet is a potentially visible set of baked pages. Views are compared, so its type must be comparable, as a
// pointer is. Selection calls it, so it must change nothing.
type VisibleSet interface {
	MayBeVisible(page assets.Address) bool
}

// window is the Window block of shaders/vt/pages.glsl.
type window struct {
	centre                                [2]int32
	fraction, perMetre, offset, low, high [2]float32
	top, bottom, finest, anisotropy       int32
	bias                                  float32
	coverLevel                            int32
	coverReach                            float32
	_                                     float32
	camera                                [3]uint32
	_                                     float32
}

// SetView begins a frame.
func (t *Texture) SetView(v View) {
	was := t.view
	t.elapsed, was.Time = v.Time-was.Time, v.Time
	if was != v {
		t.quietFrames = 0
	}
	if was.Camera != v.Camera {
		t.viewChanged, t.cameraMoved = true, true
	}
	t.view = v
	t.window = window{top: int32(t.top), bottom: int32(t.bottom), finest: int32(t.finest()), anisotropy: int32(v.anisotropy())}
	w := &t.window
	for c, metres := range v.Camera.Position {
		w.camera[c] = uint32(int64(math.Round(metres * glsl.ReliefUnits)))
	}
	w.coverLevel, w.coverReach = int32(t.coverLevel()), float32(t.CoverReach())
	for c, metres := range [2]float64{v.Camera.Position[0], v.Camera.Position[2]} {
		at := min(max(metres/t.side[c], 0), t.span[c])
		if math.IsNaN(at) {
			at = 0
		}
		whole, margin := math.Floor(at), t.span[c]/(1<<22) // the margin exceeds the rounding error of float32
		w.centre[c], w.fraction[c], w.low[c], w.high[c] = int32(whole), float32(at-whole), float32(margin-at), float32(t.span[c]-margin-at)
		w.perMetre[c], w.offset[c] = float32(1/t.side[c]), float32(at*t.side[c]-metres)
	}
}

// finest returns the finest level in use.
func (t *Texture) finest() int {
	if t.view.NoCompose || t.composer.pipeline == nil {
		return 0
	}
	return t.bottom
}
