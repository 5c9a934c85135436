package gltf

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
)

// An instance is a primitive where a node puts it.
type instance struct {
	*primitive
	node      int
	transform mgl64.Mat4
}

func (r *reader) flatten() error {
	roots, err := r.roots()
	if err != nil {
		return err
	}
	w := walk{reader: r, seen: make([]bool, len(r.Nodes))}
	for _, root := range roots {
		if err := w.visit(root, mgl64.Ident4(), 1); err != nil {
			return err
		}
	}
	if w.triangles == 0 {
		return errors.New("its scene has no triangles; export it with its meshes")
	}
	// Only now is it known that the counts are within the limit, and backed by bytes.
	r.scene.Triangles = make([]Triangle, 0, w.triangles)
	for _, in := range w.instances {
		if err := r.emit(in); err != nil {
			return err
		}
	}
	return nil
}

// roots returns the nodes of the default scene, or in a file without scenes all those that have no parent.
func (r *reader) roots() (roots []int, err error) {
	if len(r.Scenes) > 0 {
		scene, err := item(r.Scenes, r.Scene, "scene")
		if err != nil {
			return nil, err
		}
		return scene.Nodes, nil
	}
	if len(r.Nodes) == 0 {
		for i := range r.Meshes {
			r.Nodes = append(r.Nodes, node{Mesh: &i})
		}
	}
	isChild := map[int]bool{}
	for _, n := range r.Nodes {
		for _, child := range n.Children {
			isChild[child] = true
		}
	}
	for i := range r.Nodes {
		if !isChild[i] {
			roots = append(roots, i)
		}
	}
	return roots, nil
}

type walk struct {
	*reader
	seen      []bool
	instances []instance
	triangles int
}

func (w *walk) visit(i int, parent mgl64.Mat4, depth int) error {
	n, err := item(w.Nodes, i, "node")
	switch {
	case err != nil:
		return err
	case w.seen[i]:
		return invalidf("its node %d has two parents, or is its own ancestor", i)
	case depth > MaxDepth:
		return fmt.Errorf("its nodes nest deeper than the limit of %d; flatten the hierarchy", MaxDepth)
	}
	w.seen[i] = true
	transform := parent.Mul4(n.transform())
	if n.Mesh != nil {
		mesh, err := item(w.Meshes, *n.Mesh, "mesh")
		if err != nil {
			return err
		}
		for k := range mesh.Primitives {
			if err := w.add(instance{&mesh.Primitives[k], i, transform}); err != nil {
				return err
			}
		}
	}
	for _, child := range n.Children {
		if err := w.visit(child, transform, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) add(in instance) error {
	source, ok := in.Attributes["POSITION"]
	if mode := or(in.Mode, triangleList); !ok || mode < triangleList || mode > triangleFan {
		w.note("its points and lines are left out")
		return nil
	}
	corners, err := w.accessor(or(in.Indices, source))
	if err != nil {
		return err
	}
	if n := in.triangles(corners.count); n > 0 {
		w.instances, w.triangles = append(w.instances, in), w.triangles+n
	}
	if w.triangles > MaxTriangles {
		return fmt.Errorf("it has more than the limit of %d triangles; decimate it, or split it into several models", MaxTriangles)
	}
	return nil
}

func (n *node) transform() mgl64.Mat4 {
	if n.Matrix != nil {
		return *n.Matrix
	}
	t, q, s := or(n.Translation, [3]float64{}), or(n.Rotation, [4]float64{3: 1}), or(n.Scale, [3]float64{1, 1, 1})
	rotation := mgl64.Quat{W: q[3], V: mgl64.Vec3(q[:3])}.Normalize().Mat4()
	return mgl64.Translate3D(t[0], t[1], t[2]).Mul4(rotation).Mul4(mgl64.Scale3D(s[0], s[1], s[2]))
}
