package vt

import (
	"math"

	"github.com/farfield/farfield/assets"
)

// What stands on the ground, such as grass, reads what grows there from the composed pages. Feedback would bring only those whose
// ground is in view, at levels that change as the camera comes nearer, and blades would come and go with them. So all pages of one
// level round the camera are kept, and only that level is read.
const (
	// coverTexel is the largest texel of that level, in metres. It tells a path from its verge.
	coverTexel = 0.36
	// maxCoverPages bounds the reach, in pages, and so the slots that are taken: 78 at most, and usually 20 to 40.
	maxCoverPages = 4.25
	coverPriority = 0.1
)

// coverLevel returns that level. It is a composed one, since only those show the decals' edges and say what grows.
func (y *pyramid) coverLevel() int {
	texel := max(y.side[0], y.side[1]) / assets.PageTexels
	return min(y.bottom+max(math.Ilogb(coverTexel/texel), 0), -1)
}

// coverReach returns how far round a view's camera the pages of that level are kept, in metres.
func (y *pyramid) coverReach(v *View, finest int) float64 {
	if y.coverLevel() < finest {
		return 0
	}
	_, size := y.bounds(pageAt(y.coverLevel(), 0, 0))
	return min(v.CoverReach, maxCoverPages*min(size[0], size[1]))
}

// CoverReach returns View.CoverReach as far as it is granted. It is less in a world with very small texels, and 0 without composed pages.
func (t *Texture) CoverReach() float64 { return t.coverReach(&t.view, t.finest()) }

// wantCover requests those pages. They count as visible, but sharpen nothing and so are not urgent.
func (s *selector) wantCover() {
	reach, level, at := s.coverReach(&s.view, s.finest), s.coverLevel(), s.view.Camera.Position
	if reach == 0 {
		return
	}
	_, size := s.bounds(pageAt(level, 0, 0))
	for z := int((at[2] - reach) / size[1]); z <= int((at[2]+reach)/size[1]); z++ {
		for x := int((at[0] - reach) / size[0]); x <= int((at[0]+reach)/size[0]); x++ {
			dx := max(math.Abs((float64(x)+0.5)*size[0]-at[0])-size[0]/2, 0)
			dz := max(math.Abs((float64(z)+0.5)*size[1]-at[2])-size[1]/2, 0)
			if dx*dx+dz*dz > reach*reach || !s.exists(level, x, z) {
				continue
			}
			if p, set := pageAt(level, x, z), s.view.VisibleSet; set == nil || set.MayBeVisible(p.ancestor(0).address()) {
				s.want(request{page: p, priority: coverPriority, visible: true})
			}
		}
	}
}
