package cook

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"sync"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/parallel"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

// A model is a source's, or one that the cooker has merged from several.
type model struct {
	source.Model
	// Its materials number the textures in the order in which it uses them, so that its steps do not depend on the other models.
	textures []int    // by those numbers, the index in cooker.textures
	key      step.Key // of its triangles and materials

	isBatch, batched bool       // as in assets.Model
	low, high        mgl32.Vec3 // its bounds

	// A continuous or a generated model has these once its hierarchy has been built.
	once      sync.Once
	built     step.Result[builtHierarchy]
	generated step.Result[generatedMesh]
	err       error
}

// A part is the triangles of a level that have one material.
type part struct {
	material           assets.ObjectMaterial
	error              float32 // of the level
	inTexture, inSpace float64 // its areas
}

// partsOf visits every part of some levels.
func partsOf(levels []source.Level) iter.Seq[*source.Part] {
	return func(yield func(*source.Part) bool) {
		for _, level := range levels {
			for i := range level.Parts {
				if !yield(&level.Parts[i]) {
					return
				}
			}
		}
	}
}

// withMaps returns a copy of some levels, without their empty parts, after change has seen each map. It shares their triangles.
func withMaps(levels []source.Level, change func(*assets.Map)) []source.Level {
	levels = slices.Clone(levels)
	for i := range levels {
		levels[i].Parts = slices.DeleteFunc(slices.Clone(levels[i].Parts), func(p source.Part) bool { return len(p.Indices) == 0 && p.Sheet == nil && p.Fetched == nil })
	}
	for part := range partsOf(levels) {
		for _, used := range part.Material.UsedMaps {
			change(used)
		}
	}
	return levels
}

// adopt lists and checks the source's textures and models.
func (c *cooker) adopt() error {
	if err := c.adoptTextures(); err != nil {
		return err
	}
	c.models = make([]*model, len(c.src.Models))
	return parallel.Each(c.ctx, len(c.models), func(i int) (err error) {
		c.models[i], err = c.newModel(c.src.Models[i], i)
		return err
	})
}

// newModel takes a model whose materials index c.textures.
func (c *cooker) newModel(from source.Model, number int) (*model, error) {
	m, own := &model{Model: from}, map[uint32]uint32{}
	if from.Generated != nil {
		m.key = from.Generated.Key
		return m, nil
	}
	m.Levels = withMaps(from.Levels, func(used *assets.Map) {
		if _, seen := own[used.Texture]; !seen {
			own[used.Texture], m.textures = uint32(len(m.textures)), append(m.textures, int(used.Texture))
		}
		used.Texture, used.Paged = own[used.Texture], c.textures[used.Texture].Paged.Levels() > 0
	})
	if err := m.measure(); err != nil {
		return nil, fmt.Errorf("model %q: %w", m.Name, err)
	}
	if c.identity != (step.Key{}) {
		m.key = step.KeyOf(c.identity, number)
	} else {
		m.key = m.contentKey()
	}
	return m, nil
}

func (m *model) contentKey() step.Key {
	var h step.Hasher
	h.Add(m.Continuous)
	for _, level := range m.Levels {
		h.Add(level.Error, len(level.Parts))
		for _, p := range level.Parts {
			if p.Fetched != nil && p.Fetched.Key != (step.Key{}) {
				h.Add(p.Fetched.Key)
			} else if p.Fetched != nil || p.Sheet != nil { // a function, of which nothing is known
				h.Add(rand.Text())
			}
			p.Sheet, p.Fetched = nil, nil
			h.Add(p)
		}
	}
	return h.Key()
}

// describe returns all but the model's geometry and the stand-in that is drawn from it.
func (m *model) describe() assets.Model {
	described := assets.Model{Name: m.Name, Kind: m.Kind, Importance: cmp.Or(m.Importance, 1), Min: m.low, Max: m.high, IsBatch: m.isBatch, Batched: m.batched}
	if m.Generated != nil {
		described.Far = assets.FarMerged
	}
	return described
}

// describeAssets lists the textures and materials in info. It returns the mesh of each model, whose parts then index those.
func (c *cooker) describeAssets(info *assets.Info) ([]step.Result[packedMesh], error) {
	meshes := make([]step.Result[packedMesh], len(c.models))
	if err := inOrder(c.deduplicate, c.cookTextures, func() error {
		return c.own(meshing, len(meshes), func(i int) (err error) {
			meshes[i], err = c.packMesh(i)
			return err
		})
	}); err != nil {
		return nil, err
	}
	kept, numbers := c.keptTextures()
	for _, t := range kept {
		info.Textures = append(info.Textures, t.describe())
	}
	info.GroundMaterials = assets.RenumberGroundTextures(c.src.GroundMaterials, func(texture uint32) uint32 { return numbers[texture] })
	listed := map[assets.ObjectMaterial]uint32{}
	for i, mesh := range meshes {
		for k := range mesh.Value.Parts {
			material := c.models[i].materialOf(&mesh.Value, k)
			for _, used := range material.UsedMaps {
				used.Texture = numbers[used.Texture]
			}
			if _, ok := listed[material]; !ok {
				listed[material], info.Materials = uint32(len(info.Materials)), append(info.Materials, material)
			}
			mesh.Value.Parts[k].Material = listed[material]
		}
	}
	return meshes, nil
}

// measure checks a model's indices, and finds its bounds. They hold every level, so that culling is safe for each.
func (m *model) measure() error {
	if m.ofSheets() {
		return m.measureSheets()
	}
	if isFetched(m.Model) { // which is measured when its hierarchy is built
		return nil
	}
	inf := float32(math.Inf(1))
	m.low, m.high = mgl32.Vec3{inf, inf, inf}, mgl32.Vec3{-inf, -inf, -inf}
	for l, level := range m.Levels {
		for _, p := range level.Parts {
			if len(p.Indices)%3 != 0 {
				return fmt.Errorf("level %d has a part that is not whole triangles", l)
			}
			for _, i := range p.Indices {
				if int(i) >= len(p.Vertices) {
					return fmt.Errorf("level %d names vertex %d of %d", l, i, len(p.Vertices))
				}
				for axis, v := range p.Vertices[i].Position {
					m.low[axis], m.high[axis] = min(m.low[axis], v), max(m.high[axis], v)
				}
			}
		}
	}
	if m.low[0] == inf {
		return errors.New("it has no triangles")
	}
	return nil
}

// measure adds the areas of some triangles.
func (p *part) measure(triangles *source.Part) {
	for i := 0; i < len(triangles.Indices); i += 3 {
		var position, uv [3]mgl64.Vec3
		for k, index := range triangles.Indices[i : i+3] {
			v := &triangles.Vertices[index]
			position[k] = mgl64.Vec3{float64(v.Position[0]), float64(v.Position[1]), float64(v.Position[2])}
			uv[k] = mgl64.Vec3{float64(v.UV[0]), float64(v.UV[1])}
		}
		p.inTexture, p.inSpace = p.inTexture+area(uv), p.inSpace+area(position)
	}
}

// uvPerMetre compares the part's area in the texture with its area in space.
func (p *part) uvPerMetre() float32 {
	if p.inSpace == 0 {
		return 0
	}
	return float32(math.Sqrt(p.inTexture / p.inSpace))
}

func area(t [3]mgl64.Vec3) float64 { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Len() / 2 }
