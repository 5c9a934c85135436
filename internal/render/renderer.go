package render

import (
	"errors"
	"time"
	"unsafe"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/block"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/upload"
)

// The names of the renderer's memory in the device's account. That of meshes has the proxies and cells' objects too.
const (
	PoolTargets  = "targets"
	PoolTiles    = "tiles"
	PoolMeshes   = "meshes"
	PoolTextures = "textures"
)

const (
	primePriority = 100

	// What the fixed clock charges for looking at one patch, proxy or model, and for moving one texture.
	lookCost, moveCost = 100 * time.Nanosecond, 4 * time.Microsecond
)

// An Index locates blocks.
type Index = scene.Index

// Options says what a Renderer works with.
type Options struct {
	World    *assets.World
	Index    Index
	Scene    *scene.Scene
	Streamer *streamer.Streamer
	Device   *gpu.Device
	Uploads  *upload.Queue
}

// A Renderer draws one world. It belongs to the main loop, and lasts as long as its device.
type Renderer struct {
	Targets Targets
	// Of the latest frame for which Receive has had them.
	Triangles, Draws int64

	o       Options
	scene   *scene.Scene // nil for a world without models
	terrain terrain

	cells    cells
	proxies  proxies
	meshes   meshes
	textures textures
	models   models
	far      far
	cull     culler
	groups   groups
	absent   []absence
	wanted   []int32 // models
	box      *gpu.Buffer
	marks    stream[Mark]

	drawn Drawn // so far in this frame, by the CPU's own count
	bare  Drawn // of a frame that has no count to come back from the GPU

	frameLayout, storageLayout, textureLayout *gpu.SetLayout
	nearest, linear                           *gpu.Sampler
	uniforms                                  [gpu.FramesInFlight]*gpu.Buffer
	frameSets                                 [gpu.FramesInFlight]*gpu.Set
	views                                     [Views]pipelines
	shown                                     *pipelines
}

// New returns a renderer. SetSlabs, Resize and Show must follow, and Prime until it is done.
func New(o Options) (*Renderer, error) {
	r := &Renderer{o: o, marks: stream[Mark]{name: "marks"}}
	b := builder{o: &r.o}
	r.frameLayout = b.layout("frame", gpu.UniformBuffer, gpu.Texture, gpu.Texture, gpu.Texture)
	r.storageLayout, r.textureLayout = b.layout("storage", gpu.StorageBuffer), b.layout("texture", gpu.Texture)
	r.nearest, r.linear = b.sampler(gpu.SamplerDesc{Name: "page table"}), b.sampler(gpu.SamplerDesc{Name: "pages", Linear: true})
	for i := range r.uniforms {
		r.uniforms[i] = b.buffer(gpu.BufferDesc{Name: "frame uniforms", Size: int64(unsafe.Sizeof(uniforms{})), Usage: gpu.Uniform, Place: gpu.HostWrite})
	}
	r.terrain.open(&b, r.storageLayout)
	if b.err != nil || len(o.World.Models) == 0 {
		return r, b.err
	}
	return r, r.openObjects(&b)
}

func (r *Renderer) openObjects(b *builder) error {
	r.scene = r.o.Scene
	r.box = b.filled("box", gpu.Indices, block.Bytes(boxIndices[:]))
	r.cells.open(&r.o, &r.models, r.storageLayout)
	r.meshes.open(&r.o)
	r.far.open(r)
	if err := errors.Join(r.proxies.open(b, r.scene, r.textureLayout), r.textures.open(&r.o, r.textureLayout)); err != nil {
		return err
	}
	records, levelErrors := r.models.open(r.o.World, r.textures.tails.kind)
	return r.cull.open(r, records, levelErrors)
}

// Prime asks for what is always resident, and reports whether the waiting is over. It fails if the top tile is lost.
func (r *Renderer) Prime() (done bool, err error) {
	t := &r.terrain.tiles
	t.weight = primePriority
	top, tails, impostors := t.Tile(t.top().Level, 0, 0, 1), r.textures.tails.prime(), r.proxies.impostors.prime()
	return top != nil && tails && impostors, r.o.Streamer.Story(t.key(t.top())).Err
}

