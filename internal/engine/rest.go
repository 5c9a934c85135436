package engine

import "github.com/farfield/farfield/streamer"

// dozeFrames is long enough for everything that takes turns to have had two.
const dozeFrames = 20

// rest lets a still camera cost next to nothing: a frame that would choose and ask for the same as the last one
// draws that choice again.
type rest struct {
	causes causes
	needs  uint64
	frames int // in a row, for which the causes have been the same
}

// causes is all that can change what a frame chooses, but for a load and what the GPU says it needs.
type causes struct {
	camera    Camera
	settings  Settings
	now, next plan
	cells     uint64
}

// resting reports whether this frame can do without Select and Demand.
func (e *Engine) resting(output Output) bool {
	r := &e.rest
	if r.frames++; e.quiet == 0 || r.causes.camera != e.camera {
		r.causes.camera, r.frames = e.camera, 0
		return false
	}
	cells, needs := e.renderer.Traces()
	if now := (causes{e.camera, e.Settings, e.memory.now, e.memory.next, cells}); now != r.causes || e.requests() > 0 {
		r.causes, r.frames = now, 0
	}
	same := needs == r.needs // someone who walks by costs a frame now and then, and no more
	if r.needs = needs; output == Blind {
		return same && r.frames >= restFrames // settling waits for lingering mips to go, too
	}
	return same && r.frames >= dozeFrames
}

// requests counts the items that are on their way, or have failed and may be wanted again.
func (e *Engine) requests() (n int) {
	stats := e.streamer.Stats()
	for _, waiting := range stageDepths(&stats) {
		n += waiting
	}
	return n + stats.Depth[streamer.Failed]
}
