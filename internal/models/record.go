package models

import (
	"cmp"
	"slices"

	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/lod"
)

// A Drawer records the passes that cull and draw objects. A frame goes:
//
//	RecordClear
//	ListObjects, UpdateRuns          write the tables
//	RecordCasters, RecordShadows     if there is a shadow map
//	RecordCulling
//	RecordDepths, RecordObjects, RecordFoliage inside the main pass: see prepass.go
//	RecordLateCulling and those three again, if clusters were deferred, once the depth pyramid has been made
//	RecordMissing
//	RecordPeel, RecordBlended        for each layer, if there are blended parts
//	RecordReadback
type Drawer struct {
	*tables
	lists
	ctx   *feature.Context
	cache *Cache

	layout, listLayout, drawLayout       *gpu.SetLayout
	classify                             objectPipelines
	enterResidents, traverse, report     *gpu.Pipeline
	sort, writeCommands, scatter, retest *gpu.Pipeline
	images                               imageBinder
	box                                  *gpu.Buffer
	noPages                              *gpu.Set // stands in for Options.TexturePages; no shader reads it
	movers                               feature.HostList[fullRecord]
	residents                            feature.HostList[resident]
	hostRuns                             feature.HostList[run]
	deviceRuns                           deviceRuns
	changes                              tableChanges

	wanted Sizes   // the lengths of the lists that frames have called for
	limit  int64   // bytes
	detail float32 // divides the allowed error; below 1 while the lists are too short

	// Of the frame that is being recorded.
	options Options
	table   *pageTable
	records int // of cells
	runs    []cellRun
	boxes   []lod.Box      // by record
	copied  bool           // the records have gone to the device's memory
	late    bool           // the second phase has begun
	listed  []feature.Cell // by record, with Options.IDs
	fitted  float64
}

// Options say how one frame's objects are drawn.
type Options struct {
	// Ordered draws them in one fixed order, slowly, so that even a pixel where two surfaces meet exactly is the same every time.
	Ordered bool
	// IDs gives each instance its object's id in place of its tint and its fade, and leaves out the cells that are not in view.
	IDs bool
	// Prepass keeps discarding out of the pipelines that write both colour and depth. The Pipelines must have been compiled for it.
	Prepass bool

	// TexturePages binds the pages of the large textures, if there are any.
	TexturePages *gpu.Set

	// Pyramid binds the depth pyramid. With Defers, the clusters that it hides wait for RecordLateCulling. Moved is how far the camera has
	// come since it was made, in metres.
	Pyramid *gpu.Set
	Defers  bool
	Moved   [3]float32
}

// cellRecord is the Cell of shaders/models/cull.glsl.
type cellRecord struct {
	corner              [3]float32 // from the camera
	looks, first, count uint32
	dither              feature.Dither
}

// looksMoving marks a cellRecord whose objects are Movers.
const looksMoving = 1 << 6

// A cellRun is consecutive cellRecords whose objects lie in one buffer and have one layout, and which can therefore share a dispatch.
type cellRun struct {
	set                       *gpu.Set
	first, cells, mostObjects int
	full                      bool
}

// boxIndices are the twelve triangles of a box, between its corners as shaders/models/missing.vert numbers them.
var boxIndices = [glsl.BoxIndices]uint16{0, 1, 3, 0, 3, 2, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 3, 7, 1, 7, 5}

