package assets

import "cmp"

const (
	objectBytes = 32

	// MaxCellObjects is how many objects fit into one block.
	MaxCellObjects = MaxBlockBytes / objectBytes
)

// CellObjects returns how many objects a cell holds, from its block's Size alone.
func CellObjects(rawSize int) int { return rawSize / objectBytes }

// DecodeCell turns an unpacked block of the Cells table into the first CellObjects(len(raw)) elements of dst.
// They come sorted by model, so that each model is one run of instances, and then by ID.
func (w *World) DecodeCell(dst []Object, raw []byte) error {
	n := CellObjects(len(raw))
	if len(raw) != n*objectBytes || len(dst) < n {
		return errLength
	}
	for i := range n {
		var record [objectBytes]byte
		gather(record[:], raw, i, n)
		d := decoder{rest: record[:]}
		dst[i] = d.object()
		if err := w.checkObject(&dst[i]); err != nil {
			return err
		}
		if i > 0 && compareObjects(dst[i-1], dst[i]) >= 0 {
			return errOrder
		}
	}
	return nil
}

func encodeCell(objects []Object) []byte {
	raw := make([]byte, len(objects)*objectBytes)
	e := make(encoder, 0, objectBytes)
	for i, o := range objects {
		e = e[:0]
		e.object(o)
		scatter(raw, e, i, len(objects))
	}
	return raw
}

func (e *encoder) object(o Object) {
	e.u64(o.ID)
	e.f32(o.Position[0], o.Position[1], o.Position[2], o.Yaw, o.Scale)
	e.u32(o.Model)
}

func (d *decoder) object() Object {
	return Object{ID: d.u64(), Position: d.vec3(), Yaw: d.f32(), Scale: d.f32(), Model: d.u32()}
}

func (in *Info) checkObject(o *Object) error {
	if int64(o.Model) >= int64(len(in.Models)) {
		return errModel
	}
	if !finite(o.Position[0], o.Position[1], o.Position[2], o.Yaw, o.Scale) || o.Scale <= 0 {
		return errNumber
	}
	return nil
}

func compareObjects(a, b Object) int {
	if a.Model != b.Model {
		return cmp.Compare(a.Model, b.Model)
	}
	return cmp.Compare(a.ID, b.ID)
}
