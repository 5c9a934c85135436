package horizon

import (
	"math"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
)

const (
	// penumbra is the sun's radius as the shadows take it, in radians. It is twice the true one, and so hides the size of a texel.
	penumbra = 0.55 * math.Pi / 180
	// levelsPerSecond is how fast finer levels fade in once their heights have arrived.
	levelsPerSecond = 8
	// maxRequests bounds the tiles that are on their way at once.
	maxRequests = 32
)

// A Map holds the two clipmaps. It belongs to the main loop.
type Map struct {
	layout  layout
	heights heights
	shore   shore
	ctx     *feature.Context

	image, shoreImage *gpu.Image
	sampler           *gpu.Sampler
	setLayout         *gpu.SetLayout
	set               *gpu.Set
	build             *gpu.Pipeline
	shoreSent         bool
	// exactFor is 1 + the heights' count of changes if an exact frame has made the whole image, and nothing has been added since.
	exactFor uint64

	focus mgl64.Vec3 // the camera's position when it last streamed
	time  time.Duration
	// completeAt is where the camera was when the windows were last moved, if they then lacked nothing.
	completeAt mgl64.Vec3
	complete   bool
	levels     [maxLevels]level
	// usable is the finest level that can be shown, or the number of levels if none can. shown follows it smoothly.
	usable      int
	shown       float64
	finestLayer int // likewise, of heights
}

// A level is the state of one layer of the horizon map.
type level struct {
	middle [2]int // of its window, in texels
	placed bool   // it has had the heights for that window

	// What the image holds. The zero conditions are nothing.
	builtMiddle [2]int
	builtFor    conditions
}

// conditions are all that a texel depends on, beside its place.
type conditions struct {
	sun       mgl64.Vec3
	curvature float64
	backdrop  bool
}

// NewMap makes the clipmaps, which are empty at first. With high set they have twice the resolution.
func NewMap(b *feature.Builder, high bool) *Map {
	m := &Map{ctx: b.Context, layout: layoutOf(b.World, high)}
	l := &m.layout
	m.heights.open(b, l)
	m.Reload()
	m.usable, m.shown, m.finestLayer = l.levels, float64(l.levels), l.layers
	m.image = b.Image(gpu.ImageDesc{Name: "horizon map", Pool: pool, Format: gpu.RGBA16Float, Width: l.side, Height: l.side, Layers: l.levels, Storage: true, Clear: true})
	m.shoreImage = b.Image(gpu.ImageDesc{Name: "shore", Pool: pool, Format: gpu.R16, Width: rimTexels, Height: 1, Clear: true})
	m.sampler = b.Sampler(gpu.SamplerDesc{Name: "horizon", Linear: true, Repeat: true})
	m.setLayout = b.Layout("horizon", gpu.Texture, gpu.Texture, gpu.Texture, gpu.StorageImage)
	m.set = b.Set(m.setLayout, "horizon",
		gpu.Binding{Image: m.heights.image, Sampler: m.sampler}, gpu.Binding{Image: m.shoreImage, Sampler: m.sampler}, m.Binding(), gpu.Binding{Image: m.image})
	return m
}

// Reload has all that comes from the heights made again, for a new version of the world.
func (m *Map) Reload() {
	w := m.ctx.World
	// Without its coarsest tile the world cannot be shown at all, and the terrain says so.
	if coarsest, err := w.ReadTile(assets.Address{Table: assets.Tiles, Level: w.Levels(assets.Tiles) - 1}); err == nil {
		m.shore, m.shoreSent = findShore(w, coarsest), false
	}
	m.complete = false
	for i := range m.levels {
		m.levels[i].builtFor = conditions{}
	}
}

// Binding returns the horizon map, for shaders/common/horizon.glsl.
func (m *Map) Binding() gpu.Binding { return gpu.Binding{Image: m.image, Sampler: m.sampler} }

