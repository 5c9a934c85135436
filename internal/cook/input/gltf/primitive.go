package gltf

import (
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/internal/cook/srgb"
)

// The modes of a primitive that make triangles.
const triangleList, triangleStrip, triangleFan = 4, 5, 6

// maxCoordinate bounds positions and texture coordinates, far above any that float32 can draw.
const maxCoordinate = 1e9

// countTriangles returns how many triangles n corners make.
func (p *primitive) countTriangles(n int) int {
	if or(p.Mode, triangleList) == triangleList {
		return n / 3
	}
	return max(n-2, 0)
}

// corners returns those of triangle i.
func (p *primitive) corners(i int) [3]int {
	switch or(p.Mode, triangleList) {
	case triangleStrip:
		return [3]int{i, i + 1 + i%2, i + 2 - i%2}
	case triangleFan:
		return [3]int{i + 1, i + 2, 0}
	}
	return [3]int{3 * i, 3*i + 1, 3*i + 2}
}

// attributes are the arrays of a primitive, nil where it has none.
type attributes struct {
	position, normal, tangent, uv, colour *accessor
	mapping                               *mapping
	skin                                  *skin
	influences                            []influences
}

// array returns an attribute of a primitive, or for the name "" its indices. It returns nil if there is no such array.
func (r *reader) array(p *primitive, name string) (*accessor, error) {
	i, ok := p.Attributes[name]
	if name == "" {
		i, ok = or(p.Indices, 0), p.Indices != nil
	}
	switch {
	case r.needsDraco(p) && (name == "" || ok && p.Extensions.Draco.has(name)):
		return r.dracoArray(p, name)
	case ok:
		return r.accessor(i)
	}
	return nil, nil
}

// morphed returns an attribute with the morph targets applied. It must have at least so many elements.
func (r *reader) morphed(d *drawing, name string, least int) (*accessor, error) {
	base, err := r.array(d.primitive, name)
	if base == nil || err != nil {
		return nil, err
	}
	if base.count < least {
		return nil, invalidf("its node %d has %d of %s for %d positions", d.node, base.count, name, least)
	}
	sum := *base
	for k, target := range d.Targets[:min(len(d.Targets), len(d.weights))] {
		if i, ok := target[name]; ok && d.weights[k] != 0 {
			displacements, err := r.accessor(i)
			if err != nil {
				return nil, err
			}
			if displacements.count < base.count {
				return nil, invalidf("its node %d has a morph target with %d of %s for %d", d.node, displacements.count, name, base.count)
			}
			sum.morphs = append(sum.morphs, morph{displacements, d.weights[k]})
		}
	}
	return &sum, nil
}

func (r *reader) attributes(d *drawing, material usedMaterial) (a attributes, err error) {
	uv := material.uv
	a.mapping = uv
	a.position, err = r.morphed(d, "POSITION", 0)
	get := func(name string) (values *accessor) {
		if err == nil {
			values, err = r.morphed(d, name, a.position.count)
		}
		return values
	}
	a.normal, a.colour = get("NORMAL"), get("COLOR_0")
	if a.normal != nil && r.scene.Materials[material.index].NormalTexture != nil {
		a.tangent = get("TANGENT")
	}
	if uv != nil {
		a.uv = get("TEXCOORD_" + strconv.Itoa(uv.set))
	}
	for set := 0; d.skin != nil; set++ {
		in := influences{get("JOINTS_" + strconv.Itoa(set)), get("WEIGHTS_" + strconv.Itoa(set))}
		if in.joints == nil || in.weights == nil {
			break
		}
		a.skin, a.influences = d.skin, append(a.influences, in)
	}
	return a, err
}

// emit adds a drawing's triangles to the scene.
func (r *reader) emit(d *drawing) error {
	material, err := r.material(or(d.Material, -1))
	if err != nil {
		return err
	}
	a, err := r.attributes(d, material)
	if err != nil {
		return err
	}
	_, moreColours := d.Attributes["COLOR_1"]
	r.leaveOut("further sets of vertex colours", moreColours)
	r.leaveOut("morph targets (their default weights are applied)", len(d.Targets) > 0)
	r.leaveOut("skeletons (their pose is applied)", a.skin != nil)
	if a.skin != nil { // whose joints alone place it
		d.transform = mgl64.Ident4()
	}
	if d.instances.count == 0 {
		return nil
	}
	first := newPlacement(d.transform.Mul4(d.instances.transform(0)))
	return r.scene.Triangles.addChecked(r.ctx, run{
		count: d.triangles * d.instances.count, material: material.index, coloured: a.colour != nil,
		triangle: func(i int) (Triangle, error) {
			placed := &first
			if i >= d.triangles {
				other := newPlacement(d.transform.Mul4(d.instances.transform(i / d.triangles)))
				placed, i = &other, i%d.triangles
			}
			t, err := a.triangle(d, i, placed)
			t.Material, t.Node = material.index, int32(d.node)
			return t, err
		},
	})
}

