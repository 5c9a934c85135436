package step

import (
	"encoding/binary"
	"fmt"
	"reflect"
	"sync"
	"unsafe"
)

// Keys and results are made from Go values by one encoding. It takes every field, exported or not, and every bit of a float, so
// what is stored is exactly what was computed, and a field that is added to a struct is part of its key from then on. encoding/gob
// does neither, and takes several nanoseconds for each byte of an array. Numbers are in the machine's own order, which is sound
// because every key names the program that made it.

// A layout lists the spans of a type's memory, without its padding.
type layout struct {
	size  uintptr
	spans []span
}

// A span is some plain bytes, or one value that refers to other memory.
type span struct {
	offset, size uintptr
	indirect     reflect.Type // nil for plain bytes
}

var layouts sync.Map // by reflect.Type

func layoutOf(t reflect.Type) *layout {
	known, ok := layouts.Load(t)
	if !ok {
		l := &layout{size: t.Size()}
		l.add(t, 0)
		known, _ = layouts.LoadOrStore(t, l)
	}
	l, _ := known.(*layout)
	return l
}

func (l *layout) add(t reflect.Type, offset uintptr) {
	switch kind := t.Kind(); {
	case kind == reflect.Struct:
		for field := range t.Fields() {
			l.add(field.Type, offset+field.Offset)
		}
	case kind == reflect.Array && !layoutOf(t.Elem()).plain():
		for i := range uintptr(t.Len()) {
			l.add(t.Elem(), offset+i*t.Elem().Size())
		}
	case kind > reflect.Array:
		l.spans = append(l.spans, span{offset, t.Size(), t})
	default:
		if last := len(l.spans) - 1; last >= 0 && l.spans[last].indirect == nil && l.spans[last].offset+l.spans[last].size == offset {
			l.spans[last].size += t.Size()
		} else {
			l.spans = append(l.spans, span{offset: offset, size: t.Size()})
		}
	}
}

// plain reports whether a value is all of its bytes and nothing else.
func (l *layout) plain() bool { return len(l.spans) == 1 && l.spans[0] == span{size: l.size} }

func bytesAt(p unsafe.Pointer, size uintptr) []byte { return unsafe.Slice((*byte)(p), size) }

// encode appends n values that lie one after another.
func (l *layout) encode(dst []byte, p unsafe.Pointer, n int) []byte {
	if l.plain() {
		return append(dst, bytesAt(p, l.size*uintptr(n))...)
	}
	for i := range uintptr(n) {
		for _, s := range l.spans {
			at := unsafe.Add(p, i*l.size+s.offset)
			if s.indirect == nil {
				dst = append(dst, bytesAt(at, s.size)...)
			} else {
				dst = encodeIndirect(dst, reflect.NewAt(s.indirect, at).Elem())
			}
		}
	}
	return dst
}

// encodeIndirect appends 0 for nil, or else one more than the number of elements, and then those.
func encodeIndirect(dst []byte, v reflect.Value) []byte {
	switch kind := v.Kind(); {
	case v.IsZero():
		return append(dst, 0)
	case kind == reflect.String:
		return append(binary.AppendUvarint(dst, uint64(v.Len())+1), v.String()...)
	case kind == reflect.Slice:
		return layoutOf(v.Type().Elem()).encode(binary.AppendUvarint(dst, uint64(v.Len())+1), v.UnsafePointer(), v.Len())
	case kind == reflect.Pointer:
		return layoutOf(v.Type().Elem()).encode(append(dst, 2), v.UnsafePointer(), 1)
	}
	panic(fmt.Sprintf("step: a %v cannot be part of a key or of a result; set it to nil, and add what it stands for", v.Type()))
}

// decode undoes encode into zeroed memory, and returns the rest of src. src has passed its checksum, so it is not checked again.
func (l *layout) decode(src []byte, p unsafe.Pointer, n int) []byte {
	if l.plain() {
		size := l.size * uintptr(n)
		return src[copy(bytesAt(p, size), src[:size]):]
	}
	for i := range uintptr(n) {
		for _, s := range l.spans {
			at := unsafe.Add(p, i*l.size+s.offset)
			if s.indirect == nil {
				src = src[copy(bytesAt(at, s.size), src[:s.size]):]
			} else {
				src = decodeIndirect(src, reflect.NewAt(s.indirect, at).Elem())
			}
		}
	}
	return src
}

func decodeIndirect(src []byte, v reflect.Value) []byte {
	count, used := binary.Uvarint(src)
	src, n := src[used:], int(count)-1
	switch {
	case count == 0:
		return src
	case v.Kind() == reflect.String:
		v.SetString(string(src[:n]))
		return src[n:]
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), n, n))
	default:
		v.Set(reflect.New(v.Type().Elem()))
	}
	return layoutOf(v.Type().Elem()).decode(src, v.UnsafePointer(), n)
}

func encode[T any](dst []byte, v *T) []byte {
	return layoutOf(reflect.TypeFor[T]()).encode(dst, unsafe.Pointer(v), 1)
}

func decode[T any](src []byte, v *T) {
	layoutOf(reflect.TypeFor[T]()).decode(src, unsafe.Pointer(v), 1)
}
