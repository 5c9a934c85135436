package cook

// terraces says how to take the rounding out of heights before they are lit.
//
// Heights in whole metres turn a gentle slope into a staircase, and light draws every stair as a contour line. The
// true ground is within half a step of each sample, so the samples are smoothed, but never by more than that:
// stairs go, and anything larger stays sharp. Only the pages see this. Tiles keep the samples as they came.
type terraces struct {
	passes int
	slack  float32 // metres
	water  int32   // samples up to this level stay put, so that a sea does not rise towards its coast
}

func (c *cooker) terraces() terraces {
	in := &c.info
	t := terraces{slack: float32(c.src.HeightStep / 2), water: c.waterSteps()}
	// Where texels are no finer than quads, a normal is already the mean of several.
	if in.Texels[0] >= in.Samples[0] && in.Texels[1] >= in.Samples[1] {
		// One pass for each percent of slope that a stair has.
		t.passes = int(min(100*c.src.HeightStep/min(in.Spacing[0], in.Spacing[1]), 24))
	}
	return t
}

// A smoother holds the buffers for smoothing.
type smoother struct{ current, across []float32 }

// smooth returns a window's heights without their terraces. Each pass carries the effect of the window's edge one
// sample inwards, so with a margin of t.passes, neighbouring pages agree.
func (s *smoother) smooth(metres []float32, w *window, t terraces) []float32 {
	if t.passes == 0 {
		return metres
	}
	width, n := w.Dx(), len(metres)
	s.current, s.across = append(s.current[:0], metres...), resize(s.across, n)
	for range t.passes {
		for start := 0; start < n; start += width {
			from, to := s.current[start:][:width], s.across[start:][:width]
			to[0], to[width-1] = from[0], from[width-1]
			for x := 1; x < width-1; x++ {
				to[x] = (from[x-1] + 2*from[x] + from[x+1]) / 4
			}
		}
		for start := 0; start < n; start += width {
			row := s.across[start:][:width]
			north, south := row, row
			if start > 0 && start+width < n {
				north, south = s.across[start-width:][:width], s.across[start+width:][:width]
			}
			to, given, steps := s.current[start:][:width], metres[start:][:width], w.steps[start:][:width]
			for x := range to {
				if steps[x] > t.water {
					to[x] = given[x] + min(max((north[x]+2*row[x]+south[x])/4-given[x], -t.slack), t.slack)
				}
			}
		}
	}
	return s.current
}
