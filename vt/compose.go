package vt

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/shaders"
	"github.com/farfield/farfield/upload"
)

// A composer makes pages on the GPU. A shader cannot write an image in a compressed format, so it writes the compressed
// blocks to a buffer, from which they are copied into their slots.
type composer struct {
	layout   *gpu.SetLayout
	pipeline *gpu.Pipeline
	// Every texel reads the built-in materials and its job, so both are copied into VRAM.
	materials, jobs *gpu.Buffer
	materialsCopied bool
	pictures        pictures
	set             *gpu.Set
	jobCopies       []gpu.BufferCopy
	batches         [flushBuffers]batch
	flushed         *batch // the one for RecordUpdates, or nil
	copies          []gpu.TexelCopy
	total           int64
}

// composedBytes is what a page takes in the buffer of blocks. The padding lets each page's normals start on a multiple of 16.
const composedBytes = slotBytes + 8

// composedAtOnce returns how many pages a frame may compose for a cache of some layers. Only a large picture needs the most.
func composedAtOnce(layers int) int {
	if layers < 16 {
		return MaxComposed / 2
	}
	return MaxComposed
}

// squaresPerGroup returns how many squares of 8 by 8 texels a workgroup of the compose pass makes, one after the other. A card needs few,
// so that a frame's handful of pages spreads over all its cores. A software driver runs the compression in every invocation of a
// workgroup, whether that has a block or not, so it needs enough blocks for all 64.
func squaresPerGroup(d *gpu.Device) int {
	if d.Info().Software {
		return 16
	}
	return 2
}

// A batch is the pages that one frame composes. Selection fills it while earlier frames draw.
type batch struct {
	number uint64
	buffer *gpu.Buffer
	jobs   jobList // in the buffer
	slots  []int32 // which those jobs fill
}

func (b *batch) hasRoom(budget int) bool { return len(b.slots) < budget && b.jobs.hasRoom() }

// batch returns the batch with a number. It is empty when it is first asked for.
func (m *composer) batch(number uint64) *batch {
	b := &m.batches[number%flushBuffers]
	if b.number != number {
		b.number, b.jobs, b.slots = number, mappedJobList(b.buffer.Bytes()), b.slots[:0]
	}
	return b
}

func (m *composer) open(o *Options) (err error) {
	d := o.Device
	m.copies, m.jobCopies = make([]gpu.TexelCopy, 0, MaxComposed), make([]gpu.BufferCopy, 0, 8)
	m.layout, err = d.NewSetLayout("compose", gpu.UniformBuffer, gpu.StorageBuffer, gpu.StorageBuffer, gpu.Texture, gpu.Texture, gpu.Texture,
		gpu.Texture, gpu.Texture, gpu.Texture)
	buffer := func(desc gpu.BufferDesc) (b *gpu.Buffer) {
		if err == nil {
			b, err = d.NewBuffer(desc)
		}
		return b
	}
	m.materials = buffer(gpu.BufferDesc{Name: "ground materials", Size: int64(unsafe.Sizeof(materials)), Usage: gpu.Uniform})
	m.jobs = buffer(gpu.BufferDesc{Name: "compose jobs", Size: int64(jobBufferBytes), Usage: gpu.Storage})
	for i := range m.batches {
		m.batches[i].slots = make([]int32, 0, MaxComposed)
		m.batches[i].buffer = buffer(gpu.BufferDesc{Name: "compose jobs on their way", Size: int64(jobBufferBytes), Place: gpu.HostWrite})
	}
	if err != nil {
		return err
	}
	return m.pictures.open(o)
}

// EnableComposing compiles the pipeline that composes pages, unless that has been done. Until then only baked levels
// are used. On a software driver it takes seconds, and much memory.
func (t *Texture) EnableComposing() (err error) {
	if m := &t.composer; m.pipeline == nil {
		m.pipeline, err = t.o.Device.NewCompute(gpu.ComputeDesc{
			Name: "compose", Code: shaders.SPIRV("vt/compose.comp"), Sets: []*gpu.SetLayout{m.layout}, Constants: []uint32{uint32(min(len(m.pictures.materials), 1)), uint32(squaresPerGroup(t.o.Device))},
		})
	}
	return err
}

func (m *composer) bind(uploads *upload.Queue, s *storage, linear *gpu.Sampler) (err error) {
	if m.set != nil {
		uploads.Destroy(m.set)
	}
	bindings := []gpu.Binding{{Buffer: m.materials}, {Buffer: m.jobs}, {Buffer: s.blocks}}
	for _, image := range s.planes {
		bindings = append(bindings, gpu.Binding{Image: image, Sampler: linear})
	}
	for role := range assets.GroundPictures {
		bindings = append(bindings, m.pictures.binding(role, s.planes[colour]))
	}
	m.set, err = m.layout.NewSet("compose", bindings...)
	return err
}

// Invalidate has the composed pages in a rectangle made again, and returns how many there are. Its corners are x and z
// in metres. Each page stays in view until the frame that overwrites it in its own slot, so nothing flashes.
func (t *Texture) Invalidate(low, high mgl64.Vec2) (pages int) {
	t.awaitSelection()
	t.quietFrames = 0
	m, c := &t.selector, t.cache
	for i := range c.slots {
		s := &c.slots[i]
		if s.page == noPage || !s.page.composed() {
			continue
		}
		corner, size := t.bounds(s.page)
		touches := func(k int) bool {
			border := size[k] * assets.PageBorder / assets.PageTexels
			return low[k] <= corner[k]+size[k]+border && high[k] >= corner[k]-border
		}
		if !touches(0) || !touches(1) {
			continue
		}
		pages++
		if !s.outdated {
			s.outdated, m.outdated = true, append(m.outdated, int32(i))
		}
	}
	slices.SortFunc(m.outdated, func(a, b int32) int { return cmp.Compare(c.slots[b].page, c.slots[a].page) })
	return pages
}
