package source

import (
	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/step"
)

// Fetched are triangles that the cooker asks for one at a time, some times over, so that it needs no copy of them all.
type Fetched struct {
	Count int
	Key   step.Key // of all the triangles; zero if that is unknown
	// Open is called only if the triangles are needed.
	Open func() (Corners, error)
}

// Corners gives those of a triangle.
type Corners func(triangle int) [3]assets.Vertex
