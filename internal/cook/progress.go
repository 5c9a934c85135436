package cook

import (
	"io"
	"sync"

	"github.com/farfield/farfield/internal/cook/source"
)

// A Progress hears what the cook is doing and how much of the whole is done, from 0 to 1. It is called often, by one
// goroutine at a time, and done never falls.
type Progress func(doing string, done float64)

type stage int

const (
	surveying stage = iota
	texturing
	building
	meshing
	makingStandIns
	placing
	reading
	refining
	tiling
	painting
	paging
	writing
	stages
)

var stageNames = [stages]string{
	"placing objects", "making textures", "building models", "making clusters", "making stand-ins", "making proxies",
	"reading heights", "grading roads", "cutting tiles", "painting ground", "cutting pages", "writing",
}

// A meter turns the jobs finished in each stage into a share of the whole. The zero meter counts nothing.
type meter struct {
	report Progress

	mu      sync.Mutex
	weights [stages]float64 // each stage's share of the whole
	within  [stages]float64 // how much of it is done
}

// An estimate is a rough idea of a cook, made before it starts.
type estimate struct {
	nanoseconds           [stages]float64
	worldBytes, stepBytes float64
}

func estimateOf(src *source.World) (e estimate) {
	samples := float64(src.Samples[0]) * float64(src.Samples[1])
	texels := float64(src.Texels[0]) * float64(src.Texels[1])
	cost := [stages]float64{reading: 40 * samples, tiling: 45 * samples, painting: 90 * texels, paging: 30 * texels}
	e.worldBytes = 2*samples + texels
	if fineLevelsOf(src) > 0 {
		cost[refining] = 1e6 * float64(len(src.Decals))
	}
	cost[building], e.worldBytes = 5e5*float64(src.Buildings), e.worldBytes+3000*float64(src.Buildings)
	if src.DecalSource != nil {
		cost[refining] = 2000 * samples
	}
	for _, m := range src.Models {
		for p := range partsOf(m.Levels) {
			triangles := float64(len(p.Indices) / 3)
			switch {
			case p.Sheet != nil:
				triangles = 2 * float64(p.Sheet.Columns*p.Sheet.Rows)
			case p.Fetched != nil:
				triangles = float64(p.Fetched.Count)
			}
			if m.Continuous {
				cost[building] += 8000 * triangles
			}
			cost[meshing], e.worldBytes = cost[meshing]+500*triangles, e.worldBytes+8*triangles
		}
	}
	for _, t := range src.Textures {
		cost[texturing] += 60*float64(t.Side*t.Side) + 40*float64(t.Paged[0]*t.Paged[1])
		e.worldBytes += float64(t.Side*t.Side+t.Paged[0]*t.Paged[1]) / 2
	}
	if src.Placer != nil {
		cells := samples * src.Spacing[0] * src.Spacing[1] / (src.CellSize * src.CellSize)
		cost[placing] = min(2e5*cells, 10*texels)
		cost[surveying], cost[makingStandIns] = cost[placing], 5e6*float64(len(src.Models))
	}
	cost[writing] = 2 * e.worldBytes
	e.nanoseconds, e.stepBytes = cost, e.worldBytes+4*samples+3*texels
	return e
}

// plan weighs the stages. Only the estimate of the time left depends on it.
func (m *meter) plan(src *source.World, report Progress) {
	m.report, m.weights = report, estimateOf(src).nanoseconds
	var total float64
	for _, cost := range m.weights {
		total += cost
	}
	for s := range m.weights {
		m.weights[s] /= total
	}
}

// advance adds a share of a stage.
func (m *meter) advance(s stage, share float64) {
	if m.report == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.within[s] = min(m.within[s]+share, 1)
	var done float64
	for s, weight := range m.weights {
		done += weight * m.within[s]
	}
	m.report(stageNames[s], min(done, 0.999))
}

func (m *meter) finish() {
	if m.report != nil {
		m.report(stageNames[writing], 1)
	}
}

// A meteredFile advances a meter with each byte written.
type meteredFile struct {
	file    io.WriterAt
	meter   *meter
	perByte float64
}

// meteredFile starts the last stage, of which the other half is the wait for the drive.
func (c *cooker) meteredFile(file io.WriterAt) meteredFile {
	c.meter.advance(writing, 0)
	return meteredFile{file, &c.meter, 0.5 / float64(c.joined.Size())}
}

func (f meteredFile) WriteAt(p []byte, offset int64) (int, error) {
	f.meter.advance(writing, f.perByte*float64(len(p)))
	return f.file.WriteAt(p, offset)
}
