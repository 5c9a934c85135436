package assets

import "math"

// A block of the Pages table holds colour, normals and four facets. On level 0 the mask, the relief and the decals
// follow: all that is needed to compose finer levels from that one block.
const (
	// PageMaskSide is the side of a page's mask, which shares the grid and the border of its normals.
	PageMaskSide = PageSide / 2
	// WideNormalSide is the side of a page's normals, rounded up to the whole tiles that the lossy codec needs.
	WideNormalSide = (PageSide/2 + 7) &^ 7
	// PageMaskOffset is where the mask lies in a block of level 0.
	PageMaskOffset = PageBytes + 4*facetBytes
	// PageMaskBytes is the size of the mask: unsigned BC4 in which every block has the endpoints 252 and 0, so that a
	// texel decodes to exactly 36/255 times its Material.
	PageMaskBytes = (PageSide / 8) * (PageSide / 8) * 8
	// ReliefSide is the side of a page's relief. Its nodes lie on the texel corners -4, 0, 4 ... 132.
	ReliefSide = PageSide/4 + 1
	// MaxDecals bounds the decals of one page.
	MaxDecals = 512
	// DecalPeriod is the length in metres after which Decal.Along starts again, and so keeps its precision.
	DecalPeriod = 1200
	// maxPageBytes bounds an unpacked block of the Pages table.
	maxPageBytes = PageMaskOffset + PageMaskBytes + maxReliefBytes + 4 + MaxDecals*decalBytes + MaxSplats*(1+SplatBytes)

	facetBytes = 20
	decalBytes = 28
	flagSquare = 0x80 // beside a decal's surface
)

// A Material says what the ground is made of.
type Material uint8

// The materials of a mask.
const (
	MaterialGrass  Material = iota
	MaterialForest          // the floor of one
	MaterialRock
	MaterialScree
	MaterialSnow
	MaterialSand
	MaterialSoil // bare or ploughed earth
	MaterialAsphalt
)

// A Surface says what a decal is made of.
type Surface uint8

// The surfaces of decals.
const (
	SurfaceRoad Surface = iota // asphalt with markings
	SurfaceLane                // asphalt without
	SurfacePath                // gravel
	SurfaceFlagstones
	SurfaceCobbles
	SurfaceRock // of a cut
)

// A Facet sums up the ground under a quarter of a page, to judge without drawing it how large it looks.
type Facet struct {
	Low, High float32    // metres
	Tilt      [2]float32 // x and z of the mean of the unit normals, made unit again
	Spread    float32    // the sine of the angle by which normals typically stray from that: sqrt(1 - |mean|²)
}

// A Decal is a straight stretch of something that lies on the ground and has a sharp edge.
type Decal struct {
	From, To  [2]float32 // metres from the page's north-west corner; never the same point
	HalfWidth float32    // metres
	Along     float32    // metres along its road at From, modulo DecalPeriod, continuous from one stretch to the next
	Colour    [3]uint8   // sRGB: what the baked levels show for it
	Surface   Surface
	Square    bool // a rectangle that ends at From and To; otherwise the ends are round
}

// A Page is the part of a block of the Pages table that the GPU cannot take as it is. Above level 0 it has only Facets.
type Page struct {
	Facets [4]Facet // north-west, north-east, south-west, south-east
	// Relief holds heights in metres, row by row. A node that two pages share has the same bits in both.
	Relief [ReliefSide * ReliefSide]float32
	// Splats are the numbers of the ground materials that lie on the page. See Weights.
	SplatCount int32
	Splats     [MaxSplats]uint8
	DecalCount int32
	// Decals are those within 8 texels of the page, in painting order. A road's stretches are adjacent.
	Decals [MaxDecals]Decal
}

// Ground is what the Writer stores beside the colour and normals of a page.
type Ground struct {
	Page
	Mask    [PageMaskSide * PageMaskSide]Material // row by row; under a decal, the ground beside it
	Weights [MaxSplats][SplatBytes]byte           // of the splats, on the mask's grid; they add up to 255 at most
	// WideNormals is for a lossy Writer: the page's blocks of normals, with one more column and row from its neighbours.
	WideNormals [WideNormalSide * WideNormalSide]byte
}

