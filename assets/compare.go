package assets

import "reflect"

// A cook after an edit writes a new file, in which most blocks have the bytes that they had, at other offsets. The functions here
// tell what really differs.

// Same reports whether two blocks hold the same bytes, wherever they lie.
func (b Block) Same(other Block) bool {
	b.Offset, other.Offset = 0, 0
	return b == other
}

// SameContent reports whether two values are deeply equal, apart from where their Blocks lie.
func SameContent[T any](a, b T) bool { return sameContent(reflect.ValueOf(a), reflect.ValueOf(b)) }

func sameContent(a, b reflect.Value) bool {
	same := true
	switch a.Kind() {
	case reflect.Struct:
		isBlock := a.Type() == reflect.TypeFor[Block]()
		for i := 0; i < a.NumField() && same; i++ {
			same = isBlock && a.Type().Field(i).Name == "Offset" || sameContent(a.Field(i), b.Field(i))
		}
	case reflect.Slice, reflect.Array:
		same = a.Len() == b.Len()
		for i := 0; i < a.Len() && same; i++ {
			same = sameContent(a.Index(i), b.Index(i))
		}
	case reflect.Map:
		same = a.Len() == b.Len()
		for entry := a.MapRange(); same && entry.Next(); {
			other := b.MapIndex(entry.Key())
			same = other.IsValid() && sameContent(entry.Value(), other)
		}
	case reflect.Pointer:
		same = a.IsNil() == b.IsNil() && (a.IsNil() || sameContent(a.Elem(), b.Elem()))
	default:
		same = a.Equal(b)
	}
	return same
}

// SameShape reports whether two worlds have the same grids and the same rules for decoding, so that an equal block at an equal address
// means the same in both. They may differ in their blocks, models, textures, names, sun and range of heights. Worlds with zones, or of
// format 1, never count.
func (w *World) SameShape(other *World) bool {
	// It lists what may differ, so that a field that is added to Info counts until someone has made the engine follow it.
	shape := func(in Info) Info {
		in.Voids, in.Objects, in.Places, in.Road, in.Routes, in.Areas, in.Named = 0, 0, nil, nil, nil, nil, nil
		in.Heights, in.FineTiles, in.Buildings, in.Sun = [2]float64{}, 0, 0, nil
		in.GroundMaterials = make([]GroundMaterial, len(in.GroundMaterials))
		in.Models, in.Materials, in.ModelList = nil, nil, ModelList{}
		in.Textures, in.Tails, in.Impostors, in.ImpostorCount = nil, nil, nil, 0
		return in
	}
	return w.format == Version && other.format == Version && w.Zones.Count == 0 && SameContent(shape(w.Info), shape(other.Info))
}
