// Package grass draws the grass, flowers and stones round the camera. Nothing of them is stored or streamed: every frame makes them
// again on the GPU, from the ground's composed pages.
//
// A blade for every square centimetre out to 100 m would be 300 million. But a distant blade can be wider, and hides more ground
// since it is seen from lower down, so the same cover needs only a density that falls with the square of the distance. There are
// four grids round the camera, each twice as coarse and twice as wide as the one before. Every cell has one candidate, which a
// hash of the cell's place in the world fixes. It shrinks away at a distance of its own in the outer half of its grid, so no ring
// shows where a grid ends.
//
// A frame has three passes:
//
//   - The terrain near the camera is drawn from above into a map of heights, so that blades stand on the ground as it is drawn.
//   - shaders/grass/scatter.comp turns the candidates in view into plants, by what the composed pages say grows there. Each tile of
//     cells keeps its plants in a fixed order and has draw commands of its own, so the picture does not depend on the threads' timing.
//   - Two indirect draws in the main pass make the blades, and the flowers and stones, in their vertex shaders.
package grass

import (
	"image"
	"math"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/upload"
)

const (
	// A grid is one tile wider for so many pixels of a 16:9 picture's height, within limits.
	pixelsPerTile      = 66
	minTiles, maxTiles = 3, 14

	plantBytes = 32 // the Plant of shaders/grass/plant.glsl
	// The counts of plants and of their triangles take the place of one command, before the others.
	counterBytes = gpu.IndirectBytes
)

// A Density is how many tiles wide each grid is. It decides how many blades there are, and how far they reach.
type Density int

// DensityFor returns the density that suits a picture. A small one gets fewer and wider blades, and they end sooner.
func DensityFor(pixels image.Point) Density {
	height := 0.75 * math.Sqrt(float64(pixels.X)*float64(pixels.Y))
	return Density(min(max(math.Round(height/pixelsPerTile), minTiles), maxTiles))
}

// Reach returns the distance in metres at which the last blade has shrunk away.
func (d Density) Reach() float64 {
	return float64(d) * glsl.GrassTile / 2 * glsl.GrassCell * (1 << (glsl.GrassLevels - 1))
}

// side returns how many tiles a side of each grid takes, wherever the camera is within its own.
func (d Density) side() int { return int(d) + 1 }

func (d Density) tiles() int { return glsl.GrassLevels * d.side() * d.side() }

// capacity is the most plants that a frame can have. Of a grid's candidates π/4 are within its reach, and 7/12 of those have not
// shrunk away, which is 46% in a view that takes in all round.
func (d Density) capacity() int {
	cells := int(d) * glsl.GrassTile
	return glsl.GrassLevels * cells * cells / 2
}

func (d Density) plantsBytes() int64   { return int64(d.capacity()) * plantBytes }
func (d Density) commandsBytes() int64 { return int64(2*d.tiles())*gpu.IndirectBytes + counterBytes }

func (d Density) heightsDesc(pool string) gpu.ImageDesc {
	side := 40 * int(d) // texels of 35 cm
	return gpu.ImageDesc{Name: "heights under the grass", Pool: pool, Format: gpu.Depth32, Width: side, Height: side, Target: true}
}

// Bytes returns the VRAM that Allocate takes.
func (d Density) Bytes(device *gpu.Device) (int64, error) {
	const alignment = 4096 // of each buffer, at most
	heights, err := device.ImageBytes(d.heightsDesc(""))
	return heights + d.plantsBytes() + d.commandsBytes() + indexBytes + 3*alignment, err
}

// A Drawer holds the memory in which a frame makes its plants. The zero value has none, and draws nothing.
type Drawer struct {
	// Heights is the map that must be drawn before RecordScatter.
	Heights *gpu.Image

	density                   Density
	plants, commands, indices *gpu.Buffer
	layout                    *gpu.SetLayout
	sampler                   *gpu.Sampler
	set                       *gpu.Set

	counts    *upload.Readback[struct{}]
	triangles int64 // of the last frame whose counts have come back
}

// Open makes what does not depend on the density. It takes no VRAM.
func (d *Drawer) Open(b *feature.Builder) {
	d.layout, d.sampler = b.Layout("grass", gpu.StorageBuffer, gpu.StorageBuffer, gpu.Texture), b.Sampler(gpu.SamplerDesc{Name: "heights under the grass"})
	if b.Err == nil {
		d.counts, b.Err = upload.NewReadback[struct{}](b.Uploads, "grass counts", counterBytes)
	}
}

// Allocate makes the memory for a density, and charges it to a pool. It waits for the GPU.
func (d *Drawer) Allocate(b *feature.Builder, density Density, pool string) {
	d.Heights = b.Image(density.heightsDesc(pool))
	d.plants = b.Buffer(gpu.BufferDesc{Name: "plants", Pool: pool, Size: density.plantsBytes(), Usage: gpu.Storage})
	d.commands = b.Buffer(gpu.BufferDesc{Name: "grass commands", Pool: pool, Size: density.commandsBytes(), Usage: gpu.Storage | gpu.Indirect})
	d.indices = b.Buffer(gpu.BufferDesc{Name: "grass indices", Pool: pool, Size: indexBytes, Usage: gpu.Indices})
	b.Upload(d.indices, indices())
	d.set = b.Set(d.layout, "grass", gpu.Binding{Buffer: d.plants}, gpu.Binding{Buffer: d.commands}, gpu.Binding{Image: d.Heights, Sampler: d.sampler})
	if b.Err == nil {
		d.density = density
	}
}

// Free undoes Allocate. The GPU must be idle.
func (d *Drawer) Free() {
	d.set.Destroy()
	d.Heights.Destroy()
	d.plants.Destroy()
	d.commands.Destroy()
	d.indices.Destroy()
	d.density = 0
}

// Reach returns how far the grass can reach with the memory that it has, in metres.
func (d *Drawer) Reach() float64 { return d.density.Reach() }
