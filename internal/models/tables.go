package models

import (
	"slices"
	"unsafe"

	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/upload"
)

// tables are the buffers whose sizes follow the catalog's.
type tables struct {
	models, errors    *gpu.Buffer
	result, pageTable *gpu.Buffer
	tableVersion      uint64 // of what pageTable holds
	materials, places *gpu.Buffer
	cells             *gpu.Buffer // a copy of the frame's
	placesVersion     uint64      // of what places holds
	runList           runList
	frames            [gpu.FramesInFlight]frameTables
	readback          *upload.Readback[Counts]
	resources         []gpu.Resource
}

// frameTables are what the CPU writes for one frame.
type frameTables struct {
	cells  *gpu.Buffer
	places *gpu.Buffer
	marks  []byte
	zone   uint64 // whose marks those are
	set    *gpu.Set

	runs      *gpu.Set
	materials []materialSet // by group

	runsVersion, placesVersion uint64 // see runList
}

const (
	// pageEntryBytes is the size of a Page in shaders/models/cull.glsl.
	pageEntryBytes = 12

	cellRecordBytes, runBytes = int(unsafe.Sizeof(cellRecord{})), int(unsafe.Sizeof(run{}))

	modelRecordBytes, levelErrorsBytes = int64(unsafe.Sizeof(modelRecord{})), int64(unsafe.Sizeof(levelErrors{}))
	materialRecordBytes, demandBytes   = int64(unsafe.Sizeof(materialRecord{})), int64(unsafe.Sizeof(demand{}))
)

// TablesOutgrown reports whether the models in range have nearly filled the tables. Resize or KeepTables should follow.
func (d *Drawer) TablesOutgrown() bool { return d != nil && d.cache.wanted != d.cache.capacity() }

// KeepTables leaves the tables as they are until they next prove too small.
func (d *Drawer) KeepTables() { d.cache.wanted = d.cache.capacity() }

// TableBytes returns about how much VRAM Resize takes for models, materials and pages.
func (d *Drawer) TableBytes() int64 {
	if d == nil {
		return 0
	}
	return d.cache.wanted.bytes()
}

// Resize makes the tables for the models that the catalog has now, and for as many more as it wants room for. No selection may be running.
// No frame may be in flight, and no feedback waiting.
func (d *Drawer) Resize() error {
	b, c, t := d.ctx.Builder(), d.cache.Catalog, new(tables)
	own := func(buffer *gpu.Buffer) gpu.Binding {
		t.resources = append(t.resources, buffer)
		return gpu.Binding{Buffer: buffer}
	}
	table := func(name string, size int, usage gpu.Usage, place gpu.Place) gpu.Binding {
		return own(b.Buffer(gpu.BufferDesc{Name: name, Size: int64(size), Usage: gpu.Storage | usage, Place: place}))
	}
	c.grow()
	// A buffer cannot be empty, so the materials get one more.
	modelRecords, levels, materialRecords := make([]modelRecord, len(c.models)), make([]levelErrors, len(c.models)), make([]materialRecord, len(c.materials)+1)
	for slot := range c.models {
		c.models[slot].write(slot, &modelRecords[slot], &levels[slot])
	}
	for slot := range c.materials {
		materialRecords[slot] = recordOf(&c.materials[slot].ObjectMaterial)
	}
	c.clearChanges()
	models := own(b.ConstantBuffer("models", gpu.Storage, block.Bytes(modelRecords)))
	errors := own(b.ConstantBuffer("level errors", gpu.Storage, block.Bytes(levels)))
	t.models, t.errors, t.materials = models.Buffer, errors.Buffer, own(b.ConstantBuffer("materials", gpu.Storage, block.Bytes(materialRecords))).Buffer
	result := table("object demand", int(unsafe.Sizeof(resultHeader{})+unsafe.Sizeof(demand{})*uintptr(len(c.models))), gpu.Indirect, gpu.DeviceLocal)
	pages := table("cluster page table", pageEntryBytes*max(c.pages, 1), 0, gpu.DeviceLocal)
	t.result, t.pageTable = result.Buffer, pages.Buffer
	placesBytes := 8 * max(c.textures, 1)
	t.places = table("texture places", placesBytes, 0, gpu.DeviceLocal).Buffer
	t.runList = runList{
		places: make([][2]uint32, c.textures), bindings: make([]feature.TextureBinding, c.textures), keys: make([]materialKey, 2*len(c.materials)), indexed: d.images.indexed(),
	}
	cells := table("cells", maxCells*cellRecordBytes, 0, gpu.DeviceLocal)
	t.cells = cells.Buffer
	for i := range t.frames {
		newCells := table("new cells", maxCells*cellRecordBytes, 0, gpu.HostWrite)
		marks := table("zone marks", b.World.Zones.Largest+4, 0, gpu.HostWrite)
		places := table("new texture places", placesBytes, 0, gpu.HostWrite)
		set := b.Set(d.layout, "culling", models, errors, cells, marks, pages, result)
		if b.Err == nil {
			t.frames[i] = frameTables{cells: newCells.Buffer, places: places.Buffer, marks: marks.Buffer.Bytes(), set: set}
			t.resources = append(t.resources, set)
		}
	}
	if b.Err == nil {
		t.readback, b.Err = upload.NewReadback[Counts](b.Uploads, "object demand readback", t.result.Size())
	}
	t.resources = append(t.resources, t.readback)
	if b.Err == nil {
		d.tables, t = t, d.tables
	}
	for _, r := range slices.Backward(t.resources) {
		r.Destroy()
	}
	return b.Err
}

