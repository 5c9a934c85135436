package models

import (
	"cmp"
	"errors"
	"slices"

	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
)

// Textures says where the models' textures are.
type Textures interface {
	Binding(texture int) feature.TextureBinding
	// Images returns the images that textures are in, by their numbers.
	Images() []*gpu.Image
	// Version changes whenever a Binding does.
	Version() uint64
}

// A runList is every draw that the resident pages could need, and where their textures are. It stays on the GPU from frame to
// frame. A mip that arrives, or a texture that moves within its slab, changes only that texture's entry in places. The runs are
// listed again only when one of them may belong to another group.
type runList struct {
	groups
	places  [][2]uint32 // by texture: its TextureBinding.Place
	indexed bool        // all images are bound at once
	blended bool        // some run is

	// What the list was made from.
	table           uint64 // its version
	ordered         bool
	keys            []materialKey            // two for each material: on a plant, and elsewhere
	byMaterial      []run                    // scratch space
	bindings        []feature.TextureBinding // by texture; zero for those that no run uses
	used            []int32                  // the others
	texturesVersion uint64

	// These count the changes, so that each frame in flight can tell whether its copy is current.
	runsVersion, placesVersion uint64
}

// A materialKey remembers a material's group, so that it is looked for once in each listing.
type materialKey struct {
	version uint64
	group   int32
}

// UpdateRuns brings this frame's copy of the list of runs up to date, and where the shaders find the textures.
func (d *Drawer) UpdateRuns(r *feature.Recorder, textures Textures) error {
	l, frame := &d.runList, &d.frames[d.ctx.FrameSlot()]
	if l.runsVersion == 0 || l.ordered != d.options.Ordered || l.table != d.table.version || !l.followTextures(textures) {
		l.table, l.ordered = d.table.version, d.options.Ordered
		l.relist(d.cache.Catalog, d.table.runs, textures)
	}
	if frame.runsVersion != l.runsVersion {
		runs, set, err := d.hostRuns.Next(d.ctx, len(l.sorted))
		if err := errors.Join(err, d.bindGroups(frame)); err != nil {
			return err
		}
		frame.runsVersion, frame.runs = l.runsVersion, set
		copy(runs, l.sorted)
	}
	if l.indexed && frame.placesVersion != l.placesVersion {
		frame.placesVersion = l.placesVersion
		d.images.write(&frame.materials[0], textures.Images())
	}
	// Every pixel reads the places, so they are copied to the device's own memory.
	if d.placesVersion != l.placesVersion {
		d.placesVersion = l.placesVersion
		copy(frame.places.Bytes(), block.Bytes(l.places))
		r.BeginLabel("texture places")
		r.Barrier(gpu.StageDraw|gpu.StageCopy, gpu.StageCopy, d.places)
		r.CopyBuffer(d.places, frame.places, gpu.BufferCopy{Size: d.places.Size()})
		r.Barrier(gpu.StageCopy, gpu.StageDraw, d.places)
		r.EndLabel()
	}
	return nil
}

// deviceRuns is a copy of the runs in the device's own memory. A frame reads each run once in a pass and in order, so a list that is too
// long for it loses little by staying in system memory.
type deviceRuns struct {
	buffer  *gpu.Buffer
	set     *gpu.Set
	of      *tables
	version uint64
}

const mostDeviceRuns = 4096

func (c *deviceRuns) open(b *feature.Builder) {
	c.buffer = b.Buffer(gpu.BufferDesc{Name: "cluster runs", Size: int64(mostDeviceRuns * runBytes), Usage: gpu.Storage})
	c.set = b.Set(b.StorageLayout, "cluster runs", gpu.Binding{Buffer: c.buffer})
}

