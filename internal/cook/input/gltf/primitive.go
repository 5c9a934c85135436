package gltf

import (
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"
)

// The modes of a primitive that make triangles.
const triangleList, triangleStrip, triangleFan = 4, 5, 6

// maxCoordinate bounds positions and texture coordinates, far above any that float32 can draw.
const maxCoordinate = 1e9

// triangles returns how many n corners make.
func (p *primitive) triangles(n int) int {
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
	position, normal, uv, colour *accessor
	mapping                      *mapping
	transform                    mgl64.Mat4
	normalTransform              mgl64.Mat3
}

func (r *reader) attributes(in instance, uv *mapping) (a attributes, err error) {
	a = attributes{mapping: uv, transform: in.transform}
	get := func(name string) (values *accessor) {
		i, ok := in.Attributes[name]
		if ok && err == nil {
			if values, err = r.accessor(i); err == nil && a.position != nil && values.count < a.position.count {
				err = invalidf("its node %d has %d of %s for %d positions", in.node, values.count, name, a.position.count)
			}
		}
		return values
	}
	a.position = get("POSITION")
	a.normal, a.colour = get("NORMAL"), get("COLOR_0")
	if uv != nil {
		a.uv = get("TEXCOORD_" + strconv.Itoa(uv.set))
	}
	// The cofactors are the inverse transpose but for a factor, and exist also for a node that is scaled flat.
	x, y, z := in.transform.Mat3().Cols()
	a.normalTransform = mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y)).Mul(math.Copysign(1, in.transform.Mat3().Det()))
	return a, err
}

func (r *reader) emit(in instance) error {
	material, err := r.material(or(in.Material, -1))
	if err != nil {
		return err
	}
	a, err := r.attributes(in, material.uv)
	if err != nil {
		return err
	}
	order, err := r.accessor(or(in.Indices, in.Attributes["POSITION"]))
	if err != nil {
		return err
	}
	mirrored := in.transform.Mat3().Det() < 0
	for i := range in.triangles(order.count) {
		t := Triangle{Material: material.index, Node: int32(in.node)}
		for k, index := range in.corners(i) {
			if in.Indices != nil {
				index = order.index(index)
			}
			if index >= a.position.count {
				return invalidf("its node %d uses vertex %d, and has %d", in.node, index, a.position.count)
			}
			var finite bool
			if t.Corners[k], finite = a.vertex(index); !finite {
				return invalidf("its node %d has a vertex at %v", in.node, t.Corners[k].Position)
			}
		}
		if mirrored {
			t.Corners[1], t.Corners[2] = t.Corners[2], t.Corners[1]
		}
		t.completeNormals()
		r.scene.Triangles = append(r.scene.Triangles, t)
	}
	return nil
}

func (a *attributes) vertex(i int) (v Vertex, finite bool) {
	stored := a.position.at(i)
	position := a.transform.Mul4x1(widen(stored[:]).Vec4(1)).Vec3()
	v = Vertex{Position: narrow(position), Colour: [3]float32{1, 1, 1}}
	if a.normal != nil {
		stored = a.normal.at(i)
		v.Normal = unit(a.normalTransform.Mul3x1(widen(stored[:])))
	}
	if a.uv != nil {
		stored = a.uv.at(i)
		// Exporters leave NaN in faces that were never unwrapped.
		if s, t := a.mapping.transform.Apply(float64(stored[0]), float64(stored[1])); math.Hypot(s, t) < maxCoordinate {
			v.UV = [2]float32{float32(s), float32(t)}
		}
	}
	if a.colour != nil {
		stored = a.colour.at(i)
		for k := range v.Colour {
			if v.Colour[k] = 0; stored[k] > 0 {
				v.Colour[k] = min(stored[k], 1)
			}
		}
	}
	return v, position.Len() < maxCoordinate
}

// completeNormals shades flat where normals are missing, as the specification asks.
func (t *Triangle) completeNormals() {
	a, b, c := widen(t.Corners[0].Position[:]), widen(t.Corners[1].Position[:]), widen(t.Corners[2].Position[:])
	for k := range t.Corners {
		if normal := &t.Corners[k].Normal; *normal == [3]float32{} {
			*normal = unit(b.Sub(a).Cross(c.Sub(a)))
		}
	}
}

// unit returns v with length 1, or zero if it has no direction.
func unit(v mgl64.Vec3) [3]float32 {
	if length := v.Len(); !(length > 1e-150 && length < 1e150) {
		return [3]float32{}
	}
	return narrow(v.Normalize())
}

func widen(v []float32) mgl64.Vec3   { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
func narrow(v mgl64.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }
