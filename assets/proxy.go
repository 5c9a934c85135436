package assets

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"
)

const (
	standInBytes = objectBytes + 12
	// extendedProxy is set in a block's count if each record ends in the first shapeBytes of an extension.
	extendedProxy = 1 << 31

	// ProxyBins is the side of the grid in which a proxy above level 0 merges plants.
	ProxyBins = 24
	// MaxProxyVertices bounds the mesh of a proxy, which has 16-bit indices.
	MaxProxyVertices = 1<<16 - 1
	// ProxyGrowth bounds the bytes of a proxy's mesh for each byte of its unpacked block. A block that would grow more
	// is padded with zeros, which cost nothing on disk. So the index alone tells how much memory to set aside.
	ProxyGrowth = 3
)

// A StandIn shows one object from afar, or all the plants of one bin.
type StandIn struct {
	// Shape is its own, if its model is FarMerged. An object may have several such stand-ins.
	Shape *Shape

	Object         // x and z count from the block's north-west corner; of merged plants, this is the one that is shown
	Count  uint32  // how many objects it stands for
	Widen  float32 // the square root of their cards' area over its own, so at least 1; solids ignore it
	Bin    uint16  // for the plants of a bin, 1 + its place on the grid, row by row; else 0

	// Spread is the side of the square that the plants would fill at the density at which they stand; FullSpread is their bin's.
	// Crowding is how often their crowns meet in that square; RandomCrowding is as often as by chance. A Spread of 0 says that neither is known.
	Spread, Crowding uint8
}

// The units of a StandIn's Spread and Crowding.
const (
	FullSpread     = 32
	RandomCrowding = 16
)

// farVertexBytes is what a vertex of a stand-in is reckoned to take.
const farVertexBytes = 24

// FarSize returns how many vertices a stand-in for the model has, and their bytes with its indices as a plain mesh.
// The format's limits count in these; a renderer may well need less.
func (m *Model) FarSize() (vertices, bytes int) {
	indices := 0
	switch m.Far {
	case FarImpostor:
		vertices, indices = 4, 6
	case FarSolid:
		vertices, indices = len(m.Shape.Vertices), len(m.Shape.Indices)
	}
	return vertices, vertices*farVertexBytes + 2*indices
}

// A proxy ends in a description of each streamed model that it shows, since reading their records could take a thousand seeks.
const (
	// descriptionBytes is the most that one takes beside the vertices and indices of a shape.
	descriptionBytes = 44
	// bytesPerShare is what a block has for each of MaxProxyVertices.
	bytesPerShare = MaxBlockBytes / (MaxProxyVertices + 1)
	// MaxStandInShare is the most that StandInSize gives for a model in one piece.
	MaxStandInShare = (standInBytes + shapeBytes + descriptionBytes + MaxShape*(shapeVertexBytes+3) + bytesPerShare - 1) / bytesPerShare
)

// StandInSize is FarSize for all the pieces of the model m together, which has some number. In place of their vertices it returns
// their share of MaxProxyVertices, which is more if the proxy must describe the model.
func (in *Info) StandInSize(number uint32, m *Model) (share, bytes int) {
	if m.Whole != nil {
		for _, p := range m.Whole.pieces {
			v, b := in.Models[p.model].FarSize()
			share, bytes = share+v, bytes+b
		}
		return share, bytes
	}
	share, bytes = m.FarSize()
	if number >= ResidentModels {
		stored := standInBytes + shapeBytes + descriptionBytes
		if m.Far == FarSolid {
			stored += len(m.Shape.Vertices)*shapeVertexBytes + len(m.Shape.Indices)
		}
		share = ceilDiv(stored, bytesPerShare)
	}
	return share, bytes
}

var describedModels = sync.Pool{New: func() any { return new(Model) }}

// DecodeProxy calls each for the stand-ins in an unpacked block of the Proxies table, and stops at a damaged one.
// No bytes are a block without stand-ins. Records for the later pieces of a model are skipped.
// A stand-in with its own shape comes with a solid model of that. That, or a model that is not resident, has only its bounds and how it is
// shown from afar, and is valid only during the call.
func (w *World) DecodeProxy(raw []byte, each func(StandIn, *Model)) error {
	if len(raw) == 0 {
		return nil
	}
	head := decoder{rest: raw}
	count, recordBytes := head.u32(), standInBytes
	if count&extendedProxy != 0 {
		recordBytes += shapeBytes
	}
	n := int(count &^ extendedProxy)
	if head.short || n > len(head.rest)/recordBytes {
		return errLength
	}
	descriptions, described := decoder{rest: head.rest[n*recordBytes:]}, describedModels.Get().(*Model)
	defer describedModels.Put(described)
	described.Number = math.MaxUint32
	var vertices, bytes int
	for i := range n {
		var record [standInBytes + extensionBytes]byte
		gather(record[:recordBytes], head.rest, i, n)
		d := decoder{rest: record[:]}
		s := StandIn{Object: d.object(), Count: d.u32(), Widen: d.f32()}
		bin := d.u32()
		s.Bin, s.Spread, s.Crowding = uint16(bin), uint8(bin>>16), uint8(bin>>24)
		if recordBytes > standInBytes {
			d.extension(&s.Object)
		}
		m := cmp.Or(w.ResidentModel(s.Model), described)
		if s.Bin == ownShapeFlag {
			s.Bin, s.Shape, m = 0, &described.Shape, described
		}
		if err := w.checkStandIn(&s); err != nil {
			return err
		}
		if s.Shape != nil && !descriptions.ownShape(m) ||
			s.Shape == nil && m == described && described.Number != s.Model && !descriptions.description(described, s.Model, w.ImpostorCount) ||
			!m.ShownFromAfar() || m.Far == FarMerged {
			return errModel
		}
		v, b := m.FarSize()
		if vertices, bytes = vertices+v, bytes+b; vertices > MaxProxyVertices || bytes > ProxyGrowth*len(raw) {
			return errLength
		}
		if m.PieceOf == 0 {
			each(s, m)
		}
	}
	return nil
}

