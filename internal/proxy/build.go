package proxy

import (
	"errors"
	"math"
	"unsafe"

	"github.com/farfield/farfield/assets"
)

const (
	// maxMeshBytes is more than any block within the format's limits needs, short of three triangles a vertex.
	maxMeshBytes = assets.MaxProxyVertices * (RecordBytes + 20)
	// addedBytes is the room for what a player adds to one block: 8,000 trees, or about 300 houses.
	addedBytes = 128 << 10
	// largestShape is the most vertices that one piece has.
	largestShape = 256
)

var errBuffer = errors.New("proxy: the buffer is shorter than Bound, or does not start at a multiple of 4 bytes")

// A Builder makes the meshes of one world's proxies. It may be used by several goroutines at once.
type Builder struct {
	world     *assets.World
	largest   int  // the most vertices that a stand-in may have
	hasPieces bool // some model has several
}

// NewBuilder returns a Builder for w.
func NewBuilder(w *assets.World) *Builder {
	b := &Builder{world: w, largest: largestShape}
	for i := range w.Models {
		vertices, _ := w.StandInSize(uint32(i), &w.Models[i])
		b.largest, b.hasPieces = max(b.largest, vertices), b.hasPieces || w.Models[i].Whole != nil
	}
	if w.ModelList.Streamed > 0 {
		b.largest = max(b.largest, assets.MaxStandInShare)
	}
	return b
}

// Bound returns how many bytes Build may need for a block of the given unpacked size, with or without changes.
func (b *Builder) Bound(rawSize int, changed bool) int {
	n := assets.ProxyGrowth * rawSize
	if changed || b.hasPieces { // the format bounds only the first piece of a stand-in by the size of its block
		n += addedBytes
	}
	return (headerBytes + min(n, maxMeshBytes) + 3) &^ 3
}

// Build writes the mesh of the proxy at a into out, for Open. raw is its unpacked block, or empty if it has none.
// Changes to cells outside the block are ignored. Without changes, Build allocates nothing and does not wait for the drive.
func (b *Builder) Build(out []byte, a assets.Address, raw []byte, changes []Change) error {
	if len(out) < b.Bound(len(raw), false) || uintptr(unsafe.Pointer(&out[0]))%4 != 0 {
		return errBuffer
	}
	m := mesh{Header: &view[Header](out, 1)[0], cellSize: float32(b.world.CellSize), side: float32(math.Ldexp(b.world.CellSize, min(max(a.Level, 0), 30)))}
	*m.Header = Header{}
	e, err := newEdits(b.world, a, changes)
	if err != nil {
		return err
	}

	// Each part follows the last, so all are counted first.
	room := min(len(out)-headerBytes, maxMeshBytes)
	all, err := b.visit(raw, e, room, m.side, m.ground.add)
	if err != nil {
		return err
	}
	if m.Errors, err = b.measure(raw, e); err != nil {
		return err
	}
	m.groves = view[Grove](out[headerBytes:], all.Groves)
	records := out[headerBytes+int(all.Groves)*GroveBytes:]
	m.StandIns, m.Origin, m.Step, m.cards = all.StandIns, all.Origin, all.Step, view[Card](records, all.Cards)
	m.vertices = view[Vertex](records[all.Cards*RecordBytes:], all.Vertices)
	m.indices = view[uint16](records[(all.Cards+all.Vertices)*RecordBytes:], all.Indices)
	_, err = b.visit(raw, e, room, m.side, m.add)
	return err
}

// visit counts the stand-ins that remain after the edits and calls each for them, as far as they fit into room bytes.
func (b *Builder) visit(raw []byte, e *edits, room int, side float32, each func(*assets.Model, assets.StandIn)) (all Header, err error) {
	var last uint64 // an object with several stand-ins counts once
	fit := func(s assets.StandIn, whole *assets.Model) {
		object := s.Object
		for piece := range whole.Pieces() {
			s.Object = whole.Piece(object, piece)
			model, more := whole, all
			if piece > 0 {
				model = b.world.ResidentModel(s.Model)
			}
			if model.Far == assets.FarNone {
				continue
			}
			more.count(model, &s, side)
			if 4*(more.Groves+more.Cards)+more.Vertices <= assets.MaxProxyVertices && more.bytes() <= room {
				all = more
				each(model, s)
			}
		}
		if s.Shape == nil || s.ID != last {
			all.StandIns++
		}
		last = s.ID
	}
	err = b.world.DecodeProxy(raw, func(s assets.StandIn, m *assets.Model) {
		if e == nil || e.apply(&s) {
			fit(s, m)
		}
	})
	if e != nil {
		for _, s := range e.added {
			fit(s.StandIn, s.model)
		}
	}
	return all, err
}
