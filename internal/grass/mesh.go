package grass

import (
	"github.com/farfield/farfield/block"
	"github.com/farfield/farfield/internal/glsl"
)

// The index buffer has a whole tile of solids, and then one of tufts for each number of segments. A command draws the start of one of
// them. Instancing would need no such repeats, but meshes this small leave most of each vertex wave empty.
const (
	tilePlants = glsl.GrassTile * glsl.GrassTile
	// A solid has four triangles for each side, and a blade of n segments 2n-1.
	indexBytes = 2 * 3 * tilePlants * (4*glsl.SolidSides + glsl.GrassBlades*glsl.BladeSegments*glsl.BladeSegments)
)

func indices() []byte {
	list := make([]uint16, 0, indexBytes/2)
	for solid := range uint16(tilePlants) {
		const sides = glsl.SolidSides
		top := solid * glsl.SolidVertices
		for side := range uint16(sides) {
			a, b := top+1+side, top+1+(side+1)%sides
			list = append(list, top, b, a, a, b, a+sides, b, b+sides, a+sides, a+sides, b+sides, top+glsl.SolidVertices-1)
		}
	}
	for segments := uint16(1); segments <= glsl.BladeSegments; segments++ {
		for blade := range uint16(tilePlants * glsl.GrassBlades) {
			for triangle := range 2*segments - 1 {
				first := blade*glsl.BladeVertices + triangle
				list = append(list, first, first+1, first+2)
			}
		}
	}
	return block.Bytes(list)
}
