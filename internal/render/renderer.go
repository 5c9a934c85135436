package render

import (
	"slices"
	"unsafe"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/horizon"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/internal/proxies"
	"github.com/farfield/farfield/internal/terrain"
	"github.com/farfield/farfield/internal/texturepages"
	"github.com/farfield/farfield/vt"
)

// Pool is the name of the targets' memory in the device's account.
const Pool = "targets"

// Features are what a Renderer draws. Models and Proxies are nil while there are none.
type Features struct {
	Pages   *vt.Texture
	Terrain *terrain.Drawer
	Horizon *horizon.Drawer
	Models  *models.Drawer
	Proxies *proxies.Drawer
	// TexturePages is nil while no texture is paged.
	TexturePages *texturepages.Cache
}

// A Renderer records frames. It belongs to the main loop, and lasts as long as its device.
type Renderer struct {
	Features
	Targets Targets
	Output  Output

	ctx      *feature.Context
	high     bool // the quality
	daylight daylight
	sizes    Sizes
	air      air
	post     post
	temporal temporal
	layers   layers
	pyramid  pyramid
	grass    grassPasses
	overlay  feature.FrameBuffer[OverlayVertex]
	uniforms *gpu.Buffer
	frameSet *gpu.Set

	views    map[View]*pipelines
	shown    *pipelines
	recorder feature.Recorder
	counts   models.Counts // of the last frame, if it had no objects and so nothing comes back from the GPU
}

// New returns a renderer. With high set it draws the costly effects. Show and Resize must follow.
func New(b *feature.Builder, features Features, high bool) *Renderer {
	r := &Renderer{
		Features: features, ctx: b.Context, high: high, views: map[View]*pipelines{},
		overlay: feature.FrameBuffer[OverlayVertex]{Name: "overlay", Usage: gpu.Vertices},
	}
	r.temporal.motions = feature.FrameBuffer[models.Motion]{Name: "motions", Usage: gpu.Vertices}
	r.uniforms = b.Buffer(gpu.BufferDesc{Name: "frame uniforms", Size: int64(unsafe.Sizeof(uniforms{})), Usage: gpu.Uniform})
	r.air.open(b)
	r.daylight.open(b, features.Horizon.Map)
	r.post.open(b)
	r.pyramid.open(b)
	r.grass.Open(b)
	if b.Err == nil {
		b.Err = r.Refresh()
	}
	return r
}

// Refresh follows a change to Features, or to the models that there are. The GPU must be idle, and Show must follow.
func (r *Renderer) Refresh() error {
	for _, p := range r.views {
		p.complete = false
	}
	b := r.ctx.Builder()
	r.daylight.sizeShadowMap(b, r.high && r.Models != nil)
	r.bindFrameSets(b)
	return b.Err
}

func (r *Renderer) bindFrameSets(b *feature.Builder) {
	replace := func(set **gpu.Set, layer *gpu.Image) {
		bindings := slices.Concat([]gpu.Binding{{Buffer: r.uniforms}}, r.daylight.bindings(), []gpu.Binding{{Image: layer, Sampler: r.post.nearest}}, r.air.bindings())
		if made := b.Set(b.FrameLayout, "frame", bindings...); b.Err == nil {
			(*set).Destroy()
			*set = made
		}
	}
	// Shaders that only mention a layer need some image in its place.
	replace(&r.frameSet, r.air.sunlight)
	for i, depths := range r.layers.depths {
		if depths != nil {
			replace(&r.layers.sets[i], depths)
		}
	}
}
