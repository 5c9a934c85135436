package assets

import "math"

// Nine numbers for each 8×8 quads would take as much room as the heights. So a patch is eight bytes, most of which
// count from something that the tile knows already.
const (
	patchBytes     = 8
	tilePatchBytes = 8 + TilePatches*TilePatches*patchBytes

	// A rung is a 254th of the tile's span of heights. The 255th is there for rounding to fall short of.
	rungs = 254
	// A slab's faces are up to twice the patch's span from the mean of its corners.
	slabSteps = 127
)

// ratios are those that a byte stands for: sixteen to an octave, from 1/256.
var ratios = func() (r [256]float32) {
	for k := range r {
		r[k] = float32(math.Exp2(float64(k-128) / 16))
	}
	return r
}()

func ratioByte(a, b float32) byte {
	if !(a > 0 && b > 0) {
		return 0
	}
	return byte(min(max(math.Round(math.Log2(float64(a/b))*16)+128, 0), 255))
}

// A ladder is the heights that a byte stands for in one tile.
type ladder struct{ low, high, rung float32 }

func newLadder(low, high float32) ladder { return ladder{low, high, (high - low) / rungs} }

func (l *ladder) at(k byte) float32 {
	if h := l.low + float32(l.rung*float32(k)); h < l.high && k < 255 { // not fused: see Metres
		return h
	}
	return l.high
}

// around returns the nearest rungs that hold a span between them.
func (l *ladder) around(low, high float32) (below, above byte) {
	if l.rung > 0 {
		below, above = byte(min(max((low-l.low)/l.rung, 0), rungs)), byte(min(max((high-l.low)/l.rung, 0), rungs))
	}
	for below > 0 && l.at(below) > low {
		below--
	}
	for above < 255 && l.at(above) < high {
		above++
	}
	return below, above
}

// patchCorner returns where the north-west corner of patch i is among a tile's heights.
func patchCorner(i int) int {
	return (i/TilePatches*TileSamples+i%TilePatches)*PatchQuads + TileSamples + 1
}

const east, south = PatchQuads, PatchQuads * TileSamples

// plane returns the one that fits four corners best: its height in the middle, and its rise along x and z.
func plane(nw, ne, sw, se float32) (middle, alongX, alongZ float32) {
	return (nw + ne + sw + se) / 4, (ne - nw + se - sw) / 2, (sw - nw + se - ne) / 2
}

// thickness returns how far the vertices of patch i reach below and above the plane of its corners, in steps.
func (t *QuantisedTile) thickness(i int) (below, above float32) {
	steps := t.Steps[patchCorner(i):]
	from := func(k int) float32 { return float32(int64(steps[k]) - int64(steps[0])) }
	middle, alongX, alongZ := plane(0, from(east), from(south), from(south+east))
	// The bits of floats above zero sort as integers do, and those are compared without a branch.
	var low, high int32
	for z := range PatchQuads + 1 {
		level := middle - alongX/2 + alongZ*(float32(z)/PatchQuads-0.5)
		for _, h := range (*[PatchQuads + 1]int32)(steps[z*TileSamples:]) {
			off := int32(math.Float32bits(float32(int64(h)-int64(steps[0])) - level))
			low, high, level = max(low, off^math.MinInt32), max(high, off), level+alongX/PatchQuads
		}
	}
	return math.Float32frombits(uint32(low)), math.Float32frombits(uint32(high))
}

func (in *Info) encodePatches(e *encoder, t *QuantisedTile) {
	l := newLadder(t.span())
	e.f32(l.low, l.high)
	for i := range t.Patches {
		p := &t.Patches[i]
		rounded := (math.Float32bits(p.Error) + 1<<15) >> 16
		low, high := l.around(p.Low, p.High)
		below, above := t.thickness(i)
		face := func(steps float32) byte {
			if span := float64(l.at(high) - l.at(low)); span > 0 {
				return byte(min(math.Ceil(float64(steps)*in.HeightStep/span*slabSteps), 255))
			}
			return 0
		}
		e.bytes4(byte(rounded), byte(rounded>>8), ratioByte(p.Finer, p.Error), ratioByte(p.Shortfall, p.Error))
		e.bytes4(low, high, face(below), face(above))
	}
}

// decodePatches needs the tile's heights.
func decodePatches(t *Tile, raw *[tilePatchBytes]byte) error {
	l := newLadder(math.Float32frombits(le.Uint32(raw[:])), math.Float32frombits(le.Uint32(raw[4:])))
	valid := finite(l.low, l.high, l.rung) && l.low <= l.high
	for i := range t.Patches {
		p, b, h := &t.Patches[i], (*[patchBytes]byte)(raw[8+i*patchBytes:]), (*[south + east + 1]float32)(t.Heights[patchCorner(i):])
		// An error of 2^97 or more, or with a sign, is none that the ratios below leave finite.
		valid = valid && b[1] < 0x70 && b[4] <= b[5]
		p.Error = math.Float32frombits(uint32(le.Uint16(b[:])) << 16)
		p.Finer, p.Shortfall, p.Low, p.High = p.Error*ratios[b[2]], p.Error*ratios[b[3]], l.at(b[4]), l.at(b[5])
		middle, alongX, alongZ := plane(h[0], h[east], h[south], h[south+east])
		step := (p.High - p.Low) * (1.0 / slabSteps)
		p.Rise[0], p.Rise[1], p.Under, p.Over = alongX, alongZ, middle-step*float32(b[6]), middle+step*float32(b[7])
	}
	if !valid {
		return errNumber
	}
	return nil
}
