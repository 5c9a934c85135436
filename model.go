package farfield

import (
	"context"
	"errors"
	"fmt"
	"image"
	"image/color"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/internal/render"
	"github.com/farfield/farfield/internal/texturepages"
	"github.com/farfield/farfield/internal/textures"
)

// A Model is a mesh with its materials, of which Engine.Add makes instances. It has pages of clusters and mips, which are kept in
// system memory and streamed to the GPU as they are needed. It lasts as long as its engine.
type Model struct {
	engine       *Engine
	cooked       *cook.Model
	slot         int // in the catalog
	firstTexture int // the number by which its materials know the first of its textures
	instances    int
}

// A Mesh is triangles with one material. Front faces wind counter-clockwise.
type Mesh struct {
	Positions [][3]float32
	Normals   [][3]float32 // without them the triangles are flat
	UVs       [][2]float32 // needed only with a texture, whose top left is (0, 0)
	Indices   []uint32     // three for each triangle

	Colour      color.Color // sRGB; the default is white
	Texture     image.Image // multiplies the colour
	Cutout      bool        // there are holes where the alpha is below a half; it shows from behind too, lit like its front unless DoubleSided
	DoubleSided bool

	Blend   bool          // it is as opaque as its alpha, which is otherwise ignored unless it is a Cutout
	Unlit   bool          // it shows its colour, whatever the light
	Colours []color.NRGBA // one for each position, or none; they multiply the colour

	// Gloss is 1 less glTF's roughness. Both are from 0 to 1, and with neither the surface is matte.
	Gloss, Metalness float64
	// SurfaceTexture has occlusion in red. Its green multiplies the roughness, and its blue the metalness.
	SurfaceTexture image.Image

	NormalTexture image.Image  // as in glTF: red points along u, and green up the picture
	Tangents      [][4]float32 // as in glTF; without them they are worked out

	Emission        [3]float64  // linear light; 1 is about as bright as white paint in the sun
	EmissionTexture image.Image // multiplies it

	Wrap    assets.Wrap // of all its textures
	Nearest bool        // their pixels are squares when magnified
}

// LoadModel reads a .gltf or .glb file. It takes as long as cooking the model does and waits for the GPU, so call it before play.
// What the engine cannot show of the file goes to Options.Log.
func (e *Engine) LoadModel(file string) (*Model, error) {
	if err := e.betweenFrames(); err != nil {
		return nil, err
	}
	cooked, err := cook.ModelFromFile(context.Background(), file)
	if err != nil {
		return nil, err
	}
	return e.addModel(cooked)
}

// NewModel is LoadModel for a mesh in memory, of which it keeps no reference. The name is for messages.
func (e *Engine) NewModel(name string, m Mesh) (*Model, error) {
	if err := e.betweenFrames(); err != nil {
		return nil, err
	}
	cooked, err := cook.ModelFromMesh(context.Background(), name, cook.Mesh(m))
	if err != nil {
		return nil, err
	}
	return e.addModel(cooked)
}

// Bounds returns the corners of the box that holds the model.
func (m *Model) Bounds() (low, high mgl64.Vec3) {
	if m == nil || m.cooked == nil {
		return low, high
	}
	for c := range low {
		low[c], high[c] = float64(m.cooked.Min[c]), float64(m.cooked.Max[c])
	}
	return low, high
}

const (
	// tableBytes is generous for the smaller tables and an image of tails in each format.
	tableBytes = 3 << 19
	// objectBytes is what drawing any objects takes: the shadow map and the least of their pools, beside models.LeastSizes.
	objectBytes = 4<<20 + gpu.SlabBytes + textures.LeastBytes
)

func (e *Engine) addModel(cooked *cook.Model) (*Model, error) {
	for _, note := range cooked.Notes {
		e.options.Log(note)
	}
	m := &Model{engine: e, cooked: cooked}
	if err := e.install(m); err != nil {
		return nil, err
	}
	e.models = append(e.models, m)
	return m, nil
}