func (a *attributes) triangle(d *drawing, i int, placed *placement) (t Triangle, err error) {
	at := placed
	for k, index := range d.corners(i) {
		if d.indices != nil {
			index = d.indices.index(index)
		}
		if index >= a.position.count {
			return t, invalidf("its node %d uses vertex %d, and has %d", d.node, index, a.position.count)
		}
		if a.skin != nil {
			pose, err := a.skin.pose(a.influences, index)
			if err != nil {
				return t, err
			}
			at = new(newPlacement(placed.positions.Mul4(pose)))
		}
		var finite bool
		if t.Corners[k], finite = a.vertex(index, at); !finite {
			return t, invalidf("its node %d has a vertex at %v", d.node, t.Corners[k].Position)
		}
	}
	if at.mirrors {
		t.Corners[1], t.Corners[2] = t.Corners[2], t.Corners[1]
	}
	t.completeNormals()
	return t, nil
}

// A placement takes a vertex into the scene.
type placement struct {
	positions mgl64.Mat4
	normals   mgl64.Mat3
	mirrors   bool
}

func newPlacement(m mgl64.Mat4) placement {
	// The cofactors are the inverse transpose but for a factor, and exist also for a node that is scaled flat.
	x, y, z := m.Mat3().Cols()
	determinant := m.Mat3().Det()
	return placement{m, mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(math.Copysign(1, determinant)), determinant < 0}
}

// point is positions.Mul4x1 without its copies.
func (p *placement) point(v mgl64.Vec3) mgl64.Vec3 {
	m, x, y, z := &p.positions, v[0], v[1], v[2]
	return mgl64.Vec3{m[0]*x + m[4]*y + m[8]*z + m[12], m[1]*x + m[5]*y + m[9]*z + m[13], m[2]*x + m[6]*y + m[10]*z + m[14]}
}

func (a *attributes) vertex(i int, at *placement) (v Vertex, finite bool) {
	stored := a.position.at(i)
	position := at.point(widen(stored[:]))
	v = Vertex{Position: narrow(position), Colour: White}
	if a.normal != nil {
		stored = a.normal.at(i)
		v.Normal = unit(at.normals.Mul3x1(widen(stored[:])))
	}
	if a.tangent != nil {
		stored = a.tangent.at(i)
		v.Tangent = PackTangent(at.positions.Mat3().Mul3x1(widen(stored[:])), (stored[3] < 0) != at.mirrors)
	}
	if a.uv != nil {
		stored = a.uv.at(i)
		// Exporters leave NaN in faces that were never unwrapped.
		if s, t := a.mapping.transform.Apply(float64(stored[0]), float64(stored[1])); s*s+t*t < maxCoordinate*maxCoordinate {
			v.UV = [2]float32{float32(s), float32(t)}
		}
	}
	if a.colour != nil {
		stored = a.colour.at(i)
		for k, value := range stored {
			if !(value > 0) { // or NaN
				stored[k] = 0
			}
		}
		v.Colour = [4]uint8{srgb.Code(stored[0]), srgb.Code(stored[1]), srgb.Code(stored[2]), 255}
		if a.colour.components == 4 {
			v.Colour[3] = uint8(255*min(stored[3], 1) + 0.5)
		}
	}
	return v, position.LenSqr() < maxCoordinate*maxCoordinate
}

// completeNormals shades flat where normals are missing, as the specification asks.
func (t *Triangle) completeNormals() {
	var flat [3]float32
	for k := range t.Corners {
		normal := &t.Corners[k].Normal
		if *normal != [3]float32{} {
			continue
		}
		if flat == [3]float32{} {
			a, b, c := widen(t.Corners[0].Position[:]), widen(t.Corners[1].Position[:]), widen(t.Corners[2].Position[:])
			flat = unit(b.Sub(a).Cross(c.Sub(a)))
		}
		*normal = flat
	}
}

// PackTangent returns a tangent as a Vertex holds it, or zero if it has no direction.
func PackTangent(direction mgl64.Vec3, mirrored bool) (packed [4]int8) {
	for k, v := range unit(direction) {
		packed[k] = int8(math.Round(float64(v) * 127))
	}
	switch {
	case packed == [4]int8{}:
	case mirrored:
		packed[3] = -127
	default:
		packed[3] = 127
	}
	return packed
}

// unit returns v with length 1, or zero if it has no direction.
func unit(v mgl64.Vec3) [3]float32 {
	length := math.Sqrt(v[0]*v[0] + v[1]*v[1] + v[2]*v[2])
	if !(length > 1e-150 && length < 1e150) {
		return [3]float32{}
	}
	scale := 1 / length
	return [3]float32{float32(v[0] * scale), float32(v[1] * scale), float32(v[2] * scale)}
}

func widen(v []float32) mgl64.Vec3   { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
func narrow(v mgl64.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }
