package bench

import (
	"github.com/farfield/farfield"
	"github.com/farfield/farfield/internal/app/judge"
	"github.com/farfield/farfield/internal/app/report"
)

// A Judge compares frames with the true ground. The zero value has seen none.
type Judge struct {
	ground *judge.Ground
	holes  int
	errors []float64
}

// Add judges an engine's last frame.
func (j *Judge) Add(e *farfield.Engine) (err error) {
	if j.ground == nil {
		j.ground, err = judge.NewGround(e.World().World)
		if err != nil {
			return err
		}
	}
	frame, err := judge.FrameOf(e)
	if err != nil {
		return err
	}
	holes, err := frame.Holes(j.ground)
	if err != nil {
		return err
	}
	pixels, err := frame.Error(j.ground.Height)
	j.holes, j.errors = j.holes+holes, append(j.errors, pixels)
	return err
}

// Fill adds the verdict to a report, if there is one.
func (j *Judge) Fill(r *report.Report) {
	if len(j.errors) > 0 {
		r.Holes, r.ErrorPixels = &j.holes, report.Distribute(j.errors)
	}
}