// install gives a model to the features.
func (e *Engine) install(m *Model) error {
	cooked := m.cooked
	needed := e.renderer.Models.TableBytes() + int64(tableBytes+16*len(cooked.Pages)+256*len(cooked.Materials)+2048*len(cooked.Textures))
	needed += texturepages.TableBytes(cooked.Textures)
	if e.features.models == nil {
		needed += objectBytes + models.LeastSizes.Bytes()
	}
	blended := func(m assets.ObjectMaterial) bool { return m.Alpha == assets.Blend }
	if (e.renderer.Models == nil || !e.renderer.Models.Blends()) && slices.ContainsFunc(cooked.Materials, blended) {
		needed += render.LayerBytesPerPixel * int64(e.vram.size.X*e.vram.size.Y)
	}
	if err := e.vram.makeRoom(needed); err != nil {
		return fmt.Errorf("there is no room for the model %q: %w", cooked.Name, err)
	}
	// From here on a failure leaves the features half changed, so it ends the engine.
	e.failure = e.Drain()
	if e.failure == nil {
		e.failure = e.addToCatalog(m)
	}
	e.rest = rest{}
	return e.failure
}

func (e *Engine) addToCatalog(m *Model) error {
	e.worker.join() // selection reads the catalog
	f, cooked := &e.features, m.cooked
	if f.models == nil {
		b := e.ctx.Builder()
		e.renderer.Models = f.openModels(b)
		if b.Err != nil {
			return b.Err
		}
		// Frames need these before the next plan is in force.
		if err := e.renderer.Models.FollowLimit(e.worker.join); err != nil {
			return err
		}
	}
	first, err := f.textures.Add(cooked.Textures, cooked.Mips, cooked.Tails)
	if err != nil {
		return err
	}
	// The page tables are made afresh, so a selection for the old ones must not be taken in.
	e.worker.texturePages = e.worker.texturePages && !texturepages.Needed(cooked.Textures)
	b := e.ctx.Builder()
	if e.renderer.TexturePages = f.addTexturePages(b, first, cooked.Textures, cooked.TexturePages); b.Err != nil {
		return b.Err
	}
	for i := range cooked.Materials {
		for _, used := range cooked.Materials[i].UsedMaps {
			used.Texture += uint32(first - m.firstTexture)
		}
	}
	m.firstTexture = first
	if err := e.giveSlot(m); err != nil {
		return err
	}
	if err := errors.Join(e.renderer.Models.Resize(), e.renderer.Refresh()); err != nil {
		return err
	}
	return e.vram.followAllocations(true)
}

// giveSlot adds a model to the catalog, and tells its instances.
func (e *Engine) giveSlot(m *Model) (err error) {
	m.slot, err = e.features.models.Add(&m.cooked.Model, m.cooked.Mesh.RawPages)
	for i := 0; m.instances > 0 && i < len(e.instances.owners); i++ {
		if e.instances.owners[i].model == m {
			e.instances.lists[own][i].SetModel(m.slot)
		}
	}
	return err
}

// growModelTables makes the GPU's tables of models larger if those in range have nearly filled them, and the budget allows. That waits
// for the GPU. A cell whose models find no room stays a proxy.
func (e *Engine) growModelTables() error {
	drawer := e.renderer.Models
	if e.growingTables || !drawer.TablesOutgrown() {
		return nil
	}
	e.growingTables = true // making room may take some frames
	err := e.vram.makeRoom(tableBytes + drawer.TableBytes())
	e.growingTables = false
	if err != nil {
		drawer.KeepTables()
		return e.failure
	}
	if err := e.Drain(); err != nil {
		return err
	}
	e.worker.join() // selection reads the catalog
	if err := drawer.Resize(); err != nil {
		return err
	}
	return e.vram.followAllocations(true)
}
