package models

import (
	"fmt"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cluster"
	"github.com/farfield/farfield/internal/feature"
	"github.com/farfield/farfield/internal/glsl"
	"github.com/farfield/farfield/internal/suballoc"
	"github.com/farfield/farfield/streamer"
)

// A Catalog holds the models that are in use, each in a slot: see slots.go. The main loop changes a slot only while no snapshot names
// it, so selection may read those that its own does.
type Catalog struct {
	models    []model    // by slot
	materials []material // likewise
	pages     int        // the entries of the page table
	kinds     []kind     // of all materials that there may be; sorted
	textures  int        // one more than the greatest number of a texture

	pageBytes, worldRootBytes int64 // the most that all pages, and the world's roots, take in the cache

	sources pageSources

	// The rest belongs to the main loop.
	tailOf     TailFunc
	hasPieces  bool   // some model of the world has several
	nextNumber uint32 // for a model that a program adds; above those of any world, so that it outlasts a reload

	slots         map[uint32]int32 // by a model's number
	materialSlots map[assets.ObjectMaterial]uint32
	pageRanges    suballoc.Ranges
	freeModels    []int32
	freeMaterials []uint32
	wanted        capacity
	inserted      int // models so far

	inCells  iter.Seq[[]int32] // the slots that cells on the GPU name
	users    []slotUse
	searches uint32
	hand     int      // the slot that was last considered for eviction
	lacking  []uint32 // scratch space

	// The GPU has not been told of these.
	changedModels    []int32
	changedMaterials []uint32
}

// A TailFunc returns the streamer's name for a texture's smallest mips, and how many larger mips the texture has.
type TailFunc func(texture int) (key streamer.Key, largerMips int)

type model struct {
	*assets.Model          // nil in a free slot
	firstPage     int      // in the page table
	materials     []uint32 // their slots, by part
	radius        float32  // of a sphere that holds it at any yaw
	inProxy       bool     // a proxy shows it, so a cell cannot take over without it
	opaque        bool     // no part is masked or blended
	oneSided      bool
	plant         bool
	textures      []textureUse
	tails         []streamer.Key // which must be resident before the root is
}

// A textureUse is one way in which a model's parts show a texture.
type textureUse struct {
	texture, largerMips int
	metres              float32 // that one repeat of the texture covers
	upTo                float32 // the magnification beyond which a finer mesh level is drawn instead
}

// modelRecord is the Model of shaders/models/cull.glsl.
type modelRecord struct {
	low, high          [4]float32
	middle, radius     float32
	firstPage, flags   uint32
	firstError, levels uint32
	_                  [2]uint32
}

// NewCatalog returns a catalog for a world's models, in which the resident ones have slots as far as there is room.
func NewCatalog(w *assets.World, tailOf TailFunc) *Catalog {
	c := &Catalog{tailOf: tailOf}
	c.reset(w)
	return c
}

// reset forgets all models, and takes those of a world.
func (c *Catalog) reset(w *assets.World) {
	l := &w.ModelList
	*c = Catalog{
		tailOf: c.tailOf, inCells: c.inCells, textures: len(w.Textures), nextNumber: assets.MaxModels, pageRanges: suballoc.NewRanges(maxPages),
		slots: map[uint32]int32{}, materialSlots: map[assets.ObjectMaterial]uint32{}, sources: pageSources{byNumber: map[uint32]pageSource{}},
		wanted: capacity{
			models: min(w.ModelCount(), firstCapacity.models), materials: min(l.Materials, firstCapacity.materials),
			pages: int(min(l.Pages.Count, int64(firstCapacity.pages+l.MostPages))),
		},
	}
	c.grow()
	c.addKinds(w.Materials, false)
	// Of the pages that are not at hand, only the totals are known.
	pages, roots := l.Pages, l.Roots
	measure := func(rest *assets.PageTotals, p *assets.MeshPage) int64 {
		rest.Count, rest.Bytes, rest.Records = rest.Count-1, rest.Bytes-int64(p.Bytes), rest.Records-int64(p.Records)
		return PageBytes(p)
	}
	for i := range w.Models {
		m := &w.Models[i]
		if isPlant(m) {
			c.addKinds(m.Materials, true)
		}
		c.insert(m, nil)
		c.hasPieces, c.worldRootBytes = c.hasPieces || m.Whole != nil, c.worldRootBytes+measure(&roots, &m.Pages[0])
		for page := range m.Pages {
			c.pageBytes += measure(&pages, &m.Pages[page])
		}
	}
	atMost := func(t assets.PageTotals) int64 { return max(t.Count*unitBytes+t.Bytes+t.Records*bytesPerRecord, 0) }
	c.pageBytes, c.worldRootBytes = c.pageBytes+atMost(pages), c.worldRootBytes+atMost(roots)
}