// Update streams the heights round a camera, and moves each level's window there once it has them.
func (m *Map) Update(v *feature.View) {
	// The windows have some slack, so a moving camera need not look at them in every frame. One that stops must end at the same
	// windows from any direction.
	texel, moved := m.layout.texel(0)[0], v.Position.Sub(m.focus).Len()
	if drift := v.Position.Sub(m.completeAt).Len(); !m.complete || drift > 2*texel || moved == 0 && drift > 0 {
		// While nothing is lacking in the picture, the tiles come a few at a time, so that no frame integrates a whole row.
		limit := maxRequests
		if m.usable == 0 {
			limit = int(min(2+8*moved/texel, maxRequests))
		}
		m.moveWindows([2]float64{v.Position[0], v.Position[2]}, limit)
		m.completeAt = v.Position
	}
	m.shown = max(m.shown-levelsPerSecond*(v.Time-m.time).Seconds(), float64(m.usable))
	m.focus, m.time = v.Position, v.Time
}

func (m *Map) moveWindows(at [2]float64, requests int) {
	l := &m.layout
	m.shoreSent = m.shoreSent || m.ctx.Uploads.InlineRect(m.shoreImage, gpu.Rect{Width: rimTexels, Height: 1}, block.Bytes(m.shore.openness[:]))
	m.complete = m.heights.request(at, requests) && m.shoreSent
	m.finestLayer = l.layers
	for m.finestLayer > 0 && m.heights.covers(m.finestLayer-1, at, scaled(l.sample(m.finestLayer-1), l.radius()+1)) {
		m.finestLayer--
	}
	m.usable = l.levels
	for m.usable > 0 && m.follow(m.usable-1, at) {
		m.usable--
	}
}

// follow moves a level's window to a point if it can, and reports whether the window is near enough to be used.
func (m *Map) follow(i int, at [2]float64) bool {
	l, level := &m.layout, &m.levels[i]
	texel, middle, layer := l.texel(i), l.middleFor(i, at), l.layerOf(i)
	metres := [2]float64{float64(middle[0]) * texel[0], float64(middle[1]) * texel[1]}
	if layer >= m.finestLayer && (middle != level.middle || !level.placed) && m.heights.covers(layer, metres, scaled(texel, l.reach())) {
		level.middle, level.placed = middle, true
	}
	lag := max(math.Abs(at[0]/texel[0]-float64(level.middle[0])), math.Abs(at[1]/texel[1]-float64(level.middle[1])))
	return level.placed && layer >= m.finestLayer && lag <= maxLag
}

// Uniforms is the Horizon of shaders/common/daylight.glsl.
type Uniforms struct {
	perMetre                 [2]float32
	halfTexel, softness      float32
	focus                    [3]float32
	perRadius                float32
	finest, levels           float32
	perTexel                 float32
	middleHeight, halfRelief float32
	_                        [3]float32
}

// Uniforms returns what shaders need in order to read the map. exact ends any fade.
func (m *Map) Uniforms(v *feature.View, sun mgl64.Vec3, exact bool) Uniforms {
	if exact {
		m.shown = float64(m.usable)
	}
	l, w, texel, focus := &m.layout, m.ctx.World, m.layout.texel(0), m.focus.Sub(v.Position)
	return Uniforms{
		perMetre: [2]float32{float32(1 / (texel[0] * float64(l.side))), float32(1 / (texel[1] * float64(l.side)))}, halfTexel: 0.5 / float32(l.side),
		// A shadow's edge is blurred over most of a texel of level ground.
		softness: float32(min(0.005+0.45*math.Tan(max(elevationOf(sun), 0)), 0.2)),
		focus:    [3]float32{float32(focus[0]), float32(focus[1]), float32(focus[2])}, perRadius: float32(1 / (l.radius() * min(texel[0], texel[1]))),
		finest: float32(m.shown), levels: float32(l.levels), perTexel: float32(1 / texel[0]),
		middleHeight: float32(w.Heights[0] + relief(w)/2 - v.Position[1]), halfRelief: float32(relief(w) / 2),
	}
}

// elevationOf returns the sun's, in radians. Beyond the limits all is lit or all is dark.
func elevationOf(sun mgl64.Vec3) float64 {
	return min(max(math.Atan2(sun[1], math.Hypot(sun[0], sun[2])), -0.3), 1.5)
}

// land is the Land of shaders/horizon/land.glsl.
type land struct {
	size, perSample, focus      [2]float32
	nearBand, farBand           [2]float32
	low, relief, sea            float32
	perRadius, finest, coarsest float32
}

