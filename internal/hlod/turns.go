package hlod

import (
	"math"

	"github.com/farfield/farfield/lod"
)

const (
	// TurnFrames is the longest that a node goes without being planned.
	TurnFrames = 8
	// drift is how far the camera may go meanwhile, as a share of the distance at which the node gives way.
	drift = 0.1
)

// A date is a frame, or a length of the camera's way, whichever is reached first. The zero date has always passed.
type date struct {
	frame  int64
	metres float64
}

func (d date) orSooner(other date) date {
	if other.frame < d.frame {
		d.frame = other.frame
	}
	if other.metres < d.metres {
		d.metres = other.metres
	}
	return d
}

type calendar struct {
	now      date
	position [3]float64
}

func (c *calendar) turnPage(position [3]float64) {
	x, y, z := position[0]-c.position[0], position[1]-c.position[1], position[2]-c.position[2]
	c.now, c.position = date{c.now.frame + 1, c.now.metres + math.Sqrt(x*x+y*y+z*z)}, position
}

func (c *calendar) reached(d date) bool { return c.now.frame >= d.frame || c.now.metres >= d.metres }

// turn returns when a box is next due: within some frames, a power of two, or some metres. The turns go round the compass by
// eighths, so that each frame has as many nodes as the next, and those of one frame share their ancestors.
func (c *calendar) turn(box *lod.Box, frames int64, metres float32) date {
	x, z := box.Min[0]+box.Max[0], box.Min[2]+box.Max[2]
	var eighth int64
	for bit, set := range [...]bool{x < 0, z < 0, x*x < z*z} {
		if set {
			eighth |= 1 << bit
		}
	}
	next := c.now.frame + 1
	return date{next + (eighth-next)&(frames-1), c.now.metres + float64(metres)}
}
