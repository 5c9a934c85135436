package render

import (
	"cmp"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/models"
	"github.com/farfield/farfield/internal/proxies"
	"github.com/farfield/farfield/internal/terrain"
)

// A View is one of the View constants of package glsl.
type View uint32

// pipelines are those of one view. Each debug view has its own, so the lit one pays nothing for them.
type pipelines struct {
	style    feature.Style
	complete bool // there are pipelines for all that the features have now
	// objectFeedback says that streaming needs to know how large the objects are on screen, even in frames that draw nothing.
	objectFeedback bool

	terrain                 terrain.Pipelines
	models                  models.Pipelines
	proxies, missingProxies *proxies.Pipelines
	shadows                 *models.ShadowPipelines
	backdrop, sky, overlay  *gpu.Pipeline
	post                    postPipelines
}

var (
	mainTargets = []gpu.Target{{Format: gpu.RGBA8}, {Format: gpu.RGBA8Uint}}

	debugShaders = map[string]string{
		"terrain/terrain.frag": "debug/terrain.frag",
		"models/object.vert":   "debug/object.vert", "materials/plain.frag": "debug/object.frag",
		"models/full.vert": "debug/full.vert", "materials/full.frag": "debug/full.frag", "materials/blended.frag": "debug/blended.frag",
		"proxies/proxy.vert": "debug/proxy.vert", "proxies/proxy.frag": "debug/proxy.frag",
	}
)

func (r *Renderer) styleOf(view View, name string) feature.Style {
	style := feature.Style{Name: name, View: uint32(view), Targets: mainTargets}
	switch view {
	case glsl.ViewLit:
		style.Daylit, style.High = true, r.high
		style.Targets = []gpu.Target{{Format: lightFormat(r.high)}, mainTargets[1]}
	case glsl.ViewClay:
		style.Targets, style.Replace = mainTargets[:1], clayShaders
	case glsl.ViewIDs:
		style.Replace = idShaders
	default:
		style.Replace, style.Wireframe = debugShaders, view == glsl.ViewWire && r.ctx.Device.Info().Wireframe
	}
	return style
}

// Show makes a view current, and compiles its pipelines on first use. The name is for debuggers.
func (r *Renderer) Show(view View, name string) error {
	p := r.views[view]
	if p == nil {
		p = &pipelines{style: r.styleOf(view, name), objectFeedback: view != glsl.ViewClay && view != glsl.ViewIDs}
		r.views[view] = p
	}
	r.shown = p
	if p.complete {
		return nil
	}
	b := r.ctx.Builder()
	if p.overlay == nil {
		r.compileBasics(b, p)
	}
	if view != glsl.ViewClay {
		r.compileObjects(b, p)
	}
	p.complete = b.Err == nil
	return b.Err
}

func (r *Renderer) compileBasics(b *feature.Builder, p *pipelines) {
	p.terrain = terrain.Compile(b, &p.style, r.Pages.Layout())
	if p.objectFeedback {
		p.sky = b.Graphics(&p.style, "render/sky.vert", "render/sky.frag", 0, gpu.GraphicsDesc{Name: "sky", Depth: gpu.DepthTest})
	}
	if p.style.Daylit {
		p.backdrop = r.Horizon.Compile(b, &p.style, r.Pages.Layout())
		r.air.compile(b)
		p.post = r.post.compile(b, &p.style)
	}
	p.overlay = compileOverlay(b, &p.style)
}

// missingTargets lets the bounds of what is missing change only a pixel's sharpness, and show only in the view of that.
func missingTargets(style *feature.Style) []gpu.Target {
	targets := []gpu.Target{{Format: style.Targets[0].Format, Keep: gpu.AllChannels}, {Format: gpu.RGBA8Uint, Keep: gpu.AllChannels &^ gpu.Alpha}}
	if style.View == glsl.ViewSharp {
		targets[0].Keep = 0
	}
	return targets
}

// blendedTargets leaves the feedback to what is behind a blended surface, which must stream too.
func blendedTargets(style *feature.Style) []gpu.Target {
	format := style.Targets[0].Format
	switch {
	case style.View == glsl.ViewIDs:
		return nil // leaves hide what is behind them only from one place, so the zone bake lets them hide nothing
	case style.High:
		format = shadedFormat
	}
	return []gpu.Target{{Format: format, Blend: true}, {Format: gpu.RGBA8Uint, Keep: gpu.AllChannels}}
}

func (r *Renderer) compileObjects(b *feature.Builder, p *pipelines) {
	if r.Proxies != nil && p.proxies == nil && p.style.View != glsl.ViewIDs {
		p.proxies = r.Proxies.Compile(b, &p.style)
	}
	if r.Models == nil {
		return
	}
	r.Models.Compile(b, &p.models, &p.style, models.Targets{Missing: missingTargets(&p.style), Blended: blendedTargets(&p.style)})
	if p.style.High {
		p.shadows = cmp.Or(p.shadows, new(models.ShadowPipelines))
		r.Models.CompileShadows(b, p.shadows, &p.style)
	}
}
