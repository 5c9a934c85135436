package far

import (
	"cmp"
	"math"
	"slices"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/source"
)

const (
	// leastMetres is the side of the smallest outline that is shown: a pixel and a half at 500 m, with a focal length
	// of 620 pixels. It is asked of a model's largest object, so the usual one is about a pixel.
	leastMetres = 1.2
	// swapMetres is a pixel at the edge of the loaded cells.
	swapMetres = 1.2
	// goodMatch is how well the outline of a solid shape must agree with the model's: see paint.
	goodMatch = 0.7
	// fineMatch leaves a second hull nothing to gain.
	fineMatch = 0.88
	// herd is how many objects make a model a plant, of which no single one will be missed.
	herd = 8
	// Without holes, it takes a wood of them, each slender and no taller than a tree, in metres.
	wood, tallestTree = 500, 60
)

// Usage is how a world uses a model.
type Usage struct {
	Objects  int64
	MaxScale float32
}

// A Job gives one model its likeness.
type Job struct {
	Model  *assets.Model
	Levels []source.Level
	Usage
	Piece bool // of a larger model
	// Picture returns a texture at a side of about 128.
	Picture func(texture int) (Picture, error)
}

// replaced returns the level that is on screen when a stand-in takes its place, since that is what must not pop.
func (j *Job) replaced() source.Level {
	last := j.Levels[0]
	for _, level := range j.Levels {
		if level.Error*j.MaxScale <= swapMetres && len(level.Parts) > 0 {
			last = level
		}
	}
	return last
}

func (j *Job) subject(level source.Level) (*subject, error) {
	s := &subject{parts: level.Parts}
	for _, part := range s.parts {
		picture, err := j.Picture(part.Texture)
		if err != nil {
			return nil, err
		}
		s.pictures = append(s.pictures, picture)
	}
	return s, nil
}

// Dress sets the model's Far, and its Shape or Card. An impostor also gets the best Shape there is, for Deal.
func (j *Job) Dress() error {
	m := j.Model
	if j.Objects == 0 || m.Kind != assets.KindProp || m.IsCluster || vec(m.Max).Sub(m.Min).Len()*j.MaxScale < leastMetres {
		return nil
	}
	finest, err := j.subject(j.Levels[0])
	if err != nil {
		return err
	}
	s, err := j.subject(j.replaced())
	if err != nil {
		return err
	}
	portraits := s.portraits(m)
	metres := float32(math.Sqrt(float64(meanArea(portraits)))) * j.MaxScale
	if !(metres >= leastMetres) {
		return nil
	}
	limit := 24
	if metres < 8 || j.Objects > 1000 {
		limit = 14
	}
	card := s.card()
	round := !j.Piece && min(m.Max[0], -m.Min[0], m.Max[2], -m.Min[2]) > card.Radius/3
	card.Plant = !j.Piece && finest.leafy() && j.Objects >= herd ||
		round && j.Objects >= wood && card.HalfHeight > card.Radius && 2*card.HalfHeight*j.MaxScale <= tallestTree
	// The coarsest level has lost its chimneys, which would pull a hull out of shape. It may have lost more.
	coarsest := j.Levels[len(j.Levels)-1]
	var match float32
	for try, level := range []source.Level{coarsest, coarsest, j.Levels[0], j.Levels[0]} {
		if shape, its := paint(outline(m, level, limit, try%2 == 1), portraits); its > match {
			m.Shape, match = shape, its
		}
		if card.Plant || try == 0 && match >= fineMatch || try > 0 && match >= goodMatch {
			break
		}
	}
	// A card turns to face the viewer. That passes for a tower, but a poor hull is still a better bridge.
	if m.Far = assets.FarSolid; card.Plant || match == 0 || round && (finest.leafy() || match < goodMatch) {
		m.Far, m.Card = assets.FarImpostor, card
	}
	return nil
}

// leafy reports whether the subject has cut-out parts with holes. Without holes, they are merely two-sided.
func (s *subject) leafy() bool {
	for i, part := range s.parts {
		if part.Cutout && slices.ContainsFunc(s.pictures[i].Texels, func(t [4]uint8) bool { return t[3] == 0 }) {
			return true
		}
	}
	return false
}

// Deal gives the sheets to the impostors that cover most of the world, and returns their jobs in the order of the
// sheets. Those left over fall back on their solid shapes.
func Deal(jobs []Job) (sheets []*Job) {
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
	s, err := j.subject(j.replaced())
	if err != nil {
		return nil, err
	}
	return s.bake(j.Model.Card), nil
}