func (c *Catalog) clearChanges() {
	for _, slot := range c.changedModels {
		c.users[slot].changed = false
	}
	for _, slot := range c.changedMaterials {
		c.materials[slot].changed = false
	}
	c.changedModels, c.changedMaterials = c.changedModels[:0], c.changedMaterials[:0]
}

// tableChanges carries the slots that have changed to the GPU.
type tableChanges struct {
	staging feature.FrameBuffer[byte]
	regions []gpu.BufferCopy
}

// recordChanges copies the slots that have new models or materials. It goes in the frame's own commands, after those that read the old.
func (d *Drawer) recordChanges(r *feature.Recorder) error {
	c, t := d.cache.Catalog, &d.changes
	models, materials := int64(len(c.changedModels)), int64(len(c.changedMaterials))
	if models+materials == 0 {
		return nil
	}
	errorsAt, materialsAt := models*modelRecordBytes, models*(modelRecordBytes+levelErrorsBytes)
	t.staging.Name = "new models and materials"
	bytes, staging, err := t.staging.Next(d.ctx, int(materialsAt+materials*materialRecordBytes))
	if err != nil {
		return err
	}
	records, errors := block.View[modelRecord](bytes, int(models)), block.View[levelErrors](bytes[errorsAt:], int(models))
	for i, slot := range c.changedModels {
		c.models[slot].write(int(slot), &records[i], &errors[i])
	}
	for i, slot := range c.changedMaterials {
		block.View[materialRecord](bytes[materialsAt:], int(materials))[i] = recordOf(&c.materials[slot].ObjectMaterial)
	}
	r.BeginLabel("new models and materials")
	copySlots(r, t, d.models, staging, 0, modelRecordBytes, c.changedModels)
	copySlots(r, t, d.errors, staging, errorsAt, levelErrorsBytes, c.changedModels)
	copySlots(r, t, d.materials, staging, materialsAt, materialRecordBytes, c.changedMaterials)
	r.Barrier(gpu.StageCopy, gpu.StageCompute|gpu.StageDraw, d.models, d.errors, d.materials)
	r.EndLabel()
	c.clearChanges()
	return nil
}

// copySlots copies records of some size, which follow one another from an offset, to their slots in a table.
func copySlots[Slot int32 | uint32](r *feature.Recorder, t *tableChanges, table, staging *gpu.Buffer, offset, size int64, slots []Slot) {
	t.regions = t.regions[:0]
	for i, slot := range slots {
		t.regions = append(t.regions, gpu.BufferCopy{From: offset + int64(i)*size, To: int64(slot) * size, Size: size})
	}
	if len(slots) > 0 {
		r.CopyBuffer(table, staging, t.regions...)
	}
}
