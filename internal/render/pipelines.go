package render

import (
	"errors"

	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/shaders"
)

// pipelines are those of one view. The view is a specialization constant, so the lit one pays nothing for the others.
type pipelines struct {
	terrain             [2]*gpu.Pipeline // the second is for patches that are finer than the finest tiles
	proxies             [2]*gpu.Pipeline // cards, and solids
	missing, marks, sky *gpu.Pipeline
	objects             [missing]*gpu.Pipeline // by style; nil for those that the world does not use

	daylit                      bool // the view has the light map
	high                        bool // and the costly effects, with the pipelines below
	casters                     [cutout + 1]*gpu.Pipeline
	occlusion, water, antialias *gpu.Pipeline
}

// Show makes a view current, compiling it on first use.
func (r *Renderer) Show(view View) (err error) {
	p := &r.views[view]
	if r.shown = p; p.marks != nil {
		return nil
	}
	var quality Quality
	if p.daylit = view == glsl.ViewLit || view == Nav || view == Zones; p.daylit {
		quality, p.high = r.o.Quality, r.o.Quality == High
	}
	build := func(name, shader string, variant uint32, desc gpu.GraphicsDesc) (pipeline *gpu.Pipeline) {
		desc.Name, desc.Constants = name+", "+view.String(), []uint32{uint32(view), variant, uint32(quality)}
		if desc.Fragment = shaders.SPIRV(shader + ".frag"); desc.Vertex == nil {
			desc.Vertex = shaders.SPIRV(shader + ".vert")
		}
		desc.Sets = append([]*gpu.SetLayout{r.frameLayout}, desc.Sets...)
		if desc.Targets == nil {
			desc.Targets = []gpu.Target{{Format: gpu.RGBA8}, {Format: gpu.RGBA8Uint}}
		}
		if view == Clay {
			desc.Targets = desc.Targets[:1]
		}
		if err == nil {
			pipeline, err = r.o.Device.NewGraphics(desc)
		}
		return pipeline
	}
	ground := "terrain"
	if view == Clay {
		ground = "clay"
	}
	for subdivided, name := range [...]string{"terrain", "subdivided terrain"} {
		p.terrain[subdivided] = build(name, ground, uint32(subdivided), gpu.GraphicsDesc{
			Sets: []*gpu.SetLayout{r.storageLayout, r.o.Pages.Layout()}, Streams: []gpu.Stream{patchStream}, Depth: gpu.DepthWrite, Cull: gpu.CullBack,
		})
	}
	p.marks = build("marks", "marks", 0, gpu.GraphicsDesc{Streams: []gpu.Stream{markStream}, Depth: gpu.DepthTest, Targets: []gpu.Target{
		{Format: gpu.RGBA8, Blend: true, Keep: gpu.Alpha}, {Format: gpu.RGBA8Uint, Keep: gpu.AllChannels},
	}})
	if view == Clay {
		return err
	}
	p.sky = build("sky", "sky", 0, gpu.GraphicsDesc{Depth: gpu.DepthTest})
	wire := view == glsl.ViewWire && r.o.Device.Info().Wireframe
	for s, name := range [...]string{solid: "solid", cutout: "cut-out", bumpySolid: "bumpy solid", bumpyCutout: "bumpy cut-out"} {
		shader, holes, desc := "object", style(s)&cutout, gpu.GraphicsDesc{
			Sets: []*gpu.SetLayout{r.storageLayout, r.textureLayout}, Streams: []gpu.Stream{instanceStream, vertexStream}, Depth: gpu.DepthWrite, Wireframe: wire,
		}
		if holes == 0 {
			desc.Cull = gpu.CullBack
		}
		if style(s) >= bumpySolid {
			shader, desc.Sets = "bumpy", append(desc.Sets, r.textureLayout)
		} else if p.high {
			shader = "shadowed"
		}
		// Leaves hide what is behind them only from one place, so the zone bake lets them hide nothing.
		if (shader != "bumpy" || r.models.bumpy) && (view != IDs || holes == 0) {
			p.objects[s] = build(name+" objects", shader, uint32(holes), desc)
		}
	}
	for solid, name := range [...]string{"cards", "solid proxies"} {
		p.proxies[solid] = build(name, "proxy", uint32(solid), r.proxyPipeline(wire))
	}

	targets := []gpu.Target{{Format: gpu.RGBA8, Keep: gpu.AllChannels}, {Format: gpu.RGBA8Uint, Keep: gpu.AllChannels &^ gpu.Alpha}}
	if view == glsl.ViewSharp {
		targets[0].Keep = 0
	}
	p.missing = build("missing objects", "missing", 0, gpu.GraphicsDesc{
		Sets: []*gpu.SetLayout{r.storageLayout}, Streams: []gpu.Stream{instanceStream}, Targets: targets, Depth: gpu.DepthTest,
	})
	if !p.high {
		return err
	}

	screen := gpu.GraphicsDesc{Vertex: shaders.SPIRV("sky.vert"), Sets: []*gpu.SetLayout{r.finish.layout}, Targets: []gpu.Target{{Format: gpu.RGBA8}}}
	p.occlusion, p.water = build("occlusion", "occlusion", 0, screen), build("water", "water", 0, screen)
	p.antialias = build("anti-aliasing", "antialias", 0, screen)
	if r.scene == nil {
		return err
	}
	for s, name := range [...]string{solid: "solid casters", cutout: "cut-out casters"} {
		p.casters[s] = build(name, "caster", uint32(s), gpu.GraphicsDesc{
			Sets: []*gpu.SetLayout{r.storageLayout, r.textureLayout, r.textureLayout}, Streams: []gpu.Stream{instanceStream, vertexStream},
			Targets: []gpu.Target{}, Depth: gpu.DepthWrite, ShortDepth: true,
		})
	}
	return errors.Join(err, r.daylight.shadows.compile(r))
}
