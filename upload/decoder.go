package upload

import (
	"sync/atomic"
	"unsafe"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/shaders"
)

const (
	// DecodeBytes is the VRAM that decoding takes. It holds the largest picture both coded and decoded.
	DecodeBytes = 2 << 20

	maxJobs   = glsl.DecodeJobs
	jobBytes  = int(unsafe.Sizeof(decodeJob{}))
	jobsBytes = int(shaderCount) * maxJobs * jobBytes

	// groupsPerPage is how many workgroups share the clusters of a page. A full page has 20 to 30.
	groupsPerPage = 32
)

// A shader is one of those in shaders/decode.
type shader int

const (
	pictures shader = iota
	clusters
	tiles
	shaderCount
)

var shaderNames = [shaderCount]string{pictures: "picture", clusters: "clusters", tiles: "tile"}

// A decodeJob is one square of a picture, one page of clusters or one tile, as shaders/decode/job.glsl has it.
type decodeJob struct{ first, words, to, stride, side, format uint32 }

// A decoder finishes on the GPU what the workers have left coded. The coded bytes are copied to a scratch buffer in VRAM first, since a
// shader reads them a word at a time. The results go to that buffer too, and ordinary inline copies take them from there: a shader cannot
// write an image in a compressed format, and the caches' buffers come and go.
//
// Each group of inline copies has the whole buffer to itself. When it is full, the next group starts.
type decoder struct {
	on        atomic.Bool
	pipelines [shaderCount]*gpu.Pipeline
	set       *gpu.Set
	scratch   *gpu.Buffer // the jobs of each shader, and then inputs and outputs

	inputs batch
	jobs   [shaderCount][]decodeJob
	ends   []decodeMark // by group
	start  decodeMark   // of the last group
	used   int          // bytes of scratch that the last group takes
}

// A decodeMark is a place in a decoder's lists.
type decodeMark struct {
	inputs int
	jobs   [shaderCount]int
}

func (d *decoder) isOpen() bool { return d.pipelines[shaderCount-1] != nil }

func (d *decoder) open(dev *gpu.Device) (err error) {
	d.scratch, err = dev.NewBuffer(gpu.BufferDesc{Name: "decoder scratch", Size: DecodeBytes, Usage: gpu.Storage})
	if err != nil {
		return err
	}
	layout, err := dev.NewSetLayout("decode", gpu.StorageBuffer, gpu.StorageBuffer, gpu.StorageBuffer)
	if err != nil {
		return err
	}
	whole := gpu.Binding{Buffer: d.scratch}
	d.used, d.inputs = jobsBytes, newBatch()
	d.set, err = layout.NewSet("decode", whole, whole, whole)
	for s := 0; s < len(shaderNames) && err == nil; s++ {
		d.jobs[s] = make([]decodeJob, 0, 4*maxJobs)
		d.pipelines[s], err = dev.NewCompute(gpu.ComputeDesc{
			Name: "decode " + shaderNames[s], Code: shaders.SPIRV("decode/" + shaderNames[s] + ".comp"), Sets: []*gpu.SetLayout{layout},
		})
	}
	return err
}

func (d *decoder) endGroup() {
	d.start.inputs, d.used = len(d.inputs.copies), jobsBytes
	for s, jobs := range d.jobs {
		d.start.jobs[s] = len(jobs)
	}
	d.ends = append(d.ends, d.start)
}

// record decodes what a group has, if anything. All earlier use of the scratch buffer must lie behind a barrier.
func (d *decoder) record(c *gpu.Commands, group int) {
	start, end := decodeMark{}, d.ends[group]
	if group > 0 {
		start = d.ends[group-1]
	}
	if start == end {
		return
	}
	c.BeginLabel("decode")
	d.inputs.record(c, d.inputs.copies[start.inputs:end.inputs])
	for s, jobs := range d.jobs {
		if n := end.jobs[s] - start.jobs[s]; n > 0 {
			c.Update(d.scratch, int64(s*maxJobs*jobBytes), unsafe.Slice((*byte)(unsafe.Pointer(&jobs[start.jobs[s]])), n*jobBytes))
		}
	}
	c.Barrier(gpu.StageCopy, gpu.StageCompute, d.scratch) // these copies, and the last group's from the buffer, before the decoding
	for s, across := range [shaderCount]int{pictures: 1, clusters: groupsPerPage, tiles: 1} {
		if n := end.jobs[s] - start.jobs[s]; n > 0 {
			c.Bind(d.pipelines[s])
			c.BindSet(0, d.set)
			c.Dispatch(across, n, 1)
			// The shaders write separate parts of the buffer, but synchronization validation cannot know that.
			c.Barrier(gpu.StageCompute, gpu.StageCompute, d.scratch)
		}
	}
	c.Barrier(gpu.StageCompute, gpu.StageCopy, d.scratch) // the results, before they are copied into place
	c.EndLabel()
}

func (d *decoder) reset() {
	d.inputs.copies, d.ends, d.start = d.inputs.copies[:0], d.ends[:0], decodeMark{}
	for s := range d.jobs {
		d.jobs[s] = d.jobs[s][:0]
	}
}
