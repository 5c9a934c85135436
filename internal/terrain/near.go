package terrain

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/farfield/farfield/internal/feature"
)

// Another returns a drawer for a second pass over the terrain in the same frame.
func (d *Drawer) Another() *Drawer {
	other := *d
	other.instances, other.starts = feature.FrameBuffer[patchInstance]{Name: d.instances.Name, Usage: d.instances.Usage}, nil
	return &other
}

// KeepNear makes d those patches of all that come within some metres of a point, on the map. spacing is that of the world's samples.
func (d *Draws) KeepNear(all *Draws, spacing [2]float64, point mgl64.Vec3, metres float64) {
	patches := d.Patches[:0]
	for i := range all.Patches {
		p := &all.Patches[i]
		side := math.Ldexp(float64(all.Quads), int(p.Level))
		dx := math.Abs((float64(p.X)+0.5)*side*spacing[0]-point[0]) - side*spacing[0]/2
		dz := math.Abs((float64(p.Z)+0.5)*side*spacing[1]-point[2]) - side*spacing[1]/2
		if dx < metres && dz < metres {
			patches = append(patches, *p)
		}
	}
	*d = *all
	d.Patches, d.skirts = patches, 0
}
