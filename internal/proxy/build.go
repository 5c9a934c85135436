package proxy

import (
	"errors"
	"unsafe"

	"github.com/farfield/farfield/assets"
)

const (
	// maxMeshBytes is more than any block within the format's limits needs, short of two triangles a vertex.
	maxMeshBytes = assets.MaxProxyVertices * (vertexBytes + 12)
	// addedBytes is the room for what a player adds to one block: 1,200 trees, or about 200 houses.
	addedBytes = 128 << 10
)

var errBuffer = errors.New("proxy: the buffer is shorter than Bound, or does not start at a multiple of 4 bytes")

// A Builder makes the meshes of one world's proxies. It may be used by several goroutines at once.
type Builder struct{ world *assets.World }

// NewBuilder returns a Builder for w.
func NewBuilder(w *assets.World) *Builder { return &Builder{w} }

// Bound returns how many bytes Build may need for a block of the given unpacked size, with or without changes.
func (b *Builder) Bound(rawSize int, changed bool) int {
	n := assets.ProxyGrowth * rawSize
	if changed {
		n += addedBytes
	}
	return (headerBytes + min(n, maxMeshBytes) + 3) &^ 3
}

// Build writes the mesh of the proxy at a into out, for Open. raw is its unpacked block, or empty if it has none.
// Changes to cells outside the block are ignored. Without changes, Build allocates nothing.
func (b *Builder) Build(out []byte, a assets.Address, raw []byte, changes []Change) error {
	if len(out) < b.Bound(len(raw), false) || uintptr(unsafe.Pointer(&out[0]))%4 != 0 {
		return errBuffer
	}
	m := mesh{Header: &view[Header](out, 1)[0]}
	*m.Header = Header{}
	e := newEdits(b.world, a, changes)

	// The indices follow the vertices, so both are counted first.
	room := min(len(out)-headerBytes, maxMeshBytes)
	vertices, bytes, err := b.visit(raw, e, room, func(*assets.Model, assets.StandIn) {})
	if err != nil {
		return err
	}
	m.vertices = view[Vertex](out[headerBytes:], vertices)
	m.indices = view[uint16](out[headerBytes+vertices*vertexBytes:], (bytes-vertices*vertexBytes)/2)
	_, _, err = b.visit(raw, e, room, m.add)
	return err
}

// visit calls each for the stand-ins that remain after the edits, as far as they fit into room bytes.
func (b *Builder) visit(raw []byte, e *edits, room int, each func(*assets.Model, assets.StandIn)) (vertices, bytes int, err error) {
	fit := func(s assets.StandIn) {
		model := &b.world.Models[s.Model]
		if v, n := model.FarSize(); vertices+v <= assets.MaxProxyVertices && bytes+n <= room {
			vertices, bytes = vertices+v, bytes+n
			each(model, s)
		}
	}
	err = b.world.DecodeProxy(raw, func(s assets.StandIn) {
		if e == nil || e.apply(&s) {
			fit(s)
		}
	})
	if e != nil {
		for _, s := range e.added {
			fit(s)
		}
	}
	return vertices, bytes, err
}
