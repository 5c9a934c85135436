package render

import (
	"errors"
	"time"
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/upload"
)

// The names of the renderer's memory in the device's account.
const (
	PoolTargets  = "targets"
	PoolTiles    = "tiles"
	PoolMeshes   = "meshes"
	PoolTextures = "textures"
)

const (
	primePriority = 100

	// What the fixed clock charges for looking at one of each.
	patchCost, objectCost = 80 * time.Nanosecond, 15 * time.Nanosecond
)

// An Index locates blocks.
type Index = scene.Index

// Options says what a Renderer works with.
type Options struct {
	World    *assets.World
	Index    Index
	Streamer *streamer.Streamer
	Device   *gpu.Device
	Uploads  *upload.Queue
}

// A Renderer draws one world. It belongs to the main loop, and lasts as long as its device.
type Renderer struct {
	Targets Targets
	// Of the last Draw.
	Triangles, Draws int64

	o       Options
	terrain terrain
	objects objects
	marks   stream[Mark]

	frameLayout, heightsLayout, textureLayout *gpu.SetLayout
	nearest, linear                           *gpu.Sampler
	uniforms                                  [gpu.FramesInFlight]*gpu.Buffer
	frameSets                                 [gpu.FramesInFlight]*gpu.Set
	views                                     [Views]pipelines
	shown                                     *pipelines
}

// New returns a renderer. SetSlabs, Resize and Show must follow, and Prime until it is done.
func New(o Options) (r *Renderer, err error) {
	r = &Renderer{o: o, marks: stream[Mark]{name: "marks"}}
	d := o.Device
	if r.frameLayout, err = d.NewSetLayout("frame", gpu.UniformBuffer, gpu.Texture, gpu.Texture, gpu.Texture); err != nil {
		return nil, err
	}
	if r.heightsLayout, err = d.NewSetLayout("heights", gpu.StorageBuffer); err != nil {
		return nil, err
	}
	if r.textureLayout, err = d.NewSetLayout("object textures", gpu.Texture); err != nil {
		return nil, err
	}
	if r.nearest, err = d.NewSampler(gpu.SamplerDesc{Name: "page table"}); err != nil {
		return nil, err
	}
	if r.linear, err = d.NewSampler(gpu.SamplerDesc{Name: "pages", Linear: true}); err != nil {
		return nil, err
	}
	for i := range r.uniforms {
		desc := gpu.BufferDesc{Name: "frame uniforms", Size: int64(unsafe.Sizeof(uniforms{})), Usage: gpu.Uniform, Place: gpu.HostWrite}
		if r.uniforms[i], err = d.NewBuffer(desc); err != nil {
			return nil, err
		}
	}
	if err := r.terrain.open(&r.o, r.heightsLayout); err != nil {
		return nil, err
	}
	return r, r.objects.open(&r.o, r.textureLayout)
}

// Prime asks for what is always resident, and reports whether the waiting is over. It fails if the top tile is lost.
func (r *Renderer) Prime() (done bool, err error) {
	t := &r.terrain.tiles
	t.weight = primePriority
	top := t.Tile(t.top().Level, 0, 0, 1)
	return r.objects.textures.tails.prime() && top != nil, r.o.Streamer.Story(t.key(t.top())).Err
}

// Select chooses what the frame draws from what is resident, and asks for the tiles that it lacks.
func (r *Renderer) Select(f *Frame, cells *scene.Scene) {
	r.terrain.tiles.frame++
	r.objects.meshes.frame++
	cost := patchCost * time.Duration(r.terrain.choose(f))
	r.objects.reset()
	if !f.Bare && r.o.World.Objects > 0 {
		for _, cell := range cells.Live() {
			cost += objectCost * time.Duration(r.objects.pickFrom(cell, r.o.World.CellSize, f))
		}
		r.findAbsentCells(cells, f)
	}
	r.o.Streamer.Charge(cost)
}

// Demand asks for the meshes and mips of what was selected and of what may soon be, within the budget, and makes room
// for them. It reports whether it is still adjusting something of its own accord.
func (r *Renderer) Demand(f *Frame, cells *scene.Scene) (adjusting bool) {
	cost := patchCost * time.Duration(r.terrain.survey(f))
	live := cells.Live()
	if f.Bare {
		live = nil
	}
	cost += objectCost * time.Duration(r.objects.survey(live, r.o.World.CellSize, f))
	r.objects.demand(f)
	relaxing, moving := r.terrain.tiles.relax(), r.objects.textures.update(f)
	r.o.Streamer.Charge(cost + time.Duration(len(r.objects.active)+20*r.objects.textures.moves)*200*time.Nanosecond)
	return relaxing || moving
}

// Draw records the main pass.
func (r *Renderer) Draw(c *gpu.Commands, f *Frame) error {
	r.Triangles, r.Draws = 0, 0
	gpu.AsSlice[uniforms](r.uniforms[r.o.Device.Frame()%gpu.FramesInFlight].Bytes())[0] = uniformsOf(f, r.o.World, r.terrain.cut.Clearing)
	instances, err := r.objects.writeInstances(&r.o)
	if err != nil {
		return err
	}
	c.BeginLabel("world")
	c.BeginRendering(gpu.Rendering{Colour: [2]*gpu.Image{r.Targets.Colour, r.Targets.Notes}, Depth: r.Targets.Depth})

	// Objects stand in front of the ground, whose pixels are the dearer to shade.
	c.BeginPass("objects")
	r.drawObjects(c, instances, r.shown.solid, false)
	r.drawObjects(c, instances, r.shown.cutout, true)
	c.EndPass()

	c.BeginPass("terrain")
	err = r.drawTerrain(c, f)
	c.EndPass()

	c.BeginPass("sky")
	r.drawSky(c)
	c.EndPass()

	c.BeginLabel("missing objects")
	r.drawMissing(c, instances)
	c.EndLabel()

	err = errors.Join(err, r.drawMarks(c, f.Marks))
	c.EndRendering()
	c.EndLabel()
	return err
}

func (r *Renderer) frameSet() *gpu.Set { return r.frameSets[r.o.Device.Frame()%gpu.FramesInFlight] }

func (r *Renderer) draw(c *gpu.Commands, vertices, instances, firstInstance int) {
	c.Draw(vertices, instances, 0, firstInstance)
	r.Triangles, r.Draws = r.Triangles+int64(vertices/3*instances), r.Draws+1
}

func (r *Renderer) drawIndexed(c *gpu.Commands, indices, instances, firstIndex, vertexOffset, firstInstance int) {
	c.DrawIndexed(indices, instances, firstIndex, vertexOffset, firstInstance)
	r.Triangles, r.Draws = r.Triangles+int64(indices/3*instances), r.Draws+1
}

// Kinds returns the streamer's numbers for tiles and for mips.
func (r *Renderer) Kinds() (tiles, mips streamer.Kind) {
	return r.terrain.tiles.kind, r.objects.textures.kind
}