// Select chooses what the frame draws from what is resident, and asks for the tiles, cells and proxies that it lacks.
func (r *Renderer) Select(f *Frame) {
	looked := r.terrain.choose(f)
	if r.scene != nil {
		live, actors := r.scene.Live(), r.scene.Actors()
		if f.Bare {
			live, actors = nil, nil
		}
		r.proxies.frame++
		r.absent, r.proxies.shown, r.proxies.order = r.absent[:0], r.proxies.shown[:0], r.proxies.order[:0]
		r.cells.follow(live, f)
		r.models.refresh(&r.meshes, actors)
		if f.Proxies && !f.Bare {
			r.far.choose(f)
			looked += r.far.tree.Nodes
		} else if !f.Bare {
			r.selectCells(f)
		}
		looked += len(live)
	}
	r.o.Streamer.Charge(lookCost * time.Duration(looked))
}

// Demand asks for the meshes and mips of what was selected and of what may soon be, within the budget, and makes room
// for them. It reports whether it is still adjusting something of its own accord.
func (r *Renderer) Demand(f *Frame) (adjusting bool) {
	cost := lookCost * time.Duration(r.terrain.survey(f))
	adjusting = r.terrain.tiles.relax()
	if r.scene != nil {
		r.cells.trim(0)
		r.demandMeshes(f)
		relaxing, moving := r.proxies.relax(), r.textures.update(f)
		adjusting = adjusting || relaxing || moving || f.Proxies && !f.Bare && r.far.tree.Fading
		cost += lookCost*time.Duration(len(r.models.active)+len(r.textures.active)) + moveCost*time.Duration(r.textures.moves)
	}
	r.o.Streamer.Charge(cost)
	return adjusting
}

// Draw records the main pass. A blind frame draws nothing, and only finds what its objects would need.
func (r *Renderer) Draw(c *gpu.Commands, f *Frame, blind bool) (err error) {
	r.drawn = Drawn{Frame: r.o.Device.Frame(), Fitted: 1, blind: blind}
	gpu.AsSlice[uniforms](r.uniforms[r.drawn.Frame%gpu.FramesInFlight].Bytes())[0] = uniformsOf(f, r.o.World, r.terrain.cut.Clearing)
	objects := r.scene != nil && !f.Bare
	if objects {
		r.listCells(f, r.scene.Actors())
		if !blind {
			r.listParts(f)
		}
		r.cullObjects(c, f, blind)
	}
	if !blind {
		err = r.drawWorld(c, f, objects)
	}
	if objects {
		c.BeginLabel("object demand")
		r.cull.readback.Copy(c, r.cull.result, r.cull.result.Size(), r.drawn)
		c.EndLabel()
	} else if !blind {
		r.bare = r.drawn
	}
	return err
}

func (r *Renderer) drawWorld(c *gpu.Commands, f *Frame, objects bool) error {
	c.BeginLabel("world")
	c.BeginRendering(gpu.Rendering{Colour: [2]*gpu.Image{r.Targets.Colour, r.Targets.Notes}, Depth: r.Targets.Depth})
	// Objects stand in front of the ground, whose pixels are the dearer to shade.
	if objects {
		c.BeginPass("objects")
		r.drawObjects(c)
		c.EndPass()
	}

	c.BeginPass("terrain")
	err := r.drawTerrain(c, f)
	c.EndPass()

	if objects {
		c.BeginPass("proxies")
		r.drawProxies(c)
		c.EndPass()
	}

	c.BeginPass("sky")
	r.drawSky(c)
	c.EndPass()

	if objects {
		c.BeginLabel("missing objects")
		r.drawMissing(c)
		c.EndLabel()
	}
	err = errors.Join(err, r.drawMarks(c, f.Marks))
	c.EndRendering()
	c.EndLabel()
	return err
}

func (r *Renderer) frameSet() *gpu.Set { return r.frameSets[r.o.Device.Frame()%gpu.FramesInFlight] }

func (r *Renderer) draw(c *gpu.Commands, vertices, instances, firstInstance int) {
	c.Draw(vertices, instances, 0, firstInstance)
	r.drawn.Triangles, r.drawn.Draws = r.drawn.Triangles+int64(vertices/3*instances), r.drawn.Draws+1
}

func (r *Renderer) drawIndexed(c *gpu.Commands, indices, instances, firstIndex, vertexOffset, firstInstance int) {
	c.DrawIndexed(indices, instances, firstIndex, vertexOffset, firstInstance)
	r.drawn.Triangles, r.drawn.Draws = r.drawn.Triangles+int64(indices/3*instances), r.drawn.Draws+1
}

// Counts returns the loads and evictions of tiles, proxies and mips.
func (r *Renderer) Counts() (tiles, proxies, mips streamer.Counts) {
	s := r.o.Streamer
	if r.scene != nil {
		proxies, mips = s.Counts(r.proxies.kind), s.Counts(r.textures.kind)
	}
	return s.Counts(r.terrain.tiles.kind), proxies, mips
}
