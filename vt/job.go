package vt

import (
	"math"
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/glsl"
)

// The Jobs buffer of shaders/vt/compose.glsl holds all that the GPU needs to compose a frame's pages, apart from texels: the jobs, their
// decals, their heights, their splats and those splats' weights. Positions are metres from the corner of the page, so that float32 is
// exact enough in any world.
const (
	decalsOffset   = glsl.ComposeJobs * unsafe.Sizeof(job{})
	reliefOffset   = decalsOffset + glsl.ComposeDecals*unsafe.Sizeof(decal{})
	splatsOffset   = reliefOffset + 4*glsl.ComposeHeights
	weightsOffset  = splatsOffset + glsl.ComposeSplats*unsafe.Sizeof(splat{})
	jobBufferBytes = weightsOffset + 64<<10

	// maxJobNodes is the most height samples along a composed page and its border.
	maxJobNodes = reliefNodes/2 + 3
)

type job struct {
	origin            [2]uint32  // of the page, in 1/glsl.GroundUnits metres, wrapping
	texel             [2]float32 // metres
	within            [2]float32 // the page's corner, in the source's texels
	scale             float32    // the source's texels in one of the page's
	slot              uint32     // the source's: x, y and layer, a byte each
	firstNode         [2]int32   // the first height sample that is given, counted from the source's corner
	relief, nodes     int32      // the index of those samples, and how many lie along a side
	decals, decalsEnd int32
	splats, splatsEnd int32
	firstWeight       [2]int32 // the first texel of the source's mask that has a weight
	weightSide, _     int32
}

type decal struct {
	from, direction        [2]float32
	span, halfWidth, along float32
	style                  uint32 // sRGB in three bytes, then the surface and the flags
}

// A jobList is jobs with all that they point to.
type jobList struct {
	jobs    []job
	decals  []decal
	relief  []float32
	splats  []splat
	weights []byte
}

// mappedJobList returns an empty list in a Jobs buffer. That memory is write-combined, and reading it is very slow. So the list
// holds slices of it and no pointer, since Go checks a pointer for nil by reading through it.
func mappedJobList(mapped []byte) jobList {
	return jobList{
		gpu.AsSlice[job](mapped[:decalsOffset])[:0],
		gpu.AsSlice[decal](mapped[decalsOffset:reliefOffset])[:0],
		gpu.AsSlice[float32](mapped[reliefOffset:splatsOffset])[:0],
		gpu.AsSlice[splat](mapped[splatsOffset:weightsOffset])[:0],
		mapped[weightsOffset:jobBufferBytes][:0],
	}
}

func (b *jobList) hasRoom() bool {
	return len(b.decals)+assets.MaxDecals <= glsl.ComposeDecals && len(b.relief)+maxJobNodes*maxJobNodes <= glsl.ComposeHeights &&
		len(b.splats)+assets.MaxSplats <= glsl.ComposeSplats && len(b.weights)+assets.MaxSplats*maxJobWeights*maxJobWeights <= int(jobBufferBytes-weightsOffset)
}

// filled appends the parts of the buffer that the list has filled, for a copy to the same places in another.
func (b *jobList) filled(to []gpu.BufferCopy) []gpu.BufferCopy {
	for _, part := range [...][2]uintptr{
		{0, uintptr(len(b.jobs)) * unsafe.Sizeof(job{})}, {decalsOffset, uintptr(len(b.decals)) * unsafe.Sizeof(decal{})},
		{reliefOffset, 4 * uintptr(len(b.relief))}, {splatsOffset, uintptr(len(b.splats)) * unsafe.Sizeof(splat{})}, {weightsOffset, uintptr(len(b.weights))},
	} {
		if part[1] > 0 {
			to = append(to, gpu.BufferCopy{From: int64(part[0]), To: int64(part[0]), Size: int64(part[1])})
		}
	}
	return to
}

// add adds the job that composes a page from its source.
func (b *jobList) add(y *pyramid, p page, from *source, own *pictures) {
	corner, size := y.bounds(p)
	u, v, side := from.locate(p)
	sx, sy, layer := slotPosition(from.slot)
	j := job{
		within: [2]float32{u * assets.PageTexels, v * assets.PageTexels}, scale: side, slot: uint32(sx | sy<<8 | layer<<16),
		relief: int32(len(b.relief)), nodes: int32(max(side*reliefNodes, 1)) + 3, decals: int32(len(b.decals)),
	}
	for c, at := range [2]float32{u, v} {
		j.origin[c], j.texel[c] = uint32(int64(math.Round(corner[c]*glsl.GroundUnits))), float32(size[c]/assets.PageTexels)
		j.firstNode[c] = int32(at*reliefNodes) - 1
	}
	for z := range j.nodes {
		row := from.relief[(j.firstNode[1]+1+z)*assets.ReliefSide+j.firstNode[0]+1:]
		b.relief = append(b.relief, row[:j.nodes]...)
	}
	b.addDecals(from, [2]float64{float64(u) * float64(from.size[0]), float64(v) * float64(from.size[1])}, size)
	j.decalsEnd = int32(len(b.decals))
	b.addSplats(&j, from, corner, own)
	b.jobs = append(b.jobs, j)
}

// addDecals adds those of a source's decals that affect a page. Stretches of one road are joined, to be painted as one.
func (b *jobList) addDecals(from *source, corner, size [2]float64) {
	// A decal affects the ground's colour for up to two baked texels round it.
	reach := math.Hypot(size[0], size[1])*assets.PageSide/assets.PageTexels/2 + 2*float64(max(from.size[0], from.size[1]))/assets.PageTexels
	var last *assets.Decal
	for i := range from.decals {
		d := &from.decals[i]
		x, z := float64(d.From[0])-corner[0], float64(d.From[1])-corner[1]
		ux, uz := float64(d.To[0]-d.From[0]), float64(d.To[1]-d.From[1])
		length := math.Sqrt(ux*ux + uz*uz)
		ux, uz = ux/length, uz/length
		mx, mz, within := size[0]/2-x, size[1]/2-z, reach+float64(d.HalfWidth)
		if along := mx*ux + mz*uz; math.Abs(mx*uz-mz*ux) > within || along < -within || along > length+within {
			continue
		}
		style := uint32(d.Colour[0]) | uint32(d.Colour[1])<<8 | uint32(d.Colour[2])<<16 | uint32(d.Surface)<<24
		if d.Square {
			style |= glsl.DecalSquare
		} else if last != nil && !last.Square && last.Surface == d.Surface && last.Colour == d.Colour && last.HalfWidth == d.HalfWidth {
			style |= glsl.DecalJoined
		}
		b.decals = append(b.decals, decal{
			[2]float32{float32(x), float32(z)}, [2]float32{float32(ux), float32(uz)}, float32(length), d.HalfWidth, d.Along, style,
		})
		last = d
	}
}