// copyTables copies what the CPU has written for this frame, so that compute passes do not wait for the bus.
func (d *Drawer) copyTables(r *feature.Recorder) {
	frame, c, runs := &d.frames[d.ctx.FrameSlot()], &d.deviceRuns, len(d.runList.sorted)
	if !d.copied && d.records > 0 {
		r.CopyBuffer(d.cells, frame.cells, gpu.BufferCopy{Size: int64(d.records * cellRecordBytes)})
	}
	d.copied = true
	if frame.runsVersion == d.runList.runsVersion && runs > 0 && runs <= mostDeviceRuns && (c.of != d.tables || c.version != frame.runsVersion) {
		c.of, c.version = d.tables, frame.runsVersion
		r.CopyBuffer(c.buffer, d.hostRuns.Buffer(d.ctx), gpu.BufferCopy{Size: int64(runs * runBytes)})
	}
}

func (d *Drawer) runSet() *gpu.Set {
	if len(d.runList.sorted) <= mostDeviceRuns {
		return d.deviceRuns.set
	}
	return d.frames[d.ctx.FrameSlot()].runs
}

// bindGroups gives each group a set with its images, or all of them one set.
func (d *Drawer) bindGroups(frame *frameTables) error {
	sets := len(d.runList.list)
	if d.runList.indexed {
		sets = 1
	}
	for i := range sets {
		if i == len(frame.materials) {
			set, err := d.images.newSet(d.materials, d.places)
			if err != nil {
				return err
			}
			frame.materials, d.resources = append(frame.materials, set), append(d.resources, set.Set)
		}
		if !d.runList.indexed {
			d.images.write(&frame.materials[i], d.runList.list[i].images[:])
		}
	}
	return nil
}

// followTextures takes in the changes to the textures, and reports whether each is still in an image that its groups bind.
func (l *runList) followTextures(textures Textures) (sameSlabs bool) {
	if l.texturesVersion == textures.Version() {
		return true
	}
	l.texturesVersion = textures.Version()
	l.placesVersion++
	for _, texture := range l.used {
		now := textures.Binding(int(texture))
		if !l.indexed && now.Image != l.bindings[texture].Image {
			return false
		}
		l.places[texture] = now.Place
	}
	return true
}

// relist sorts runs into groups.
func (l *runList) relist(c *Catalog, runs []run, textures Textures) {
	for _, texture := range l.used {
		l.bindings[texture] = feature.TextureBinding{}
	}
	l.used, l.texturesVersion = l.used[:0], textures.Version()
	l.runsVersion++
	l.placesVersion++
	l.reset()
	l.blended = false
	if l.ordered { // the order of the groups must not depend on which unused pages happen to be resident
		l.byMaterial = append(l.byMaterial[:0], runs...)
		runs = l.byMaterial
		slices.SortStableFunc(runs, func(a, b run) int {
			p, q := &c.materials[a.material], &c.materials[b.material]
			return cmp.Or(cmp.Compare(p.kind.on(a.kind != 0), q.kind.on(b.kind != 0)), cmp.Compare(p.order, q.order))
		})
	}
	for _, r := range runs {
		known := &l.keys[2*r.material+r.kind/glsl.KindPlant]
		if known.version != l.runsVersion {
			*known = materialKey{l.runsVersion, l.find(l.keyOf(&c.materials[r.material], r.kind != 0, textures), l.ordered)}
		}
		l.add(known.group, r)
	}
	l.sort()
}

func (l *runList) keyOf(m *material, plant bool, textures Textures) groupKey {
	key := groupKey{kind: m.kind.on(plant)}
	for i, used := range m.UsedMaps {
		if binding := l.use(int32(used.Texture), textures); !l.indexed {
			key.images[i] = binding.Image
		}
	}
	l.blended = l.blended || key.kind.is(glsl.KindBlend)
	return key
}

func (l *runList) use(texture int32, textures Textures) *feature.TextureBinding {
	binding := &l.bindings[texture]
	if binding.Image == nil {
		*binding = textures.Binding(int(texture))
		l.places[texture], l.used = binding.Place, append(l.used, texture)
	}
	return binding
}
