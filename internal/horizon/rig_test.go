package horizon

import (
	"encoding/binary"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/units"
	"github.com/farfield/farfield/streamer"
	"github.com/farfield/farfield/upload"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func cooked(t *testing.T, source string, flags input.Flags) *assets.World {
	file := filepath.Join(t.TempDir(), "world.ffw")
	check(cook.Build(t.Context(), []string{source}, flags, file, io.Discard, nil))
	w := must(assets.Open(file))
	t.Cleanup(func() { check(w.Close()) })
	return w
}

// mountains is a world of sharp ridges with a sample every 8 m. They are the same round its middle, whatever its size.
func mountains(t *testing.T, samples int) *assets.World {
	heights := make([]float32, samples*samples)
	for i := range heights {
		x, z := 8*float64(i%samples-samples/2), 8*float64(i/samples-samples/2)
		heights[i] = float32(700 - 350*math.Abs(math.Sin(x/610+0.3*math.Sin(z/400))) - 160*math.Abs(math.Sin(z/330+x/900)) + 14*math.Sin(x/41)*math.Sin(z/53))
	}
	source := filepath.Join(t.TempDir(), "mountains.raw")
	check(os.WriteFile(source, must(binary.Append(nil, binary.LittleEndian, heights)), 0o666))
	return cooked(t, source, input.Flags{Spacing: input.Numbers{8}, RawSize: units.Dims{W: samples, H: samples}, RawType: "f32", TexelSize: new(64.0)})
}

var probeCode = sync.OnceValue(func() []byte {
	glslc := exec.Command("glslc", "--target-env=vulkan1.2", "-I../../shaders", "testdata/probe.comp", "-o", "-") //nolint:noctx // it takes a moment
	glslc.Stderr = os.Stderr
	return must(glslc.Output())
})

// probes is how many points the rig can ask about at once.
const probes = 2048

// A rig runs a Map on the real driver and the fixed clock, and reads it as shaders do.
type rig struct {
	*Map
	view   feature.View
	sun    mgl64.Vec3
	points *gpu.Buffer
	set    *gpu.Set
	probe  *gpu.Pipeline
}

func openRig(t *testing.T, w *assets.World, high bool) *rig {
	c, file := &feature.Context{World: w, Device: must(gpu.Open(gpu.Options{}))}, must(block.Open(w, false))
	c.Uploads = must(upload.New(c.Device, upload.Options{Lockstep: true}))
	c.Streamer = must(streamer.New(file, file.Size(), streamer.Options{Fixed: true, OnError: func(err error) { t.Error(err) }}))
	c.Index = block.NewIndex(w, c.Streamer)
	t.Cleanup(func() {
		c.Streamer.Close()
		check(file.Close())
		check(c.Device.Close())
	})
	b := c.Builder()
	r := &rig{Map: NewMap(b, high), points: b.Buffer(gpu.BufferDesc{Name: "points", Size: 16 * probes, Usage: gpu.Storage})}
	layout := b.Layout("probe", gpu.StorageBuffer, gpu.UniformBuffer, gpu.Texture)
	r.set = b.Set(layout, "probe", gpu.Binding{Buffer: r.points}, gpu.Binding{}, r.Binding())
	check(b.Err)
	r.probe = must(c.Device.NewCompute(gpu.ComputeDesc{Name: "probe", Code: probeCode(), Sets: []*gpu.SetLayout{layout}}))
	return r
}

// step is one frame. record may be nil.
func (r *rig) step(record func(c *gpu.Commands)) {
	s, uploads := r.ctx.Streamer, r.ctx.Uploads
	s.Sync()
	check(uploads.Sync())
	c := must(r.ctx.Device.BeginFrame())
	check(uploads.Advance())
	r.view.Time += time.Second / 60
	s.Begin(r.view.Time, uint64(uploads.Completed()))
	r.Update(&r.view)
	s.Run(0)
	check(uploads.Flush())
	uploads.Record(c)
	if record != nil {
		record(c)
	}
	check(r.ctx.Device.Submit(nil))
}

// arrive streams at a place until all is there.
func (r *rig) arrive(t *testing.T, at mgl64.Vec3) {
	r.view.Position = at
	for frames := 0; frames == 0 || r.shown > 0 || !r.ctx.Streamer.Idle(); frames++ {
		if frames > 500 {
			t.Fatalf("at %v only level %d can be used", at, r.usable)
		}
		r.step(nil)
	}
}

// light draws a frame, and returns the shares of the sun and the sky at some points.
func (r *rig) light(points []mgl64.Vec3, exact bool) [][4]float32 {
	values := make([][4]float32, probes)
	for i, p := range points {
		p = p.Sub(r.view.Position)
		values[i] = [4]float32{float32(p[0]), float32(p[1]), float32(p[2])}
	}
	b := r.ctx.Builder()
	b.Upload(r.points, block.Bytes(values))
	check(b.Err)
	r.step(func(c *gpu.Commands) {
		check(r.Record(c, &r.view, r.sun, exact))
		push := struct {
			Uniforms
			camera [2]float32
		}{r.Uniforms(&r.view, r.sun, exact), single([2]float64{r.view.Position[0], r.view.Position[2]})}
		c.Bind(r.probe)
		c.BindSet(0, r.set)
		c.Push(gpu.AsBytes(&push))
		c.Dispatch(probes/64, 1, 1)
	})
	return gpu.AsSlice[[4]float32](must(r.ctx.Device.ReadBuffer(r.points, 0, r.points.Size())))[:len(points)]
}

// sunAt returns the way to a sun, from degrees.
func sunAt(azimuth, elevation float64) mgl64.Vec3 {
	a, e := mgl64.DegToRad(azimuth), mgl64.DegToRad(elevation)
	return mgl64.Vec3{math.Sin(a) * math.Cos(e), math.Sin(e), -math.Cos(a) * math.Cos(e)}
}

// A survey has a world's finest heights, and finds the true horizon from them.
type survey struct {
	*assets.World
	tiles     map[[2]int]*assets.Tile
	curvature float64
}

func surveyOf(w *assets.World) *survey { return &survey{World: w, tiles: map[[2]int]*assets.Tile{}} }

func (s *survey) height(x, z float64) (metres float64, inside bool) {
	x, z = x/s.Spacing[0], z/s.Spacing[1]
	if x < 0 || z < 0 || x >= float64(s.Samples[0]-1) || z >= float64(s.Samples[1]-1) {
		return 0, false
	}
	at := [2]int{int(x) / assets.TileQuads, int(z) / assets.TileQuads}
	tile := s.tiles[at]
	if tile == nil {
		tile = must(s.ReadTile(assets.Address{Table: assets.Tiles, X: at[0], Z: at[1]}))
		s.tiles[at] = tile
	}
	return tile.Height(x-float64(at[0]*assets.TileQuads), z-float64(at[1]*assets.TileQuads)), true
}

// horizon marches from a point in some direction, and returns the angle up to which the ground stands there. It stops where no ground
// could stand above some least slope.
func (s *survey) horizon(p, direction mgl64.Vec3, least float64) float64 {
	along, steepest := mgl64.Vec2{direction[0], direction[2]}.Normalize(), least
	for d := 4.0; p[1]+steepest*d < s.Heights[1]; d += max(4, d/200) {
		h, inside := s.height(p[0]+d*along[0], p[2]+d*along[1])
		if !inside {
			break
		}
		steepest = max(steepest, (h-s.curvature/2*d*d-p[1])/d)
	}
	return math.Atan(steepest)
}