// NewDrawer returns a drawer for what a cache holds. Resize must follow, once the catalog has a model, and FollowLimit.
func NewDrawer(b *feature.Builder, cache *Cache) *Drawer {
	d := &Drawer{
		tables: new(tables), ctx: b.Context, cache: cache, wanted: LeastSizes,
		movers: feature.NewHostList[fullRecord]("moving objects", 0), residents: feature.NewHostList[resident]("resident cluster pages", 0), hostRuns: feature.NewHostList[run]("cluster runs", 0),
	}
	buffers := func(name string, count int) *gpu.SetLayout {
		return b.Layout(name, slices.Repeat([]gpu.BindingType{gpu.StorageBuffer}, count)...)
	}
	compute := func(name string) *gpu.Pipeline { return b.Compute("models/"+name, d.cullSets()...) }
	d.box = b.ConstantBuffer("box", gpu.Indices|gpu.Storage, block.Bytes(boxIndices[:]))
	d.layout, d.listLayout, d.drawLayout = buffers("culling", 6), buffers("cluster lists", 7), b.Layout("cluster draws", gpu.TexelBuffer, gpu.TexelBuffer, gpu.TexelBuffer)
	d.images.open(b)
	d.deviceRuns.open(b)
	box, none := gpu.Binding{Buffer: d.box}, gpu.Binding{Image: d.images.none, Sampler: d.images.sampler}
	d.noPages = b.Set(b.TexturePagesLayout, "no texture pages", box, box, none, none, none)
	d.classify = d.compileOverObjects(b, "models/classify")
	d.enterResidents, d.traverse, d.report = compute("residents"), compute("traverse"), compute("report")
	d.sort, d.writeCommands, d.scatter, d.retest = compute("sort"), compute("commands"), compute("scatter"), compute("retest")
	return d
}

// ListObjects writes a record for each cell that is on the GPU, and for the objects that move. fades has each cell's dither range.
// A cell that is not drawn is listed all the same, to report what it will need, and is the first to go if there are too many.
func (d *Drawer) ListObjects(v *lod.View, draws *Draws, fades []feature.Dither, visible feature.VisibleSet, movers [][]Mover, o Options) error {
	d.options, d.records, d.runs, d.listed, d.fitted = o, 0, d.runs[:0], d.listed[:0], 1
	d.boxes, d.copied, d.late = d.boxes[:0], false, false
	frame, size := &d.frames[d.ctx.FrameSlot()], d.ctx.World.CellSize
	if visible.List != nil && frame.zone != visible.Zone {
		frame.zone = visible.Zone
		copy(frame.marks, visible.Marks)
	}
	const room = maxCells - MaxMovers/moversPerRecord
	crowded, wanted := len(draws.Cells) > room, 0
	for i, cell := range draws.Cells {
		c := &draws.copies[i]
		box := c.box(v)
		onlyInView := crowded || o.IDs && box.Distance() > float32(size)
		if !cell.Uploaded || crowded && fades[i].Empty() || onlyInView && !v.SeesBox(&box) {
			continue
		}
		wanted++
		if wanted > room {
			d.fitted = room / float64(wanted)
			continue
		}
		record := cellRecord{
			corner: [3]float32{float32(float64(c.x)*size - v.Position[0]), float32(-v.Position[1]), float32(float64(c.z)*size - v.Position[2])},
			looks:  uint32(c.x+2*c.z) & 7, first: uint32(int(c.bytes.Offset) / c.recordBytes()), count: uint32(c.records), dither: fades[i],
		}
		// The zone's marks go by an object's place in its cell, so they hold only for a cell that is as it was baked.
		if visible.List != nil && !cell.Edited && c.current {
			if baked := visible.FindCell(c.x, c.z); baked != nil && baked.Objects == c.objects {
				record.looks |= uint32(baked.First/4+1) << 8
			}
		}
		d.addRecord(record, box, d.cache.cells.Set(c.bytes.Slab), c.full)
		if o.IDs {
			d.listed = append(d.listed, cell)
		}
	}
	return d.listMovers(v, movers)
}

// Listed returns the cells of the last frame that had Options.IDs, in the order in which the ids number them.
func (d *Drawer) Listed() []feature.Cell { return d.listed }

func (d *Drawer) addRecord(record cellRecord, box lod.Box, set *gpu.Set, full bool) {
	if len(d.runs) == 0 || d.runs[len(d.runs)-1].set != set || d.runs[len(d.runs)-1].full != full {
		d.runs = append(d.runs, cellRun{set: set, first: d.records, full: full})
	}
	run := &d.runs[len(d.runs)-1]
	run.cells, run.mostObjects = run.cells+1, max(run.mostObjects, int(record.count))
	gpu.AsSlice[cellRecord](d.frames[d.ctx.FrameSlot()].cells.Bytes())[d.records] = record
	d.boxes = append(d.boxes, box)
	d.records++
}

const (
	// MaxMovers is the most objects that can move.
	MaxMovers = 1 << 20
	// moversPerRecord leaves an object's number within its record room in an id.
	moversPerRecord = 1 << 12
)

