package models

import (
	"unsafe"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/shaders"
)

const (
	// levelSlack is how much further away than need be an object goes before it takes a coarser level.
	levelSlack = 0.15
	// maxCells is the most cell records in a frame.
	maxCells = 1 << 13
	// finestDetail divides the allowed error so far that only the source triangles will do.
	finestDetail = 1e12
)

// cullConstants is the Pass of shaders/models/cull.glsl.
type cullConstants struct {
	heading                             [3]float32
	travel                              float32
	moved                               [3]float32
	focal, reach, slack, detail         float32
	first, count                        uint32
	shadows, ordered, defers, late, ids uint32
	sways, fadesLate, cascades          uint32
}

// objectPipelines are a compute pass over objects, compiled for uprightRecords and for fullRecords.
type objectPipelines [2]*gpu.Pipeline

func (d *Drawer) compileOverObjects(b *feature.Builder, shader string) (p objectPipelines) {
	for full := 0; full < len(p) && b.Err == nil; full++ {
		p[full], b.Err = b.Device.NewCompute(gpu.ComputeDesc{
			Name: shader, Code: shaders.SPIRV(shader + ".comp"), Sets: d.cullSets(), Constants: []uint32{0, uint32(full)},
		})
	}
	return p
}

func (d *Drawer) cullSets() []*gpu.SetLayout {
	return []*gpu.SetLayout{d.ctx.FrameLayout, d.layout, d.ctx.StorageLayout, d.listLayout}
}

// RecordClear starts the frame's feedback, and brings the page table up to date. It comes before the other passes.
func (d *Drawer) RecordClear(r *feature.Recorder, draws *Draws) error {
	d.table = &draws.table
	r.BeginLabel("clear object demand")
	r.Barrier(gpu.StageDraw|gpu.StageCompute|gpu.StageCopy, gpu.StageCopy|gpu.StageCompute, d.result, d.pageTable, d.models, d.errors, d.materials) // the last frame's use of the tables
	r.Fill(d.result, 0, d.result.Size(), 0)
	r.EndLabel()
	if err := d.recordChanges(r); err != nil || d.tableVersion == d.table.version {
		return err
	}
	pages, set, err := d.residents.Next(d.ctx, len(d.table.pages))
	if err != nil {
		return err
	}
	d.tableVersion = d.table.version
	copy(pages, d.table.pages)
	r.BeginLabel("cluster page table")
	r.Fill(d.pageTable, 0, d.pageTable.Size(), 0)
	r.Barrier(gpu.StageCopy, gpu.StageCompute, d.pageTable)
	d.bindCompute(r, d.enterResidents)
	r.BindSet(2, set)
	r.Push(gpu.AsBytes(&cullConstants{count: uint32(len(pages))}))
	r.Dispatch(len(pages)/glsl.CullGroup+1, 1, 1)
	r.EndLabel()
	return nil
}

func (d *Drawer) bindCompute(r *feature.Recorder, p *gpu.Pipeline) {
	r.Bind(p)
	r.BindSet(1, d.frames[d.ctx.FrameSlot()].set)
	r.BindSet(3, d.listSet)
}

// RecordCulling finds what the objects need. Given the pipelines that will draw them, it also writes their draws.
func (d *Drawer) RecordCulling(r *feature.Recorder, v *feature.View, p *Pipelines) {
	speed := v.Velocity.Len()
	constants := cullConstants{travel: float32(speed * feature.LookAhead), focal: float32(v.Focal), reach: v.DrawDistance(), detail: d.detail}
	for i := range constants.heading {
		constants.heading[i] = float32(v.Velocity[i] / max(speed, 1e-9))
	}
	if v.Proxies {
		constants.reach = 1e30
	}
	if v.Hysteresis {
		constants.slack = levelSlack
	}
	if v.FinestClusters {
		constants.detail = finestDetail
	}
	constants.ids, constants.ordered = feature.Word(d.options.IDs), feature.Word(d.options.Ordered)
	constants.defers, constants.moved = feature.Word(d.options.Defers), d.options.Moved
	constants.sways, constants.fadesLate = feature.Word(p != nil && p.sways), feature.Word(d.fadesLate())
	r.BeginPass("culling")
	d.findCut(r, &d.classify, &constants, nil)
	r.Commands.Bind(d.report)
	r.Dispatch(glsl.MaxPageReports/glsl.CullGroup, 1, 1)
	if p != nil {
		d.writeDraws(r, &constants, p.lightPlants)
	}
	r.EndPass()
}

