// Package czlib takes the place of the module of that name, through a replace directive in Farfield's go.mod.
//
// In any program that uses cgo, the PBF reader of github.com/paulmach/osm inflates with that module, which links the system's zlib.
// Farfield's programs must stay single files that need no such library, so this gives the reader Go's own zlib.
package czlib

import (
	"compress/zlib"
	"io"
)

// NewReader returns a reader of the inflated data.
func NewReader(r io.Reader) (io.ReadCloser, error) { return zlib.NewReader(r) }
