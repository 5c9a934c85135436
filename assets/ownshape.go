package assets

import (
	"math"
	"slices"
)

// A model that is many buildings has no one shape that suits every distance. So each proxy stores shapes of its own for it, in which
// the cook has merged and simplified the buildings as far as that level allows.

const (
	// ownShapeFlag is set in the bin of a stand-in that has such a shape.
	ownShapeFlag = 1 << 15
	// ownVertexBytes are three coordinates of 16 bits, a normal and a colour.
	ownVertexBytes = 13
)

// Share returns how much of MaxProxyVertices a stand-in takes that has s as its own shape.
func (s *Shape) Share() int {
	return max(len(s.Vertices), ceilDiv(standInBytes+shapeBytes+16+len(s.Vertices)*ownVertexBytes+len(s.Indices), bytesPerShare))
}

// ownShape rounds the positions to a power of two that is at most an eighth of the error, unless the shape is too large for that.
func (e *encoder) ownShape(s *Shape) {
	step := math.Exp2(math.Floor(math.Log2(float64(s.Error) / 8)))
	for _, v := range s.Vertices {
		for float64(max(slices.Max(v.Position[:]), -slices.Min(v.Position[:]))) > step*math.MaxInt16 {
			step *= 2
		}
	}
	e.f32(s.Error, float32(step))
	e.count(len(s.Vertices))
	planes := make([]byte, len(s.Vertices)*ownVertexBytes)
	for i, v := range s.Vertices {
		record := make([]byte, 0, ownVertexBytes)
		for _, metres := range v.Position {
			record = le.AppendUint16(record, uint16(int16(math.Round(float64(metres)/step))))
		}
		record = append(record, byte(v.Normal[0]), byte(v.Normal[1]), byte(v.Normal[2]), byte(v.Normal[3]))
		scatter(planes, append(record, v.Colour[:]...), i, len(s.Vertices))
	}
	*e = append(*e, planes...)
	e.text(string(s.Indices))
}

// ownShape makes m a solid model of that shape. It uses the memory of m's Shape again.
func (d *decoder) ownShape(m *Model) (valid bool) {
	s := &m.Shape
	m.Number, m.Far, s.Error = math.MaxUint32, FarSolid, d.f32()
	step, n := d.f32(), d.count(ownVertexBytes)
	s.Vertices, m.Min, m.Max = s.Vertices[:0], [3]float32{}, [3]float32{}
	for i := range n {
		var r [ownVertexBytes]byte
		gather(r[:], d.rest, i, n)
		v := ShapeVertex{Normal: [4]int8{int8(r[6]), int8(r[7]), int8(r[8]), int8(r[9])}, Colour: [3]uint8(r[10:])}
		for axis := range v.Position {
			v.Position[axis] = step * float32(int16(le.Uint16(r[2*axis:])))
			m.Min[axis], m.Max[axis] = min(m.Min[axis], v.Position[axis]), max(m.Max[axis], v.Position[axis])
		}
		s.Vertices = append(s.Vertices, v)
	}
	d.rest = d.rest[n*ownVertexBytes:]
	indices := d.count(1)
	s.Indices, d.rest = append(s.Indices[:0], d.rest[:indices]...), d.rest[indices:]
	return !d.short && m.validBounds() && s.validAsOwn()
}

func (s *Shape) validAsOwn() bool { return s.valid() && finite(s.Error) && s.Error > 0 }
