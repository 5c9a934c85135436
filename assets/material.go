package assets

import (
	"errors"
	"fmt"
	"math"
)

// An AlphaMode says what a material's opacity does.
type AlphaMode uint8

// The alpha modes, as in glTF.
const (
	Opaque AlphaMode = iota // the opacity is ignored
	Mask                    // there is a hole where it is below the cutoff
	Blend                   // the surface is laid over what is behind it
)

// A Wrap says what a texture shows outside 0 to 1.
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// The maps of a material, which index ObjectMaterial.Maps.
const (
	// ColourMap multiplies the colour and the opacity. Unless the material is opaque, its colour is premultiplied.
	ColourMap = iota
	// NormalMap has x and y of a unit normal as n/2 + 1/2, where x runs along the tangent and y up the picture.
	NormalMap
	// SurfaceMap has occlusion in red, roughness in green and metalness in blue, each as the light of an sRGB colour.
	SurfaceMap
	// EmissionMap multiplies the emission.
	EmissionMap
	// MapCount is how many there are.
	MapCount
)

// A Map is a texture as one material reads it. The zero Map is none.
type Map struct {
	Used    bool
	Nearest bool    // its texels are squares when magnified
	Paged   bool    // its texture is; the cook sets this
	Wrap    [2]Wrap // along u and v
	Texture uint32  // index into Info.Textures
	// Transform takes a vertex's (u, v) to (t0 + t1·u + t2·v, t3 + t4·u + t5·v). All zeros leave it as it is.
	Transform [6]float32
}

// Matrix returns the transform, with zeros replaced by the identity.
func (m *Map) Matrix() [6]float32 {
	if m.Transform == [6]float32{} {
		return [6]float32{1: 1, 5: 1}
	}
	return m.Transform
}

// Apply returns the place in the texture of a vertex's coordinates, before wrapping.
func (m *Map) Apply(uv [2]float32) [2]float32 {
	t := m.Matrix()
	return [2]float32{t[0] + t[1]*uv[0] + t[2]*uv[1], t[3] + t[4]*uv[0] + t[5]*uv[1]}
}

// Scale returns how many times faster than a vertex's coordinates the texture's run.
func (m *Map) Scale() float32 {
	t := m.Matrix()
	return float32(math.Sqrt(math.Abs(float64(t[1]*t[5] - t[2]*t[4]))))
}

// DefaultSampler reports whether the texture repeats, is filtered, and is read at the vertex's own coordinates.
func (m *Map) DefaultSampler() bool {
	return *m == Map{Used: m.Used, Paged: m.Paged, Texture: m.Texture}
}

// An ObjectMaterial is glTF's metallic-roughness model. Colours are linear, and each factor multiplies its map.
type ObjectMaterial struct {
	Maps [MapCount]Map

	Colour   [4]float32 // and opacity
	Emission [3]float32 // 1 is about as bright as white paint in the sun

	Roughness, Metalness float32
	// Reflectance is the share of light that the surface mirrors head on where it is not metal. That is 0.04 for most
	// things. With 0 it is matte from every angle.
	Reflectance float32
	// Transmission is the share of the diffuse light that passes through instead, as through thin glass. It needs Blend.
	Transmission float32
	NormalScale  float32 // multiplies x and y of the normal map
	Occlusion    float32 // how much of the surface map's occlusion applies
	Cutoff       float32 // for Mask

	Alpha         AlphaMode
	DoubleSided   bool
	Foliage       bool // its normals describe a crown and not its cards, so a back face does not reverse them
	Unlit         bool // it shows its colour, whatever the light
	Nocturnal     bool // its emission shows only from dusk to dawn
	VertexColours bool // they multiply its colour and its opacity
}

// Matte returns a material that shows a texture and does not shine.
func Matte(texture int) ObjectMaterial {
	return ObjectMaterial{Maps: [MapCount]Map{ColourMap: {Used: true, Texture: uint32(texture)}}, Colour: [4]float32{1, 1, 1, 1}, Roughness: 1}
}

