package feature

import (
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/pvs"
	"github.com/farfield/farfield/lod"
	"github.com/farfield/farfield/streamer"
)

// LookAhead is how many seconds of the camera's motion are prefetched for.
const LookAhead = 2.5

// A View is a frame's camera, and the settings that selection follows.
type View struct {
	lod.View
	Time time.Duration // on the engine's clock
	// Frames have passed since the last selection. Whatever moves on with each frame, such as a fade, moves on by so many.
	Frames int

	// Velocity is the camera's, in metres a second. It is zero when prediction is off.
	Velocity mgl64.Vec3
	// PrefetchVelocity is the one by which to read ahead. It is zero while baked zones do the prefetching.
	PrefetchVelocity mgl64.Vec3

	MaxErrorPixels float32 // of the terrain
	LoadRadius     float64 // metres within which cells are loaded

	SmallPatches   bool // spend more time on selecting terrain, to draw fewer triangles
	AllMeshes      bool // load the first pages of the models of all loaded cells, however small they are on screen
	IDs            bool // the frame shows the objects' ids, and its sharpness is not measured
	FinestClusters bool // draw the source triangles of every model
	LoadAll        bool // ask for all that fits, whatever the view needs
	KeepMips       bool // keep mips that are no longer needed for as long as there is room
	Backdrop       bool // draw land and sea beyond the world's edge

	// The techniques that users can switch off.
	Proxies, Morph, Hysteresis, MipStreaming, Slicing bool
}

// DrawDistance is as far as a cell's own objects are ever drawn. It is a little less than the load radius, which gives a new
// cell time to arrive unseen.
func (v *View) DrawDistance() float32 { return float32(v.LoadRadius * 0.95) }

// ProxyPixels is how many pixels a metre covers where a cell takes over from its proxy: a 20 m tree is then 13 pixels tall.
const ProxyPixels = 1 / 1.5

// DefaultLoadRadius is in metres. A larger radius moves the proxies out in proportion.
const DefaultLoadRadius = 768

// CellDistance is the distance within which a cell's own objects are drawn in place of its proxy.
func (v *View) CellDistance() float32 {
	if !v.Proxies {
		return v.DrawDistance()
	}
	return min(float32(v.Focal/ProxyPixels*max(v.LoadRadius/DefaultLoadRadius, 1)), v.DrawDistance())
}

// A Cell is what the models feature tells the others about a loaded cell.
type Cell struct {
	X, Z     int
	Empty    bool // it has no objects
	Edited   bool // one of the objects that the world file has here has been changed
	Uploaded bool // its objects are on the GPU
	Ready    bool // and so are the meshes without which it cannot take over from its proxy
}

// Cells are sorted row by row.
type Cells []Cell

// Find returns the index of the cell at a place, if it is loaded.
func (c Cells) Find(x, z int) (index int, loaded bool) {
	return slices.BinarySearchFunc(c, Cell{X: x, Z: z}, func(a, b Cell) int {
		if a.Z != b.Z {
			return a.Z - b.Z
		}
		return a.X - b.X
	})
}

// A Dither is a range of the thresholds of shaders/common/dither.glsl, from the first up to but without the second. Whatever is
// drawn with it shows in the pixels whose thresholds lie within. Two things fade into each other by dividing a range.
type Dither [2]float32

// Opaque is every threshold.
var Opaque = Dither{0, 1}

// Empty reports whether the range has no threshold.
func (d Dither) Empty() bool { return d[0] >= d[1] }

// A VisibleSet is the baked visibility of the zone that the camera is in. In the zero value everything may be visible.
type VisibleSet struct {
	Zone uint64 // differs from one zone to the next
	*pvs.List
}

// A TextureNeed says how many mips above its tail a texture needs now, and how many it may need soon.
type TextureNeed struct {
	Texture   int
	Now, Soon int
	Priority  float32
}

// TextureFormats has the GPU's form of each of the textures' formats.
var TextureFormats = [assets.TextureFormats]gpu.Format{assets.BC1: gpu.BC1, assets.BC3: gpu.BC3, assets.BC5: gpu.BC5}

// A TextureBinding says where a texture is on the GPU.
type TextureBinding struct {
	Image *gpu.Image
	// Place is what shaders/materials/sample.glsl reads. The first word is the image's number << 16 | the layer. The second has
	// three mips, a byte each: the tail's first, the first that the layer has room for, and the finest that has arrived.
	Place [2]uint32
}

// A Missing is a cell or a proxy that should be in the picture and is not resident. Its bounds count against sharpness.
type Missing struct {
	Address   assets.Address
	Low, High mgl64.Vec3
}

// A Finding is one streamed item that a pixel depends on: the next that it waits for, or else the one that it shows.
type Finding struct {
	Key  streamer.Key
	Name string
	// Block is its address, if the index locates it.
	Block *assets.Address
	// Levels are the level wanted and the level shown, if it has levels. Lower is finer.
	Levels *[2]int
	// NotRequested says why it has not been asked for, in case it has not.
	NotRequested string
}