// DecodePage checks an unpacked block of the Pages table and writes dst's Facets and, on level 0, the rest of dst,
// leaving alone the decals beyond DecalCount.
func (w *World) DecodePage(dst *Page, raw []byte, level int) error {
	if len(raw) < PageMaskOffset || level > 0 && len(raw) > PageMaskOffset {
		return errLength
	}
	d := decoder{rest: raw[PageBytes:]}
	for i := range dst.Facets {
		dst.Facets[i] = Facet{d.f32(), d.f32(), [2]float32{d.f32(), d.f32()}, d.f32()}
		if !dst.Facets[i].valid() {
			return errNumber
		}
	}
	if level > 0 {
		return nil
	}
	if len(d.rest) < PageMaskBytes {
		return errLength
	}
	for i := 0; i < PageMaskBytes; i += 8 {
		if le.Uint16(d.rest[i:]) != maskEndpoints {
			return errNumber
		}
	}
	d.rest = d.rest[PageMaskBytes:]
	w.decodeRelief(&dst.Relief, &d)
	n := d.count(decalBytes)
	if d.short || n > MaxDecals {
		return errLength
	}
	for i := range n {
		c := Decal{From: [2]float32{d.f32(), d.f32()}, To: [2]float32{d.f32(), d.f32()}, HalfWidth: d.f32(), Along: d.f32()}
		b := d.bytes4()
		c.Colour, c.Surface, c.Square = [3]uint8(b[:]), Surface(b[3]&^flagSquare), b[3]&flagSquare != 0
		if !c.valid() {
			return errNumber
		}
		dst.Decals[i] = c
	}
	dst.DecalCount = int32(n)
	return w.decodeSplats(dst, d.rest)
}

func (f *Facet) valid() bool {
	return bounded(2*MaxHeight, f.Low, f.High) && f.Low <= f.High && bounded(1, f.Tilt[0], f.Tilt[1], f.Spread) && f.Spread >= 0
}

func (c *Decal) valid() bool {
	return bounded(maxLength, c.From[0], c.From[1], c.To[0], c.To[1], c.HalfWidth) && c.HalfWidth > 0 &&
		math.Hypot(float64(c.To[0]-c.From[0]), float64(c.To[1]-c.From[1])) >= minLength &&
		c.Along >= 0 && c.Along <= DecalPeriod && c.Surface <= SurfaceRock
}

// bounded reports whether all values are numbers from -limit to limit.
func bounded(limit float32, values ...float32) bool {
	for _, v := range values {
		if !(v >= -limit && v <= limit) {
			return false
		}
	}
	return true
}

const maskEndpoints = 252 // and 0 in the high byte

// maskIndex is the BC4 index that decodes to 36 times each material.
var maskIndex = [8]uint64{1, 7, 6, 5, 4, 3, 2, 0}

func (in *Info) encodePage(e *encoder, level int, texels *[PageBytes]byte, g *Ground) {
	*e = append(*e, texels[:]...)
	for _, f := range g.Facets {
		e.f32(f.Low, f.High, f.Tilt[0], f.Tilt[1], f.Spread)
	}
	if level > 0 {
		return
	}
	for z := 0; z < PageMaskSide; z += 4 {
		for x := 0; x < PageMaskSide; x += 4 {
			block := uint64(maskEndpoints)
			for i := range 16 {
				block |= maskIndex[g.Mask[(z+i/4)*PageMaskSide+x+i%4]&7] << (16 + 3*i)
			}
			e.u64(block)
		}
	}
	in.encodeRelief(e, &g.Relief)
	e.count(int(g.DecalCount))
	for _, c := range g.Decals[:g.DecalCount] {
		e.f32(c.From[0], c.From[1], c.To[0], c.To[1], c.HalfWidth, c.Along)
		e.bytes4(c.Colour[0], c.Colour[1], c.Colour[2], byte(c.Surface)|bit(c.Square, flagSquare))
	}
	encodeSplats(e, g)
}

// valid reports whether DecodePage will accept g.
func (g *Ground) valid(level int) bool {
	for i := range g.Facets {
		if !g.Facets[i].valid() {
			return false
		}
	}
	if level > 0 {
		return true
	}
	if g.DecalCount < 0 || g.DecalCount > MaxDecals || g.SplatCount < 0 || g.SplatCount > MaxSplats || !finite(g.Relief[:]...) {
		return false
	}
	for i := range g.DecalCount {
		if !g.Decals[i].valid() {
			return false
		}
	}
	return true
}