// findCut makes instances of the objects, and lists their clusters. cascades is nil for the view.
func (d *Drawer) findCut(r *feature.Recorder, p *objectPipelines, constants *cullConstants, cascades *Cascades) {
	const first, end = int64(unsafe.Offsetof(resultHeader{}.ordered)), int64(unsafe.Offsetof(resultHeader{}.reports))
	r.Barrier(gpu.StageDraw|gpu.StageCompute|gpu.StageCopy, gpu.StageCopy|gpu.StageCompute, d.result, d.pageTable, d.listSet, d.cells, d.deviceRuns.buffer) // the shadows' use of the lists
	r.Fill(d.result, first, end-first, 0)
	r.Fill(d.buckets, 0, int64(d.table.buckets)*bucketBytes, 0)
	d.copyTables(r)
	r.Barrier(gpu.StageCopy, gpu.StageCompute, d.result, d.buckets, d.cells, d.deviceRuns.buffer)
	for _, run := range d.runs {
		r.Barrier(gpu.StageCompute, gpu.StageCompute, run.set) // the objects' states, which the last frame wrote
	}
	d.bindCompute(r, p[0])
	d.dispatchOverObjects(r, p, constants, cascades)

	r.BeginLabel("cluster traversal")
	r.Commands.Bind(d.traverse)
	r.BindSet(2, d.options.Pyramid)
	for step := range d.table.steps {
		constants.first = uint32(step)
		d.dispatchOverList(r, step, constants)
	}
	r.Barrier(gpu.StageCompute, gpu.StageCompute, d.result, d.pageTable, d.listSet)
	r.EndLabel()
}

// dispatchOverList runs a thread for each entry of a list that the passes before have written.
func (d *Drawer) dispatchOverList(r *feature.Recorder, list int, constants *cullConstants) {
	r.Barrier(gpu.StageCompute, gpu.StageCompute|gpu.StageDraw, d.result, d.pageTable, d.listSet) // the arguments of a dispatch are read as those of a draw are
	r.Push(gpu.AsBytes(constants))
	r.DispatchIndirect(d.result, int64(unsafe.Offsetof(resultHeader{}.lists))+16*int64(list))
}

// writeDraws turns the cut into draws. lightPlants may be nil.
func (d *Drawer) writeDraws(r *feature.Recorder, constants *cullConstants, lightPlants *gpu.Pipeline) {
	if constants.ordered != 0 {
		r.BeginLabel("sort clusters")
		r.Commands.Bind(d.sort)
		for block := 2; block <= d.sizes.Entries; block *= 2 {
			for stride := block / 2; stride > 0; stride /= 2 {
				constants.first, constants.count = uint32(stride), uint32(block)
				d.dispatchOverList(r, glsl.CutList, constants)
			}
		}
		r.EndLabel()
	}
	r.BeginLabel("cluster draws")
	d.dispatchOverRuns(r, constants)
	r.Commands.Bind(d.scatter)
	d.dispatchOverList(r, glsl.CutList, constants)
	if lightPlants != nil {
		r.Commands.Bind(lightPlants)
		r.DispatchIndirect(d.result, int64(unsafe.Offsetof(resultHeader{}.lists)))
	}
	r.Barrier(gpu.StageCompute, gpu.StageDraw, d.result, d.listSet)
	r.EndLabel()
}

// dispatchOverRuns writes the commands.
func (d *Drawer) dispatchOverRuns(r *feature.Recorder, constants *cullConstants) {
	r.Barrier(gpu.StageCompute, gpu.StageCompute, d.result, d.pageTable, d.listSet)
	r.Commands.Bind(d.writeCommands)
	r.BindSet(2, d.runSet())
	constants.count = uint32(len(d.runList.sorted))
	r.Push(gpu.AsBytes(constants))
	r.Dispatch(len(d.runList.sorted)/glsl.CullGroup+1, 1, 1)
}

// RecordLateCulling replaces the draws with those of the deferred clusters that this frame's depth pyramid does not hide. The draws of
// blended parts, which are still to come, only grow by those.
func (d *Drawer) RecordLateCulling(r *feature.Recorder) {
	constants := cullConstants{late: 1}
	d.late = true
	r.BeginPass("late culling")
	r.Barrier(gpu.StageDraw, gpu.StageCompute, d.listSet) // the first phase's draws have read the commands
	d.bindCompute(r, d.retest)
	r.BindSet(2, d.options.Pyramid)
	d.dispatchOverList(r, glsl.CutList, &constants)
	d.dispatchOverRuns(r, &constants)
	r.Barrier(gpu.StageCompute, gpu.StageDraw, d.listSet)
	r.EndPass()
}

// dispatchOverObjects expects p[0] to be bound. Given cascades, it leaves out the cells that touch none of them.
func (d *Drawer) dispatchOverObjects(r *feature.Recorder, p *objectPipelines, constants *cullConstants, cascades *Cascades) {
	full := false
	for _, run := range d.runs {
		if run.full != full {
			full = run.full
			r.Commands.Bind(p[feature.Word(full)])
		}
		r.BindSet(2, run.set)
		for first, end := run.first, run.first+run.cells; first < end; {
			next := first
			for next < end && (cascades == nil || cascades.touch(&d.boxes[next])) {
				next++
			}
			if next > first {
				constants.first = uint32(first)
				r.Push(gpu.AsBytes(constants))
				r.Dispatch((run.mostObjects-1)/glsl.CullGroup+1, next-first, 1)
			}
			first = next + 1
		}
	}
}
