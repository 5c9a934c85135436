package assets

import "math/bits"

const (
	tileHeights     = TileSamples * TileSamples
	tileHeaderBytes = 6
	patchBytes      = 12

	// MaxTileBytes bounds an unpacked tile.
	MaxTileBytes = tileHeaderBytes + 5*TilePatches*TilePatches*patchBytes + 4*tileHeights
)

// A QuantisedTile is a Tile as the Writer takes it, with its heights counted in steps: see Info.Metres.
type QuantisedTile struct {
	Steps    [TileSamples * TileSamples]int32
	Patches  [TilePatches * TilePatches]Patch
	Children [4 * TilePatches * TilePatches]Patch
}

// encodeTile stores, for each height, how far it is from the plane through its west, north and north-west neighbours.
// LZ4 finds repeats, and heights never repeat; these residuals are small, so their high bytes do. Zigzag coding keeps
// small negative ones small too, and planes of bytes that are all zero are left out.
//
// The arithmetic wraps, and wraps back in the decoder, so any heights at all come out as they went in.
func encodeTile(t *QuantisedTile, withChildren bool) []byte {
	var (
		residuals [tileHeights]uint32
		above     [TileSamples]int32
		used      uint32
	)
	for x := range above {
		above[x] = t.Steps[0]
	}
	for z := range TileSamples {
		var rise int32 // from the row above, one sample to the west
		for x, h := range t.Steps[z*TileSamples:][:TileSamples] {
			r := h - above[x] - rise
			rise, above[x] = h-above[x], h
			zigzag := uint32(r<<1) ^ uint32(r>>31)
			residuals[z*TileSamples+x] = zigzag
			used |= zigzag
		}
	}
	planes := (bits.Len32(used) + 7) / 8

	e := make(encoder, 2, MaxTileBytes)
	e[0] = byte(planes)
	e.u32(uint32(t.Steps[0]))
	e.patches(t.Patches[:])
	if withChildren {
		e[1] = 1
		e.patches(t.Children[:])
	}
	for p := range planes {
		for _, r := range &residuals {
			e = append(e, byte(r>>(8*p)))
		}
	}
	return e
}

// DecodeTile turns an unpacked block of the Tiles table into dst.
func (w *World) DecodeTile(dst *Tile, raw []byte) error {
	if len(raw) < tileHeaderBytes || raw[0] > 4 || raw[1] > 1 {
		return errLength
	}
	planes := int(raw[0])
	d := decoder{rest: raw[2:]}
	first := int32(d.u32())
	valid := d.patches(dst.Patches[:])
	if raw[1] == 1 {
		valid = d.patches(dst.Children[:]) && valid
	} else {
		clear(dst.Children[:])
	}
	if d.short || len(d.rest) != planes*tileHeights {
		return errLength
	}
	if !valid {
		return errNumber
	}

	var above [TileSamples]int32
	for x := range above {
		above[x] = first
	}
	for z := range TileSamples {
		var residuals [TileSamples]uint32
		for p := range planes {
			shift := uint(8*p) & 31
			for x, b := range (*[TileSamples]byte)(d.rest[p*tileHeights+z*TileSamples:]) {
				residuals[x] |= uint32(b) << shift
			}
		}
		row := (*[TileSamples]float32)(dst.Heights[z*TileSamples:])
		var rise int32
		for x, r := range &residuals {
			rise += int32(r>>1) ^ -int32(r&1)
			above[x] += rise
			row[x] = w.Metres(above[x])
		}
	}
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
