package cook

import (
	"errors"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/farfield/farfield/internal/cluster"
	"github.com/farfield/farfield/internal/cook/bintree"
	"github.com/farfield/farfield/internal/cook/source"
)

const (
	// A sheet's coarse sample has this many quads along its shorter side.
	coarseQuads = 16
	// The bounds of that sample grow by this share of their diagonal, for the relief that lies between its vertices.
	boundsMargin = 1.0 / 32
	// A model of sheets collides by so small a share of its triangles, since a cell may hold dozens of such models.
	trianglesPerFace = 128
)

// ofSheets reports whether the model's parts are sheets. Each step samples them anew.
func (m *model) ofSheets() bool {
	return len(m.Levels) > 0 && slices.ContainsFunc(m.Levels[0].Parts, func(p source.Part) bool { return p.Sheet != nil })
}

// standInLevels returns the levels from which the model's stand-in is made.
func (m *model) standInLevels() ([]source.Level, error) {
	if m.ofSheets() {
		return m.coarseSheets(), nil
	}
	return m.sampledLevels()
}

func (m *model) coarseSheets() []source.Level {
	parts := slices.Clone(m.Levels[0].Parts)
	for i := range parts {
		p := &parts[i]
		stride := max(min(p.Sheet.Columns, p.Sheet.Rows)/coarseQuads, 1)
		mesh := bintree.Sample(p.Sheet, p.Sheet.Columns/stride, p.Sheet.Rows/stride, attributesOf(p))
		for v := range mesh.Positions {
			p.Vertices = append(p.Vertices, vertexOf(mesh, uint32(v)))
		}
		for _, index := range mesh.Indices {
			p.Indices = append(p.Indices, uint16(index))
		}
		p.Sheet = nil
	}
	return []source.Level{{Parts: parts}}
}

// measureSheets finds the model's bounds.
func (m *model) measureSheets() error {
	for _, p := range m.Levels[0].Parts {
		if p.Sheet == nil || len(m.Levels) > 1 {
			return errors.New("a model with a sheet can have only sheets, and only one level")
		}
		if err := bintree.Check(p.Sheet); err != nil {
			return err
		}
	}
	coarse := model{Model: source.Model{Levels: m.coarseSheets()}}
	err := coarse.measure()
	margin := mgl32.Vec3{1, 1, 1}.Mul(boundsMargin * coarse.high.Sub(coarse.low).Len())
	m.low, m.high = coarse.low.Sub(margin), coarse.high.Add(margin)
	return err
}

// buildSheets returns the clusters of a model of sheets, its parts, and the error of the level by which it collides.
func (m *model) buildSheets() (pages *cluster.Model, parts []part, tolerance float32, err error) {
	var (
		sheets     []*source.Sheet
		attributes cluster.Attributes
	)
	for i, coarse := range m.coarseSheets()[0].Parts {
		p := part{material: coarse.Material}
		p.measure(&coarse)
		sheets, parts, attributes = append(sheets, m.Levels[0].Parts[i].Sheet), append(parts, p), attributes|attributesOf(&coarse)
	}
	if pages, err = bintree.Build(sheets, attributes, m.low, m.high); err != nil {
		return nil, nil, 0, err
	}
	faces := max(fewCollisionFaces, pages.Levels[0].Triangles/trianglesPerFace)
	coarse := slices.IndexFunc(pages.Levels, func(l cluster.Summary) bool { return l.Triangles <= faces })
	return pages, parts, pages.Levels[coarse].Error, nil
}
