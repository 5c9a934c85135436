package assets

// CheckMesh reports whether raw, the unpacked block of Models[model], is safe to hand to a GPU: it has the right size,
// its numbers are finite and every index names a vertex.
func (w *World) CheckMesh(model int, raw []byte) error {
	if model < 0 || model >= len(w.Models) {
		return errModel
	}
	return w.Models[model].checkMesh(raw)
}

func (m *Model) meshBytes() int64 { return int64(m.Vertices)*VertexBytes + int64(m.Indices)*2 }

func (m *Model) checkMesh(raw []byte) error {
	if int64(len(raw)) != m.meshBytes() {
		return errLength
	}
	d := decoder{rest: raw}
	for range m.Vertices {
		position, _ := d.vec3(), d.u32()
		if !finite(position[0], position[1], position[2], d.f32(), d.f32()) {
			return errNumber
		}
	}
	for i := 0; i < len(d.rest); i += 2 {
		if uint32(le.Uint16(d.rest[i:])) >= m.Vertices {
			return errIndex
		}
	}
	return nil
}

func encodeMesh(vertices []Vertex, indices []uint16) []byte {
	e := make(encoder, 0, len(vertices)*VertexBytes+len(indices)*2)
	for _, v := range vertices {
		e.f32(v.Position[:]...)
		e = append(e, byte(v.Normal[0]), byte(v.Normal[1]), byte(v.Normal[2]), byte(v.Normal[3]))
		e.f32(v.UV[:]...)
	}
	for _, i := range indices {
		e = le.AppendUint16(e, i)
	}
	return e
}