var everywhere = lod.Box{Min: [3]float32{-1e9, -1e9, -1e9}, Max: [3]float32{1e9, 1e9, 1e9}}

func (d *Drawer) listMovers(v *lod.View, lists [][]Mover) error {
	total := 0
	for _, movers := range lists {
		total += len(movers)
	}
	if total == 0 {
		return nil
	}
	records, set, err := d.movers.Next(d.ctx, total)
	if err != nil {
		return err
	}
	for _, movers := range lists {
		writeMovers(records, movers, &v.Position)
		records = records[len(movers):]
	}
	for first := 0; first < min(total, MaxMovers); first += moversPerRecord {
		d.addRecord(cellRecord{looks: looksMoving, first: uint32(first), count: uint32(min(total-first, moversPerRecord)), dither: feature.Opaque}, everywhere, set, true)
	}
	return nil
}

// HasClusters reports whether the frame has any that it could draw.
func (d *Drawer) HasClusters() bool { return len(d.runList.sorted) > 0 }

// HasBlendedParts reports whether any model in use has some.
func (d *Drawer) HasBlendedParts() bool { return d.runList.blended }

// RecordPeel draws the depths of the blended parts. layerTest is one of the Layer constants of package glsl.
func (d *Drawer) RecordPeel(r *feature.Recorder, p *Pipelines, layerTest int) {
	d.drawBlended(r, &p.peel, layerTest)
}

// RecordBlended is RecordPeel for their colours.
func (d *Drawer) RecordBlended(r *feature.Recorder, p *Pipelines, layerTest int) {
	d.drawBlended(r, &p.objects, layerTest)
}

func (d *Drawer) drawBlended(r *feature.Recorder, p *byKind, layerTest int) {
	for _, k := range d.cache.kinds {
		if k.is(glsl.KindBlend) {
			d.drawKind(r, p[k], k, layerTest)
		}
	}
}

// drawKind draws nothing without a pipeline.
func (d *Drawer) drawKind(r *feature.Recorder, pipeline *gpu.Pipeline, k kind, layerTest int) {
	sets := d.frames[d.ctx.FrameSlot()].materials
	var bound *group
	for i := range d.runList.list {
		g := &d.runList.list[i]
		if g.kind != k || pipeline == nil {
			continue
		}
		if bound == nil {
			r.Bind(pipeline)
			r.BindSet(1, d.drawSet)
			r.BindSet(3, cmp.Or(d.options.TexturePages, d.noPages))
			r.BindIndices(d.cache.pages.buffer, 0)
			r.BindVertices(0, d.buffers[orderBuffer], 0)
			r.Push(gpu.AsBytes(&drawConstants{layerTest: int32(layerTest)}))
		}
		if bound == nil && d.runList.indexed {
			r.BindSet(2, sets[0].Set)
		} else if bound == nil || g.images != bound.images {
			r.BindSet(2, sets[i].Set)
		}
		bound = g
		for done := 0; done < g.commands; done += drawsPerCall {
			r.DrawIndirect(d.commands, g.firstCommand+done, min(g.commands-done, drawsPerCall))
		}
	}
}

// drawsPerCall is the most that every device takes in one indirect call.
const drawsPerCall = 1<<16 - 1

// drawConstants is the Call of shaders/models/instance.glsl.
type drawConstants struct {
	low       [3]float32
	oneBox    uint32
	high      [3]float32
	layerTest int32
}

// RecordMissing draws the bounds of the objects whose meshes are missing, and of whatever else is, into the feedback image alone.
// A picture without its forest is not sharp, however fine the grass.
func (d *Drawer) RecordMissing(r *feature.Recorder, p *Pipelines, v *lod.View, others []feature.Missing) {
	r.BindIndices(d.box, 0)
	r.BindVertices(0, d.buffers[orderBuffer], 0)
	r.Bind(p.missing)
	r.BindSet(1, d.drawSet)
	r.Push(gpu.AsBytes(&drawConstants{}))
	r.DrawIndirect(d.commands, 0, 1)
	for _, m := range others {
		box := v.Box(m.Low, m.High)
		r.Push(gpu.AsBytes(&drawConstants{low: box.Min, oneBox: 1, high: box.Max}))
		r.DrawIndexed(len(boxIndices), 1, 0, 0, 0)
	}
}
