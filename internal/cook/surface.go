package cook

import (
	"image"
	"math"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
)

// A surveyor finds the ground's height and normal under texels. It holds only buffers.
//
// The bilinear surface has a slope that jumps at every sample, so lighting it shows a grid of facets. This uses the
// cubic B-spline of the samples instead, whose slope and curvature are both continuous and which never overshoots.
// Where texels are much larger than quads the spline is widened, so that every sample still counts.
type surveyor struct {
	source.Surface
	window     window
	east, down filter
	smoother   smoother
	metres     []float32 // the window's heights
	level      []float32 // each row of samples, filtered to the texels' columns
	slope      []float32 // the same for the slope to the east
}

// A filter holds, for a run of texels, the weights of the samples along one axis.
type filter struct {
	taps  int
	first []int // the first sample of each texel
	value []float32
	slope []float32 // per metre
}

// bandSamples bounds how many samples are read at once, for when one page covers a great many.
const bandSamples = 1 << 18

// surveyed returns the samples that survey reads for the texels in r.
func surveyed(info *assets.Info, t terraces, r image.Rectangle) image.Rectangle {
	first := func(axis, texel int) (sample, taps int) {
		var f filter
		f.design(texel, 1, info.Texels[axis], info.Samples[axis], info.Spacing[axis])
		return f.first[0], f.taps
	}
	west, across := first(0, r.Min.X)
	north, down := first(1, r.Min.Y)
	east, _ := first(0, r.Max.X-1)
	south, _ := first(1, r.Max.Y-1)
	return image.Rect(west, north, east+across, south+down).Inset(-t.passes)
}

func (s *surveyor) survey(f *field, info *assets.Info, t terraces, r image.Rectangle) error {
	s.east.design(r.Min.X, r.Dx(), info.Texels[0], f.width, info.Spacing[0])
	s.down.design(r.Min.Y, r.Dy(), info.Texels[1], f.height, info.Spacing[1])
	area := image.Rect(s.east.first[0], s.down.first[0], s.east.first[r.Dx()-1]+s.east.taps, s.down.first[r.Dy()-1]+s.down.taps)
	n := r.Dx()
	s.level, s.slope = resize(s.level, n*area.Dy()), resize(s.slope, n*area.Dy())

	// Heights are taken from a nearby one, so that float32 has all its digits for the slope.
	if err := s.window.load(f, image.Rect(0, 0, 1, 1).Add(area.Min)); err != nil {
		return err
	}
	origin := s.window.steps[0]
	rows := max(bandSamples/area.Dx(), 1)
	for top := area.Min.Y; top < area.Max.Y; top += rows {
		band, w := image.Rect(area.Min.X, top, area.Max.X, min(top+rows, area.Max.Y)), &s.window
		if err := w.load(f, band.Inset(-t.passes)); err != nil {
			return err
		}
		s.metres = resize(s.metres, len(w.steps))
		for i, h := range w.steps {
			s.metres[i] = float32(h-origin) * float32(info.HeightStep)
		}
		ground := s.smoother.smooth(s.metres, w, t)
		for z := band.Min.Y; z < band.Max.Y; z++ {
			row := (z - area.Min.Y) * n
			s.east.apply(s.level[row:][:n], s.slope[row:][:n], ground[(z-w.Min.Y)*w.Dx()+area.Min.X-w.Min.X:])
		}
	}

	s.Height, s.Normal = resize(s.Height, n*r.Dy()), resize(s.Normal, n*r.Dy())
	for z := range r.Dy() {
		s.finishRow(z, n, info.Metres(origin))
	}
	return nil
}

