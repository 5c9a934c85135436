// Package model shapes the sample's trees, rocks, buildings and street furniture.
//
// A model stands at the origin, reaches a little below it so that it meets sloping ground, and faces -z.
//
// The obvious tree is a cloud of alpha-tested cards at every distance. A forest of those shades each pixel many times
// over, and thins out as the mips lose their coverage. Here the cards give way, level by level, to a solid crown.
// All levels take their normals and their occlusion from one function of position, so the light does not jump.
package model

import "github.com/farfield/farfield/internal/cook/sample/mesh"

type (
	vec    = mesh.Vec
	vertex = mesh.Vertex
)

var up = vec{0, 1, 0}

func ratio(a, b int) float64 { return float64(a) / float64(b) }
