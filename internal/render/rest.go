package render

import "math"

// Traces sums up what Select and Demand go by, beside the Frame and what is resident: the live cells, and what the
// picture needs of each model, to a quarter of an octave. While neither changes, both would do nothing new.
func (r *Renderer) Traces() (cells, needs uint64) {
	if r.scene == nil {
		return 0, 0
	}
	mix := func(sum *uint64, word uint64) { *sum = (*sum ^ *sum>>29 ^ word + 1) * 0x9e3779b97f4a7c15 }
	for _, cell := range r.scene.Live() {
		mix(&cells, uint64(cell.Version))
	}
	actors := r.scene.Actors()
	for i := range actors {
		mix(&needs, uint64(actors[i].Model))
	}
	for _, i := range r.models.active {
		n := &r.models.all[i].need
		mix(&needs, uint64(math.Float32bits(n.seen)>>21)<<32|uint64(math.Float32bits(n.soon)>>21))
	}
	return cells, needs
}