func (e *encoder) description(m *Model) {
	e.f32(m.Min[:]...)
	e.f32(m.Max[:]...)
	e.bytes4(byte(m.Far), 0, 0, 0)
	encodeFar(m, e)
}

func (d *decoder) description(m *Model, number uint32, impostors int) (valid bool) {
	m.Number, m.Min, m.Max, m.Far = number, d.vec3(), d.vec3(), Far(d.bytes4()[0])
	decodeFar(m, d)
	return !d.short && m.validBounds() && m.checkFar(impostors) == nil
}

func (in *Info) checkStandIn(s *StandIn) error {
	if err := in.checkObject(&s.Object); err != nil {
		return err
	}
	if s.Count == 0 || !finite(s.Widen) || s.Widen < 1 || s.Bin > ProxyBins*ProxyBins || s.Spread > FullSpread {
		return errNumber
	}
	return nil
}

// PutProxy sorts standIns and adds them as a proxy, over objects that span the heights from low to high.
// There may be none, if all those objects are too small to show. A proxy over no objects need not be put.
func (w *Writer) PutProxy(level, x, z int, standIns []StandIn, low, high float32) error {
	a := Address{Proxies, level, x, z}
	slices.SortFunc(standIns, func(a, b StandIn) int { return compareObjects(&a.Object, &b.Object) })
	var (
		vertices, bytes int
		descriptions    encoder
	)
	for i, s := range standIns {
		if w.info.checkStandIn(&s) != nil || !w.info.Models[s.Model].ShownFromAfar() || w.info.Models[s.Model].PieceOf != 0 || s.Align != 0 || s.Lift != 0 {
			return fmt.Errorf("%v: stand-in %+v needs a whole model that is shown from afar, numbers in range, and no align or lift", a, s)
		}
		m := &w.info.Models[s.Model]
		if (m.Far == FarMerged) != (s.Shape != nil) || s.Shape != nil && (!s.Shape.validAsOwn() || s.Bin != 0) {
			return fmt.Errorf("%v: stand-in %+v needs a valid shape of its own if, and only if, its model is merged", a, s)
		}
		if s.Shape != nil {
			_, b := (&Model{Far: FarSolid, Shape: *s.Shape}).FarSize()
			vertices, bytes = vertices+s.Shape.Share(), bytes+b
			descriptions.ownShape(s.Shape)
			continue
		}
		v, b := w.info.StandInSize(s.Model, m)
		vertices, bytes = vertices+v, bytes+b
		if s.Model >= ResidentModels && (i == 0 || standIns[i-1].Model != s.Model) {
			descriptions.description(m)
		}
	}
	raw := encodeProxy(standIns, descriptions, bytes)
	if vertices > MaxProxyVertices || len(raw) > MaxBlockBytes {
		return fmt.Errorf("%v has %d vertices in %d bytes: the limits are %d and %d", a, vertices, len(raw), MaxProxyVertices, MaxBlockBytes)
	}
	return w.put(a, raw, low, high)
}

func encodeProxy(standIns []StandIn, descriptions []byte, meshBytes int) []byte {
	if len(standIns) == 0 {
		return nil
	}
	count, recordBytes := uint32(len(standIns)), standInBytes
	if slices.ContainsFunc(standIns, func(s StandIn) bool { return !s.Plain() }) {
		count, recordBytes = count|extendedProxy, standInBytes+shapeBytes
	}
	raw := make([]byte, max(4+len(standIns)*recordBytes+len(descriptions), ceilDiv(meshBytes, ProxyGrowth)))
	le.PutUint32(raw, count)
	copy(raw[4+len(standIns)*recordBytes:], descriptions)
	e := make(encoder, 0, standInBytes+extensionBytes)
	for i, s := range standIns {
		if s.Shape != nil {
			s.Bin = ownShapeFlag
		}
		e = e[:0]
		e.object(&s.Object)
		e.u32(s.Count)
		e.f32(s.Widen)
		e.u32(uint32(s.Bin) | uint32(s.Spread)<<16 | uint32(s.Crowding)<<24)
		e.extension(&s.Object)
		scatter(raw[4:], e[:recordBytes], i, len(standIns))
	}
	return raw
}
