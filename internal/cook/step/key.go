package step

import (
	"cmp"
	"encoding/hex"
	"reflect"

	"github.com/zeebo/xxh3"
)

// A Key is a hash of all that something is made from. The zero Key stands for something whose origin is unknown.
type Key [16]byte

// KeyOf returns the key of some values, as [Hasher.Add] takes them.
func KeyOf(values ...any) Key {
	var h Hasher
	h.Add(values...)
	return h.Key()
}

// String returns the key in hexadecimal.
func (k Key) String() string { return hex.EncodeToString(k[:]) }

// A Hasher makes a Key. The zero Hasher is ready to use.
type Hasher struct {
	pending []byte
	err     error
}

// Add takes in values of any type, with all their fields and all that their pointers, slices and strings lead to. It panics on a
// function, a map, a channel or an interface inside a value, unless that is nil.
func (h *Hasher) Add(values ...any) {
	for _, value := range values {
		v := reflect.ValueOf(value)
		held := reflect.New(v.Type())
		held.Elem().Set(v)
		h.pending = layoutOf(v.Type()).encode(append(h.pending, v.Type().String()...), held.UnsafePointer(), 1)
		if len(h.pending) > 64<<10 {
			key := h.Key()
			h.pending = append(h.pending[:0], key[:]...)
		}
	}
}

// Fail records that something could not be read, unless err is nil. The key is then of no use.
func (h *Hasher) Fail(err error) { h.err = cmp.Or(h.err, err) }

// Err returns the first error that Fail was given.
func (h *Hasher) Err() error { return h.err }

// Key returns the key of all that has been added.
func (h *Hasher) Key() Key { return xxh3.Hash128(h.pending).Bytes() }
