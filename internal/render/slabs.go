package render

import "github.com/farfield/farfield/gpu"

// MinSlabs returns the fewest slabs with which the world can be drawn: one for each pool, and the reserve.
func (r *Renderer) MinSlabs() int {
	if r.scene == nil {
		return 1
	}
	return 5 + reserveSlabs
}

// SetSlabs shares out at least MinSlabs between the pools. Fixed shares waste some memory, but no pool can starve
// another, and what is shown does not depend on which asked first. A pool that is over its share gives memory back over
// the next frames.
func (r *Renderer) SetSlabs(slabs int) {
	if r.scene == nil {
		r.terrain.tiles.setLimit(slabs)
		return
	}
	var meshBytes int64
	for i := range r.o.World.Models {
		meshBytes += int64(r.o.World.Models[i].Block.Size)
	}
	r.terrain.tiles.setLimit(max(slabs/10, 1))
	r.cells.setLimit(max(slabs/20, 1))
	r.proxies.setLimit(max(slabs*3/10, 1))
	r.meshes.setLimit(min(max(slabs/4, 1), int(float64(meshBytes)/(fullShare*gpu.SlabBytes))+1))
	r.textures.slabs = slabs - r.terrain.tiles.slabs - r.cells.slabs - r.proxies.slabs - r.meshes.slabs
}

// Fits reports whether every pool is within its share.
func (r *Renderer) Fits() bool {
	fits := func(s *shelf) bool { return s.pool.Slabs() <= s.slabs }
	return fits(&r.terrain.tiles.shelf) && (r.scene == nil ||
		fits(&r.cells.shelf) && fits(&r.proxies.shelf) && fits(&r.meshes.shelf) && r.textures.heldSlabs() <= r.textures.slabs)
}
