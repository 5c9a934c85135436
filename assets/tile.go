package assets

const (
	tileHeights     = TileSamples * TileSamples
	tileHeaderBytes = 4 + widthBytes
	patchBytes      = 12
	ownPatchBytes   = TilePatches * TilePatches * patchBytes

	// hasChildren is set in the half byte that the filter's codes leave over.
	hasChildren = 1 << 4

	// maxTileBytes bounds an unpacked tile.
	maxTileBytes = tileHeaderBytes + 4*(tileHeights-1) + 5*ownPatchBytes
)

// A QuantisedTile is a Tile as the Writer takes it, with its heights counted in steps: see Info.Metres.
type QuantisedTile struct {
	Steps    [TileSamples * TileSamples]int32
	Patches  [TilePatches * TilePatches]Patch
	Children [4 * TilePatches * TilePatches]Patch
}

func encodeTile(t *QuantisedTile, withChildren bool) []byte {
	e := encoder(filter(make([]byte, 0, maxTileBytes), &t.Steps))
	e.patches(t.Patches[:])
	if withChildren {
		e[tileHeaderBytes-1] |= hasChildren
		e.patches(t.Children[:])
	}
	return e
}

// DecodeTile turns an unpacked block of the Tiles table into dst.
func (w *World) DecodeTile(dst *Tile, raw []byte) error {
	if len(raw) < tileHeaderBytes {
		return errLength
	}
	filtered, patches := filteredBytes(raw), ownPatchBytes
	if raw[tileHeaderBytes-1]&hasChildren != 0 {
		patches *= 5
	}
	if len(raw) != filtered+patches {
		return errLength
	}
	d := decoder{rest: raw[filtered:]}
	valid := d.patches(dst.Patches[:])
	if len(d.rest) > 0 {
		valid = d.patches(dst.Children[:]) && valid
	} else {
		clear(dst.Children[:])
	}
	if !valid {
		return errNumber
	}
	w.unfilter(&dst.Heights, raw)
	return nil
}

func (e *encoder) patches(patches []Patch) {
	for _, p := range patches {
		e.f32(p.Error, p.Low, p.High)
	}
}

func (d *decoder) patches(dst []Patch) (valid bool) {
	valid = true
	for i := range dst {
		p := Patch{d.f32(), d.f32(), d.f32()}
		valid = valid && finite(p.Error, p.Low, p.High) && p.Error >= 0 && p.Low <= p.High
		dst[i] = p
	}
	return valid
}