// finishRow filters north to south.
func (s *surveyor) finishRow(z, n int, origin float32) {
	taps, first := s.down.taps, (s.down.first[z]-s.down.first[0])*n
	value, slope := s.down.value[z*taps:][:taps], s.down.slope[z*taps:][:taps]
	levels, slopes := s.level[first:], s.slope[first:]
	heights, normals := s.Height[z*n:][:n], s.Normal[z*n:][:n]
	store := func(x int, h, dx, dz float32) {
		y := 1 / float32(math.Sqrt(float64(1+dx*dx+dz*dz)))
		heights[x] = origin + h
		normals[x][0], normals[x][1], normals[x][2] = -dx*y, y, -dz*y
	}
	if taps == 4 { // nearly always, and this loop runs for every texel of the world
		a, b, c, d := levels[:n], levels[n:][:n], levels[2*n:][:n], levels[3*n:][:n]
		e, f, g, h := slopes[:n], slopes[n:][:n], slopes[2*n:][:n], slopes[3*n:][:n]
		v0, v1, v2, v3, s0, s1, s2, s3 := value[0], value[1], value[2], value[3], slope[0], slope[1], slope[2], slope[3]
		for x := range heights {
			store(x, v0*a[x]+v1*b[x]+v2*c[x]+v3*d[x], v0*e[x]+v1*f[x]+v2*g[x]+v3*h[x], s0*a[x]+s1*b[x]+s2*c[x]+s3*d[x])
		}
		return
	}
	for x := range heights {
		var h, dx, dz float32
		for k, w := range value {
			level := levels[k*n+x]
			h, dx, dz = h+w*level, dx+w*slopes[k*n+x], dz+slope[k]*level
		}
		store(x, h, dx, dz)
	}
}

func (f *filter) apply(level, slope, row []float32) {
	for i := range level {
		value, rate := f.value[i*f.taps:][:f.taps], f.slope[i*f.taps:][:f.taps]
		var h, d float32
		for k, sample := range row[f.first[i]-f.first[0]:][:f.taps] {
			h, d = h+value[k]*sample, d+rate[k]*sample
		}
		level[i], slope[i] = h, d
	}
}

// design sets the weights for n texels from start on, along an axis with the given numbers of texels and samples.
func (f *filter) design(start, n, texels, samples int, spacing float64) {
	quadsPerTexel := float64(samples-1) / float64(texels)
	width := max(1, quadsPerTexel/2) // as wide as a box of one texel, by variance
	reach := int(math.Ceil(2 * width))
	f.taps = min(2*reach, samples)
	f.first, f.value, f.slope = resize(f.first, n), resize(f.value, n*f.taps), resize(f.slope, n*f.taps)
	clear(f.value)
	clear(f.slope)
	for i := range n {
		centre := (float64(start+i) + 0.5) * quadsPerTexel
		low := int(centre) - reach + 1
		first := clamp(low, 0, samples-f.taps)
		f.first[i] = first
		value, slope := f.value[i*f.taps:][:f.taps], f.slope[i*f.taps:][:f.taps]
		var values, slopes float32
		for k := low; k < low+2*reach; k++ {
			// Beyond the edge the ground goes on at the slope of its last quad, so the edge is lit like the rest.
			quad := clamp(k, first, first+f.taps-2)
			w, along := cubicSpline((float64(k)-centre)/width), float32(k-quad)
			value[quad-first] += w * (1 - along)
			value[quad-first+1] += w * along
			values += w
			// The slope of a cubic spline is the quadratic spline of the quads' slopes.
			w = quadraticSpline((float64(k) + 0.5 - centre) / width)
			slope[quad-first] -= w
			slope[quad-first+1] += w
			slopes += w
		}
		for k := range value {
			value[k] /= values
			slope[k] /= slopes * float32(spacing)
		}
	}
}

func cubicSpline(t float64) float32 {
	far, near := max(2-math.Abs(t), 0), max(1-math.Abs(t), 0)
	return float32((far*far*far - 4*near*near*near) / 6)
}

func quadraticSpline(t float64) float32 {
	far, near := max(1.5-math.Abs(t), 0), max(0.5-math.Abs(t), 0)
	return float32((far*far - 3*near*near) / 2)
}