// Add adds a program's model for good, and returns its slot. pages are its unpacked blocks. It numbers the model. No selection may be
// running, and Drawer.Resize must follow.
func (c *Catalog) Add(stored *assets.Model, pages [][]byte) (slot int, err error) {
	for i := range stored.Materials {
		for _, used := range stored.Materials[i].UsedMaps {
			c.textures = max(c.textures, int(used.Texture)+1)
		}
	}
	c.addKinds(stored.Materials, false)
	stored.Number = c.nextNumber
	c.nextNumber++
	c.wanted = capacity{len(c.models) + 1, len(c.materials) + len(stored.Materials), min(c.pages+len(pages), maxPages)}
	c.grow()
	added, ok := c.insert(stored, pages)
	if !ok {
		return 0, fmt.Errorf("the models in use cannot have more than %d pages of clusters", maxPages)
	}
	c.users[added].kept = true
	for page := range stored.Pages {
		c.pageBytes += PageBytes(&stored.Pages[page])
	}
	return int(added), nil
}

// describe works out all that does not depend on the model's slot.
func (m *model) describe(stored *assets.Model, tailOf TailFunc) {
	x, y, z := max(-stored.Min[0], stored.Max[0]), (stored.Max[1]-stored.Min[1])/2, max(-stored.Min[2], stored.Max[2])
	m.Model, m.radius, m.inProxy = stored, float32(math.Sqrt(float64(x*x+y*y+z*z))), stored.Far != assets.FarNone || stored.IsBatch
	m.plant = isPlant(stored)
	m.opaque, m.oneSided, m.textures, m.tails = true, true, m.textures[:0], m.tails[:0]
	for _, part := range stored.Parts {
		material, upTo := &stored.Materials[part.Material], float32(math.MaxFloat32)
		if part.Error > 0 {
			upTo = 1 / part.Error
		}
		m.opaque, m.oneSided = m.opaque && material.Alpha == assets.Opaque, m.oneSided && !material.DoubleSided
		for _, used := range material.UsedMaps {
			m.addTexture(tailOf, int(used.Texture), part.UVPerMetre*used.Scale(), upTo)
		}
	}
}

// isPlant reports whether a model sways and is lit as foliage. Proxies also merge fences, which do not stand round their origin. The kinds
// of a streamed model are not known when the pipelines are made.
func isPlant(m *assets.Model) bool {
	return m.Far == assets.FarImpostor && m.Card.Plant && m.Number < assets.ResidentModels && m.Whole == nil && m.PieceOf == 0 &&
		min(m.Max[0], -m.Min[0], m.Max[2], -m.Min[2]) > m.Card.Radius/3
}

// write fills in what the GPU is told of a slot.
func (m *model) write(slot int, record *modelRecord, errors *levelErrors) {
	if m.Model == nil {
		return
	}
	*record = modelRecord{
		low: [4]float32{m.Min[0], m.Min[1], m.Min[2]}, high: [4]float32{m.Max[0], m.Max[1], m.Max[2]}, middle: m.Min[1] + (m.Max[1]-m.Min[1])/2, radius: m.radius,
		firstPage: uint32(m.firstPage), flags: feature.Word(m.oneSided)*glsl.ModelOneSided | feature.Word(m.plant)*glsl.ModelPlant,
		firstError: uint32(slot * len(errors)), levels: feature.Word(m.Stepped) * uint32(len(m.Levels)),
	}
	for i, level := range m.Levels {
		errors[i] = level.Error
	}
}

// levelErrors are those of a model's levels, in metres.
type levelErrors [cluster.MaxLevels]float32

// steps returns how many dispatches the traversal of a model may take. One thread descends through all the levels of a stepped model,
// which leaves only the other pages of the level that it stops at.
func (m *model) steps() int {
	if m.Stepped && m.PageCount() <= cluster.FanOut+1 {
		return min(m.PageCount(), 2)
	}
	return m.Depth
}

// PageBytes returns the most that one of a model's pages takes in the cache.
func PageBytes(p *assets.MeshPage) int64 { return roomFor(int(p.Bytes), int(p.Records)) }

func (m *model) addTexture(tailOf TailFunc, texture int, uvPerMetre, upTo float32) {
	tail, largerMips := tailOf(texture)
	if !slices.Contains(m.tails, tail) {
		m.tails = append(m.tails, tail)
	}
	// A part that takes its colours from single texels, as from a palette, has them right only in the top mip.
	use := textureUse{texture, largerMips, 1 / max(uvPerMetre, 1e-6), upTo}
	if !slices.ContainsFunc(m.textures, func(u textureUse) bool { return u.texture == use.texture && u.metres >= 0.9*use.metres }) {
		m.textures = append(m.textures, use)
	}
}

// mipsFor returns how many mips above its tail the texture needs where a metre of the model covers so many pixels.
func (u *textureUse) mipsFor(magnification float32) int {
	// The built-in min is several times slower, because it takes care of NaN.
	if u.upTo < magnification {
		magnification = u.upTo
	}
	if pixels := magnification * u.metres; pixels < assets.MaxTextureSide {
		return min(bits.Len(uint(pixels/assets.TailSide)), u.largerMips)
	}
	return u.largerMips
}

// TextureNeeds visits each texture of a model, with the mips above its tail that it needs at a magnification.
func TextureNeeds(w *assets.World, stored *assets.Model, pixelsPerMetre float32, visit func(texture, mips int)) {
	var m model
	m.describe(stored, func(texture int) (streamer.Key, int) { return streamer.Key{}, len(w.Textures[texture].Mips) })
	for _, use := range m.textures {
		visit(use.texture, use.mipsFor(pixelsPerMetre))
	}
}
