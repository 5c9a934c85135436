package assets

import (
	"math"
	"math/bits"
)

const (
	tileHeights     = TileSamples * TileSamples
	tileHeaderBytes = 4 + widthBytes
	maxStepShift    = 15 // it lies in the four bits after the last code

	// MaxTileBytes bounds an unpacked tile.
	MaxTileBytes = tileHeaderBytes + 4*(tileHeights-1) + tilePatchBytes + slopeBytes
)

// A QuantisedTile is a Tile as the Writer takes it, with its heights counted in steps: see Info.Metres.
// The Writer works out the slab of each patch, and rounds the rest.
type QuantisedTile struct {
	Steps   [TileSamples * TileSamples]int32
	Patches [TilePatches * TilePatches]Patch
	Slopes  SlopeChanges // on a level below 0
}

// span returns the lowest and the highest of the finest samples under the tile.
func (t *QuantisedTile) span() (low, high float32) {
	low, high = t.Patches[0].Low, t.Patches[0].High
	for i := range t.Patches {
		low, high = min(low, t.Patches[i].Low), max(high, t.Patches[i].High)
	}
	return low, high
}

func (in *Info) encodeTile(t *QuantisedTile) []byte {
	// A road makes the whole world's step fine, but away from it the heights are still whole numbers of a coarser one.
	// The base is kept a whole number of them too, as LeaveHeightsCoded needs.
	used := int32(1<<maxStepShift) | int32(math.Mod(in.HeightBase/in.HeightStep, 1<<maxStepShift))
	for _, h := range &t.Steps {
		used |= h
	}
	shift, steps := bits.TrailingZeros32(uint32(used)), t.Steps
	for i := range steps {
		steps[i] >>= shift
	}
	e := encoder(filter(make([]byte, 0, MaxTileBytes), &steps))
	e[tileHeaderBytes-1] |= byte(shift << 4)
	in.encodePatches(&e, t)
	return e
}

// stepOf returns the metres in which a tile counts its heights: the world's step times a power of two.
func (in *Info) stepOf(raw []byte) float64 {
	return in.HeightStep * float64(int(1)<<(raw[tileHeaderBytes-1]>>4))
}

// DecodeTile turns an unpacked block of the Tiles table into dst.
func (w *World) DecodeTile(dst *Tile, raw []byte) error {
	if len(raw) < tileHeaderBytes {
		return errLength
	}
	filtered := filteredBytes(raw)
	if rest := len(raw) - filtered - tilePatchBytes; rest != 0 && rest != slopeBytes {
		return errLength
	}
	(&Info{HeightBase: w.HeightBase, HeightStep: w.stepOf(raw)}).unfilter(&dst.Heights, raw)
	return decodePatches(dst, (*[tilePatchBytes]byte)(raw[filtered:]))
}

// A tile's heights can be left coded, for shaders/decode/tile.comp to finish. Four words then lie in their place: one that is no
// number, the length of it all, the height base in steps, and the step. What filter wrote follows.
const (
	codedHeightsMark        = 0x7fc0c0de
	codedHeightsHeaderBytes = 16
)

// LeaveHeightsCoded overwrites the bytes of the heights that DecodeTile has made from raw, if a shader can make the same ones.
// It has no float64, so that needs a step that is a power of two, and a base that is a whole number of steps.
func (in *Info) LeaveHeightsCoded(heights, raw []byte) {
	step := in.stepOf(raw)
	filtered, base := raw[:len(raw)-tilePatchBytes], in.HeightBase/step
	size := codedHeightsHeaderBytes + (len(filtered)+3)&^3
	if fraction, exponent := math.Frexp(step); fraction != 0.5 || exponent < -30 || exponent > 30 ||
		base != math.Trunc(base) || math.Abs(base) > 1<<30 || size > len(heights) {
		return
	}
	e := encoder(heights[:0])
	for _, word := range [...]uint32{codedHeightsMark, uint32(size), uint32(int32(base)), math.Float32bits(float32(step))} {
		e.u32(word)
	}
	copy(heights[len(e):], filtered)
}

// CodedHeights returns the part of the bytes of a tile's heights that has been left coded, or nil.
func CodedHeights(heights []byte) []byte {
	if le.Uint32(heights) != codedHeightsMark {
		return nil
	}
	return heights[:le.Uint32(heights[4:])]
}
