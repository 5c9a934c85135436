package far

import (
	"cmp"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
)

const (
	// minOutlineMetres is the side of the smallest outline that is shown: a pixel and a half at 500 m, with a focal length
	// of 620 pixels. It applies to a model's largest object, so a typical one covers about a pixel.
	minOutlineMetres = 1.2
	// minEntityMetres takes its place for a door, a chest or a creature. Those open or move, which a stand-in does not show, so
	// only one that would be missed gets a stand-in.
	minEntityMetres = 3
	// swapMetres is a pixel at the edge of the loaded cells.
	swapMetres = 1.2
	// goodMatch is how well the outline of a solid shape must agree with the model's: see colourShape.
	goodMatch = 0.7
	// fineMatch is a match so good that a second hull is not tried.
	fineMatch = 0.88
	// minLeafyPlants is how many objects a model with holes needs to count as a plant, whose objects may be merged.
	minLeafyPlants = 8
	// A model without holes needs more objects than that, and must be slender or have a trunk, and be no taller than a tree.
	minSolidPlants, maxPlantMetres = 500, 60
)

// Usage is how a world uses a model.
type Usage struct {
	Objects  int64
	MaxScale float32
}

// A Job makes the stand-in for one model.
type Job struct {
	Model  *assets.Model
	Levels func() []source.Level // which may make them anew, so that a world's are not all in memory at once
	Usage
	// Picture returns a texture at a side of about 128.
	Picture func(texture int) (Picture, error)
}

// replaced returns the level that is on screen when a stand-in takes its place, since that is what must not pop.
func (j *Job) replaced(levels []source.Level) source.Level {
	last := levels[0]
	for _, level := range levels {
		if level.Error*j.MaxScale <= swapMetres && len(level.Parts) > 0 {
			last = level
		}
	}
	return last
}

func (j *Job) texturedMesh(level source.Level) (*texturedMesh, error) {
	s := &texturedMesh{parts: level.Parts}
	for _, part := range s.parts {
		look, err := newLook(part.Material, j.Picture)
		if err != nil {
			return nil, err
		}
		s.looks = append(s.looks, look)
	}
	return s, nil
}

// Choose sets the model's Far, and its Shape or Card. An impostor also gets the best Shape there is, as a fallback for AssignSheets.
func (j *Job) Choose() error {
	m := j.Model
	least := float32(minOutlineMetres)
	if m.Kind != assets.KindProp {
		least = minEntityMetres
	}
	if j.Objects == 0 || m.IsBatch || vec(m.Max).Sub(m.Min).Len()*j.MaxScale < least {
		return nil
	}
	levels := j.Levels()
	finest, err := j.texturedMesh(levels[0])
	if err != nil {
		return err
	}
	s, err := j.texturedMesh(j.replaced(levels))
	if err != nil {
		return err
	}
	snapshots := s.snapshots(m)
	metres := float32(math.Sqrt(float64(meanArea(snapshots)))) * j.MaxScale
	if !(metres >= least) {
		return nil
	}
	limit := 24
	if metres < 8 || j.Objects > 1000 {
		limit = 14
	}
	card := s.card()
	round := min(m.Max[0], -m.Min[0], m.Max[2], -m.Min[2]) > card.Radius/3
	card.Plant = finest.hasHoles() && j.Objects >= minLeafyPlants ||
		round && j.Objects >= minSolidPlants && (card.HalfHeight > card.Radius || finest.hasTrunk(card)) && 2*card.HalfHeight*j.MaxScale <= maxPlantMetres
	card.Plant = card.Plant && m.Kind == assets.KindProp
	// The coarsest level is tried first, because it lacks small details such as chimneys that would distort a hull.
	coarsest := levels[len(levels)-1]
	var match float32
	for try, level := range []source.Level{coarsest, coarsest, levels[0], levels[0]} {
		if shape, score := colourShape(enclose(m, level, limit, try%2 == 1), snapshots); score > match {
			m.Shape, match = shape, score
		}
		if card.Plant || try == 0 && match >= fineMatch || try > 0 && match >= goodMatch {
			break
		}
	}
	// A card turns to face the viewer. That suits a round model such as a tower; for a long one, even a poor hull is better.
	m.Far = assets.FarSolid
	if card.Plant || match == 0 || round && (finest.hasHoles() || match < goodMatch) {
		m.Far, m.Card = assets.FarImpostor, card
	}
	return nil
}

// hasTrunk reports whether the lowest eighth of the mesh is far narrower than its card.
func (s *texturedMesh) hasTrunk(card assets.Card) bool {
	return !slices.ContainsFunc(s.parts, func(part source.Part) bool {
		return slices.ContainsFunc(part.Vertices, func(v assets.Vertex) bool {
			p := v.Position
			return p[1] < card.Middle-0.75*card.HalfHeight && p[0]*p[0]+p[2]*p[2] > card.Radius*card.Radius/25
		})
	})
}

// hasHoles reports whether the mesh has a texture with holes in it.
func (s *texturedMesh) hasHoles() bool {
	for i, part := range s.parts {
		if part.Material.Alpha != assets.Opaque && slices.ContainsFunc(s.looks[i].pictures[assets.ColourMap].Texels, func(t [4]uint8) bool { return t[3] == 0 }) {
			return true
		}
	}
	return false
}

// AssignSheets gives the sheets to the impostors that cover most of the world, and returns their jobs in the order of the
// sheets. Those left over fall back on their solid shapes.
func AssignSheets(jobs []Job) (sheets []*Job) {
	for i := range jobs {
		if jobs[i].Model.Far == assets.FarImpostor {
			sheets = append(sheets, &jobs[i])
		}
	}
	cover := func(j *Job) float32 {
		return float32(j.Objects) * j.MaxScale * j.MaxScale * j.Model.Card.Radius * j.Model.Card.HalfHeight
	}
	slices.SortStableFunc(sheets, func(a, b *Job) int { return cmp.Compare(cover(b), cover(a)) })
	for i, j := range sheets {
		switch m := j.Model; {
		case i < assets.MaxImpostors:
			m.Card.Sheet, m.Shape = uint8(i), assets.Shape{}
		case len(m.Shape.Indices) > 0:
			m.Far, m.Card = assets.FarSolid, assets.Card{}
		default:
			m.Far, m.Card = assets.FarNone, assets.Card{}
		}
	}
	return sheets[:min(len(sheets), assets.MaxImpostors)]
}

// Bake draws an impostor's sheet.
func (j *Job) Bake() (*[assets.ImpostorBytes]byte, error) {
	s, err := j.texturedMesh(j.replaced(j.Levels()))
	if err != nil {
		return nil, err
	}
	return s.bake(j.Model.Card), nil
}
