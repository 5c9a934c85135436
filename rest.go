package farfield

import (
	"github.com/farfield/farfield/internal/textures"
	"github.com/farfield/farfield/streamer"
)

const (
	// restFrames is long enough for everything that is visited in rotation to have been visited twice.
	restFrames = 20
	// settledFrames outlasts everything that the engine does of its own accord.
	settledFrames = textures.LingerFrames + 20
)

// rest lets a still camera cost next to nothing: no selection is started that would give the same as the last one.
type rest struct {
	quiet       int // frames in a row in which streaming had nothing to do
	unchanged   int // selections in a row with the same causes
	causes      causes
	needs       uint64
	pageChanges int64
}

// causes is all that can change a selection, apart from a load and from the GPU's feedback.
type causes struct {
	camera    Camera
	settings  Settings
	now, next vramPlan
	cells     uint64
}

// observe ends a frame's streaming. pageChanges is the virtual texture's count.
func (r *rest) observe(busy bool, pageChanges int64) {
	r.quiet++
	if busy || pageChanges != r.pageChanges {
		r.quiet, r.unchanged = 0, 0
	}
	r.pageChanges = pageChanges
}

// sameCulling reports whether a frame that draws nothing may leave out the culling, because that would report what it has already.
// Culling is most of such a frame's cost. It still runs now and then, to notice objects that have moved.
func (r *rest) sameCulling() bool { return r.unchanged > restFrames && r.unchanged%restFrames != 0 }

// resting reports whether the next frames can go on drawing the last selection.
func (e *Engine) resting(mode drawMode) bool {
	r := &e.rest
	if r.quiet == 0 || r.causes.camera != e.camera.Camera {
		r.causes.camera, r.unchanged = e.camera.Camera, 0
		return false
	}
	now := causes{camera: e.camera.Camera, settings: e.Settings.timeless(), now: e.vram.now, next: e.vram.next}
	var needs uint64
	if e.features.models != nil {
		now.cells, needs = e.features.models.Digest(e.drawnCells())
	}
	r.unchanged++
	if now != r.causes || e.pendingRequests() > 0 {
		r.causes, r.unchanged = now, 0
	}
	// An object that moves past costs a selection now and then, and no more.
	sameNeeds := needs == r.needs
	r.needs = needs
	if mode == drawNothing {
		return sameNeeds && r.unchanged >= settledFrames // settling also waits for lingering mips to go
	}
	return sameNeeds && r.unchanged >= restFrames
}

// pendingRequests counts the items that are on their way, or have failed and may be wanted again.
func (e *Engine) pendingRequests() int {
	stats := e.ctx.Streamer.Stats()
	return stats.InFlight() + stats.Depth[streamer.Failed]
}