func (m *Map) land(focus [2]float64) land {
	l, w := &m.layout, m.ctx.World
	sample, size, side := l.sample(0), w.Size(), float64(l.tiles*assets.TileQuads)
	return land{
		size: single(size), perSample: single([2]float64{1 / (sample[0] * side), 1 / (sample[1] * side)}),
		focus: single([2]float64{min(max(focus[0], 0), size[0]), min(max(focus[1], 0), size[1])}),
		low:   float32(w.Heights[0]), relief: float32(relief(w)), sea: float32(m.shore.level),
		nearBand: single([2]float64{m.shore.bands[3], m.shore.bands[0]}), farBand: single([2]float64{m.shore.bands[1], m.shore.bands[2]}),
		perRadius: float32(1 / (l.radius() * min(sample[0], sample[1]))), finest: float32(m.finestLayer), coarsest: float32(l.layers - 1),
	}
}

// A job is the push constants of shaders/horizon/build.comp.
type job struct {
	land
	corner, kept       [2]int32
	texel, step, slope [2]float32
	level, steps       int32
	layer, curvature   float32
	backdrop, keeps    uint32
}

// Record makes the texels that have come into the windows, or all of them if the sun has moved. That is bounded by the size of the
// map. An exact frame gets a map that does not depend on the way by which the camera came.
func (m *Map) Record(c *gpu.Commands, v *feature.View, sun mgl64.Vec3, exact bool) error {
	if m.build == nil {
		b := m.ctx.Builder()
		if m.build = b.Compute("horizon/build", m.setLayout); b.Err != nil {
			return b.Err
		}
	}
	now, begun := conditions{sun, v.Curvature, v.Backdrop}, false
	outdated := func(l level) bool { return l.builtFor != now || l.builtMiddle != l.middle }
	afresh := exact && (m.exactFor != 1+m.heights.changes || slices.ContainsFunc(m.levels[m.usable:m.layout.levels], outdated))
	for i := m.layout.levels - 1; i >= m.usable; i-- {
		level := &m.levels[i]
		if afresh || level.builtFor.backdrop != now.backdrop {
			level.builtFor = conditions{}
		}
		if !outdated(*level) {
			continue
		}
		if begun {
			c.Barrier(gpu.StageCompute, gpu.StageCompute, m.image) // a level reads the one before
		} else {
			begun = true
			c.BeginPass("horizon")
			c.Barrier(gpu.StageDraw|gpu.StageCompute, gpu.StageCompute, m.image) // earlier frames' reads, before these writes
			c.Bind(m.build)
			c.BindSet(0, m.set)
		}
		j := m.jobFor(i, now)
		c.Push(gpu.AsBytes(&j))
		c.Dispatch(m.layout.side/glsl.HorizonGroup, m.layout.side/glsl.HorizonGroup, 1)
		level.builtFor, level.builtMiddle, m.exactFor = now, level.middle, 0
	}
	if begun {
		c.Barrier(gpu.StageCompute, gpu.StageDraw|gpu.StageCompute, m.image)
		c.EndPass()
	}
	if afresh {
		m.exactFor = 1 + m.heights.changes
	}
	return nil
}

func (m *Map) jobFor(i int, now conditions) job {
	l, level, texel := &m.layout, &m.levels[i], m.layout.texel(i)
	// A step is one texel long, also where those are not square.
	sin, cos := math.Sincos(math.Atan2(now.sun[0], now.sun[2]))
	metres, elevation := 1/math.Hypot(sin/texel[0], cos/texel[1]), elevationOf(now.sun)
	j := job{
		land:  m.land([2]float64{float64(level.middle[0]) * texel[0], float64(level.middle[1]) * texel[1]}),
		texel: single(texel), step: single([2]float64{sin * metres, cos * metres}),
		slope: single([2]float64{math.Tan(elevation - penumbra), math.Tan(elevation + penumbra)}),
		level: int32(i), steps: int32(l.steps), layer: float32(l.layerOf(i)), curvature: float32(now.curvature),
		backdrop: feature.Word(now.backdrop), keeps: feature.Word(level.builtFor != conditions{}) + feature.Word(level.builtFor == now),
	}
	for c := range j.corner {
		j.corner[c], j.kept[c] = int32(level.middle[c]-l.side/2), int32(level.builtMiddle[c]-l.side/2)
	}
	return j
}