// Leaves returns a matte material for cards of foliage, which have holes where a texture does.
func Leaves(texture int) ObjectMaterial {
	m := Matte(texture)
	m.Alpha, m.Cutoff, m.DoubleSided, m.Foliage = Mask, 0.5, true, true
	return m
}

// UsedMaps visits the maps that the material has, with their indices in Maps.
func (m *ObjectMaterial) UsedMaps(yield func(int, *Map) bool) {
	for i := range m.Maps {
		if m.Maps[i].Used && !yield(i, &m.Maps[i]) {
			return
		}
	}
}

// factors lists the material's numbers in the order in which they are stored.
func (m *ObjectMaterial) factors() [14]*float32 {
	return [...]*float32{
		&m.Colour[0], &m.Colour[1], &m.Colour[2], &m.Colour[3], &m.Emission[0], &m.Emission[1], &m.Emission[2],
		&m.Roughness, &m.Metalness, &m.Reflectance, &m.Transmission, &m.NormalScale, &m.Occlusion, &m.Cutoff,
	}
}

func (m *ObjectMaterial) check(textures int) error {
	for _, factor := range m.factors() {
		if !finite(*factor) {
			return errors.New("one of its factors is not a number")
		}
	}
	if m.Alpha > Blend {
		return fmt.Errorf("it has the alpha mode %d, which does not exist", m.Alpha)
	}
	for _, used := range m.UsedMaps {
		if int64(used.Texture) >= int64(textures) {
			return fmt.Errorf("it uses texture %d, and there are %d", used.Texture, textures)
		}
		if max(used.Wrap[0], used.Wrap[1]) > Mirror || !finite(used.Transform[:]...) {
			return fmt.Errorf("it reads texture %d with the wrap modes %v and the transform %v", used.Texture, used.Wrap, used.Transform)
		}
	}
	return nil
}

const (
	materialsTag  = "MATL"
	materialBytes = 4 + 14*4 + MapCount*32

	flagDoubleSided   = 1 // of a material
	flagFoliage       = 2
	flagUnlit         = 4
	flagVertexColours = 8
	flagNocturnal     = 16

	flagUsed    = 1 // of a map
	flagNearest = 2
	flagPaged   = 4
)

func encodeMaterials(c *contents, e *encoder) { e.materials(c.Materials) }

func decodeMaterials(c *contents, d *decoder) { c.Materials = list(d, materialBytes, d.material) }

func (e *encoder) materials(list []ObjectMaterial) {
	e.count(len(list))
	for _, m := range list {
		e.bytes4(byte(m.Alpha), bit(m.DoubleSided, flagDoubleSided)|bit(m.Foliage, flagFoliage)|bit(m.Unlit, flagUnlit)|
			bit(m.VertexColours, flagVertexColours)|bit(m.Nocturnal, flagNocturnal), 0, 0)
		for _, factor := range m.factors() {
			e.f32(*factor)
		}
		for _, t := range m.Maps {
			e.bytes4(bit(t.Used, flagUsed)|bit(t.Nearest, flagNearest)|bit(t.Paged, flagPaged), byte(t.Wrap[0]), byte(t.Wrap[1]), 0)
			e.u32(t.Texture)
			e.f32(t.Transform[:]...)
		}
	}
}

func (d *decoder) material() ObjectMaterial {
	b := d.bytes4()
	m := ObjectMaterial{
		Alpha: AlphaMode(b[0]), DoubleSided: b[1]&flagDoubleSided != 0, Foliage: b[1]&flagFoliage != 0,
		Unlit: b[1]&flagUnlit != 0, VertexColours: b[1]&flagVertexColours != 0, Nocturnal: b[1]&flagNocturnal != 0,
	}
	for _, factor := range m.factors() {
		*factor = d.f32()
	}
	for i := range m.Maps {
		b := d.bytes4()
		m.Maps[i] = Map{
			Used: b[0]&flagUsed != 0, Nearest: b[0]&flagNearest != 0, Paged: b[0]&flagPaged != 0, Wrap: [2]Wrap{Wrap(b[1]), Wrap(b[2])}, Texture: d.u32(),
			Transform: [6]float32{d.f32(), d.f32(), d.f32(), d.f32(), d.f32(), d.f32()},
		}
	}
	return m
}
