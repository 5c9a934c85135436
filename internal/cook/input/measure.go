package input

import (
	"context"
	"errors"
	"image"

	"github.com/farfield/farfield/internal/cook/input/ground"
	"github.com/farfield/farfield/internal/cook/step"
)

// measureLand is ground.Measure of the land as its tiles now are. The result is kept as a step, since hashing their bytes takes a tenth
// as long, and every cook and every shard needs it.
func (b *builder) measureLand(ctx context.Context) (ground.Stats, error) {
	program, err := step.Program()
	if err != nil || b.steps() == nil {
		return ground.Measure(ctx, b.land.field)
	}
	var h step.Hasher
	h.Add(program, "measure", b.land.geo, b.land.Bounds())
	for _, t := range b.land.tiles {
		t.DependOnAll(ctx, &h)
	}
	if h.Err() != nil { // for Measure to describe
		return ground.Measure(ctx, b.land.field)
	}
	r, err := step.Run(ctx, b.steps(), h.Key(), func(*step.Output) (ground.Stats, error) {
		stats, err := ground.Measure(ctx, b.land.field)
		return stats, errors.Join(err, b.opener.Unchanged())
	})
	if _, full := errors.AsType[step.WriteError](err); full {
		return ground.Measure(ctx, b.land.field)
	}
	return r.Value, err
}

// Depend implements source.Dependent. The statistics have a hash of each block of samples, but not of what has filled its voids.
func (l *land) Depend(h *step.Hasher, r image.Rectangle) {
	h.Add(l.scale, l.offset)
	for block, hash := range l.stats.Blocks(r.Intersect(l.Bounds())) {
		if hash != ground.HasVoids {
			h.Add(hash)
		} else {
			l.digests.Add(h, block.Intersect(r), l.Bounds().Max, l.Values)
		}
	}
}
