package proxy

import (
	"math"

	"github.com/farfield/farfield/assets"
)

const (
	// solidDetail is how many times the size of a model exceeds the error of its solid shape. The shape's twenty or so flat
	// triangles show no feature, and no texture, that is finer than that.
	solidDetail = 16
	// cardDetail is the same for a card: the texels along its side.
	cardDetail = assets.ImpostorWidth / assets.ImpostorViews
	// OmittedDetail is the same for an object that is not shown at all.
	OmittedDetail = 4
)

// Errors say how wrong a proxy is, in metres.
type Errors struct {
	Solid, Card float32 // of the worst stand-in of each type
	// Omitted is the error of leaving out the largest object for which there was no room, or which the player has added and
	// which has no stand-in.
	Omitted float32

	// These two help to find other objects that were left out, since the index has the height of the highest.
	Top   float32 // the height of the top of the highest stand-in, as it was cooked
	Plant float32 // how tall the tallest stand-in for merged plants is
}

// LevelError returns the error of leaving out the objects that are too small for a level, or for any stand-in.
func LevelError(level int) float32 { return max(0.3*float32(int(1)<<level), 0.5) }

// measure returns the errors of a block that are not those of its cards, which depend on the mesh.
func (b *Builder) measure(raw []byte, e *edits) (measured Errors, err error) {
	solid := func(s *assets.StandIn, m *assets.Model) {
		if s.Shape != nil {
			measured.Solid = max(measured.Solid, s.Shape.Error)
		} else if m.Far == assets.FarSolid || m.Whole != nil {
			measured.Solid = max(measured.Solid, Size(m, &s.Object)/solidDetail)
		}
	}
	measured.Top = -math.MaxFloat32
	var (
		vertices int
		lastSize float32
	)
	err = b.world.DecodeProxy(raw, func(s assets.StandIn, m *assets.Model) {
		n, _ := b.world.StandInSize(s.Model, m)
		if s.Shape != nil {
			n = s.Shape.Share()
		}
		vertices += n
		if vertices > assets.MaxProxyVertices-b.largest && s.Shape == nil {
			lastSize = Size(m, &s.Object)
		}
		_, top := s.Heights(m)
		measured.Top = max(measured.Top, top)
		if s.Bin != 0 {
			measured.Plant = max(measured.Plant, top-s.Position[1])
		}
		if e == nil || e.apply(&s) {
			solid(&s, m)
		}
	})
	// The cook fills a block from the largest object down, so what had no room is no larger than the last.
	measured.Omitted = lastSize / OmittedDetail
	if e != nil {
		measured.Omitted = max(measured.Omitted, e.omitted/OmittedDetail)
		for i := range e.added {
			solid(&e.added[i].StandIn, e.added[i].model)
		}
	}
	return measured, err
}
