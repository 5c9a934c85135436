package render

import (
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/gpu"
	"github.com/farfield/farfield/scene"
	"github.com/farfield/farfield/streamer"
)

// models is what is kept for each of the world's models, and which of them are in use.
type models struct {
	all     []model
	active  []int32 // in a cell on the GPU, or an actor's; sorted
	buckets int     // one for each level of each model
	parts   int     // the most that a frame can have to draw
	levels  int     // the most that any model has
	bumpy   bool    // some part has a normal texture
}

type model struct {
	bucket int32 // its first
	users  int32 // cells
	acted  int64 // the last frame in which an actor had it
	// awaited says that a proxy shows it, so a cell cannot take over without it.
	awaited bool
	leafy   bool // some part has holes

	need     need
	mesh     gpu.Range // zero while it is missing
	hopeless bool      // it does not fit the budget, or is damaged
	priority float32
	uses     []textureUse
	tails    []streamer.Key
}

// A need is the Demand of cull.glsl. A magnification is the pixels that a metre of the model covers, at scale 1.
type need struct {
	seen, soon float32 // the greatest magnification in view, and that there may soon be
	pixels     uint32
}

// A textureUse is one way in which a model's parts show a texture.
type textureUse struct {
	texture int
	metres  float32 // that one repeat of the texture covers
	upTo    float32 // the magnification beyond which a finer level is drawn instead
}

// modelRecord is the Model of cull.glsl.
type modelRecord struct {
	middle, radius float32
	bucket, levels uint32
}

// open returns the tables that the GPU needs.
func (s *models) open(w *assets.World, tails streamer.Kind) (records []modelRecord, errors []float32) {
	for i := range w.Models {
		stored := &w.Models[i]
		m := model{bucket: int32(len(errors)), awaited: stored.Far != assets.FarNone || stored.IsCluster}
		x, y, z := max(-stored.Min[0], stored.Max[0]), (stored.Max[1]-stored.Min[1])/2, max(-stored.Min[2], stored.Max[2])
		records = append(records, modelRecord{stored.Min[1] + y, float32(math.Sqrt(float64(x*x + y*y + z*z))), uint32(m.bucket), uint32(len(stored.Levels))})
		for level := range stored.Levels {
			errors = append(errors, stored.Levels[level].Error)
			m.addLevel(stored, level, tails)
			s.bumpy = s.bumpy || slices.ContainsFunc(stored.Levels[level].Parts, func(p assets.Part) bool { return p.Bumpy })
			s.parts += max(len(stored.Levels[level].Parts), 1)
		}
		s.all, s.levels = append(s.all, m), max(s.levels, len(stored.Levels))
	}
	s.buckets = len(errors)
	return records, errors
}

func (m *model) addLevel(stored *assets.Model, level int, tails streamer.Kind) {
	upTo := float32(math.MaxFloat32)
	if metres := stored.Levels[level].Error; level > 0 && metres > 0 {
		upTo = 1 / metres
	}
	for _, part := range stored.Levels[level].Parts {
		m.leafy = m.leafy || part.Cutout
		m.addTexture(int(part.Texture), part.UVPerMetre, upTo, tails)
		if part.Bumpy {
			m.addTexture(int(part.Normals), part.UVPerMetre, upTo, tails)
		}
	}
}

func (m *model) addTexture(texture int, uvPerMetre, upTo float32, tails streamer.Kind) {
	if key := (streamer.Key{Kind: tails, ID: uint64(texture / assets.TailsPerBlock)}); !slices.Contains(m.tails, key) {
		m.tails = append(m.tails, key)
	}
	// A part that takes its colours from single texels, as of a palette, has them right only in the top mip.
	use := textureUse{texture, 1 / max(uvPerMetre, 1e-6), upTo}
	if !slices.ContainsFunc(m.uses, func(u textureUse) bool { return u.texture == use.texture && u.metres >= 0.9*use.metres }) {
		m.uses = append(m.uses, use)
	}
}

// count notes that a cell with these models has come, or with -1 gone.
func (s *models) count(used []int32, by int32) {
	for _, i := range used {
		if s.all[i].users += by; s.all[i].users == 1 && by > 0 {
			s.list(i)
		}
	}
}

func (s *models) list(i int32) {
	if at, listed := slices.BinarySearch(s.active, i); !listed {
		s.active = slices.Insert(s.active, at, i)
	}
}

// refresh drops the models that are no longer in use, and finds the meshes of the others.
func (s *models) refresh(meshes *meshes, actors []scene.Actor) {
	meshes.frame++
	for i := range actors {
		if m := &s.all[actors[i].Model]; m.acted != meshes.frame {
			m.acted = meshes.frame
			s.list(int32(actors[i].Model))
		}
	}
	s.active = slices.DeleteFunc(s.active, func(i int32) bool {
		m := &s.all[i]
		if m.mesh = meshes.rangeOf(i); m.users > 0 || m.acted == meshes.frame {
			return false
		}
		// A cell may bring it back between this and the drawing, when its mesh could be long gone.
		m.mesh, m.need, m.hopeless = gpu.Range{}, need{}, false
		return true
	})
}

// ready reports whether all of these models that a proxy shows have come, or never will.
func (s *models) ready(used []int32) bool {
	return !slices.ContainsFunc(used, func(i int32) bool {
		m := &s.all[i]
		return m.awaited && m.mesh.Size == 0 && !m.hopeless
	})
}
