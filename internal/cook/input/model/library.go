package model

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input/gltf"
	"github.com/farfield/farfield/internal/cook/simplify"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
	"github.com/farfield/farfield/internal/process"
)

// fetchedTriangles is how many a model must have for the cooker to fetch them from its file's arrays. That is slower than from a copy,
// which takes from 50 to 200 bytes for each.
const fetchedTriangles = 1 << 20

// A Library collects the models of a world, and the textures that they share.
type Library struct {
	Models   []source.Model
	Textures []source.Texture
	// ScratchDir is where the largest images are unpacked while they are drawn; empty for the system's temporary folder.
	ScratchDir string

	known map[step.Key]int // into Textures
}

// An Entry says where a model went.
type Entry struct {
	Index  int        // in Library.Models
	Radius float64    // around its upright axis, in metres
	Reach  [3]float64 // from its origin along each axis, in metres
	Notes  []string
}

func (e *Entry) note(text string) {
	if !slices.Contains(e.Notes, text) {
		e.Notes = append(e.Notes, text)
	}
}

// Add takes a model's levels, finest first. Unless it is foliage, one alone is left for the cooker to make a hierarchy of clusters
// from. Otherwise those that are missing are made. scale turns its units into metres.
func (l *Library) Add(ctx context.Context, name string, scenes []*gltf.Scene, scale float64) (Entry, error) {
	entry, m := Entry{Index: len(l.Models)}, source.Model{Name: name}
	for i, scene := range scenes {
		level := l.level(name, scene, float32(scale), len(scenes) == 1)
		if i > 0 {
			level.Error = max(m.Levels[i-1].Error, simplify.Distance(surface(m.Levels[0]), surface(level)))
		}
		m.Levels = append(m.Levels, level)
	}
	nearest := math.Inf(1)
	for t := range scenes[0].Triangles.All {
		for k := range t.Corners {
			p := widen(scaled(t.Corners[k].Position, float32(scale)))
			r := math.Sqrt(p[0]*p[0] + p[2]*p[2])
			entry.Radius, nearest = max(entry.Radius, r), min(nearest, r)
			for axis, metres := range p {
				entry.Reach[axis] = max(entry.Reach[axis], math.Abs(metres))
			}
		}
	}
	if nearest > max(1000, entry.Radius/2) { // as a survey in map coordinates is
		entry.note(fmt.Sprintf("warning: it lies %.0f m from its own origin, and so from where it is placed; move it there and export it again", nearest))
	}
	m.Continuous = len(m.Levels) == 1 && !isFoliage(m.Levels[0])
	if !m.Continuous {
		m.Levels = addCoarserLevels(m.Levels)
	}
	l.Models = append(l.Models, m)
	return entry, ctx.Err()
}

// level returns a scene's triangles in the form in which they are stored. If there are very many and they may, they stay in its arrays.
func (l *Library) level(name string, scene *gltf.Scene, scale float32, mayFetch bool) source.Level {
	fetched := mayFetch && scene.Triangles.Len() > fetchedTriangles
	if fetched {
		defer process.CollectAfter(process.LargeArrays)()
	}
	var w welder
	for i, triangles := range scene.ByMaterial() {
		if triangles.Len() == 0 {
			continue
		}
		m, alphaVaries := l.material(name, &scene.Materials[i], &triangles)
		corners := cornersOf(&triangles, &m, scale, alphaVaries)
		if fetched {
			w.parts = append(w.parts, source.Part{Material: m, Fetched: &source.Fetched{Count: triangles.Len(), Open: func() (source.Corners, error) { return corners, nil }}})
			continue
		}
		for number := range triangles.Len() {
			f := corners(number)
			w.add(&m, &f)
		}
	}
	return source.Level{Parts: w.parts}
}

// cornersOf returns a function that gives those of one of the triangles, with only what their material uses.
func cornersOf(triangles *gltf.Triangles, m *assets.ObjectMaterial, scale float32, alphaVaries bool) func(int) [3]assets.Vertex {
	var addTangents func(gltf.Triangle) gltf.Triangle
	if normals := m.Maps[assets.NormalMap]; normals.Used {
		addTangents = tangentsOf(triangles, normals)
	}
	textured, coloured := m.Maps != [assets.MapCount]assets.Map{}, m.VertexColours
	return func(number int) (f [3]assets.Vertex) {
		t := triangles.At(number)
		if addTangents != nil {
			t = addTangents(t)
		}
		for k, v := range &t.Corners {
			f[k] = assets.Vertex{Position: scaled(v.Position, scale), Normal: packNormal(v.Normal)}
			if textured {
				f[k].UV = v.UV
			}
			if addTangents != nil {
				f[k].Tangent = v.Tangent
			}
			if coloured {
				f[k].Colour = v.Colour
				if !alphaVaries {
					f[k].Colour[3] = 255
				}
			}
		}
		return f
	}
}

func scaled(p [3]float32, scale float32) [3]float32 {
	return [3]float32{p[0] * scale, p[1] * scale, p[2] * scale}
}

func packNormal(normal [3]float32) (packed [4]int8) {
	if normal == [3]float32{} { // of a triangle without area
		normal[1] = 1
	}
	for i, v := range normal {
		packed[i] = int8(math.Round(float64(v) * 127))
	}
	packed[3] = 127
	return packed
}
