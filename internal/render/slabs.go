package render

import "github.com/farfield/farfield/gpu"

// MinSlabs returns the fewest slabs with which the world can be drawn.
func (r *Renderer) MinSlabs() int {
	if len(r.o.World.Models) == 0 {
		return 1
	}
	return 3 + reserveSlabs
}

// SetSlabs shares out at least MinSlabs between tiles, meshes and textures. Fixed shares waste some memory, but no pool
// can starve another, and what is shown does not depend on which asked first. A pool that is over its share gives
// memory back over the next frames.
func (r *Renderer) SetSlabs(slabs int) {
	if len(r.o.World.Models) == 0 {
		r.terrain.tiles.setLimit(slabs)
		return
	}
	var meshBytes int64
	for i := range r.o.World.Models {
		meshBytes += int64(r.o.World.Models[i].Block.Size)
	}
	tiles := max(slabs/5, 1)
	meshes := min(max(slabs/4, 1), int(float64(meshBytes)/(fullShare*gpu.SlabBytes))+1)
	r.terrain.tiles.setLimit(tiles)
	r.objects.meshes.setLimit(meshes)
	r.objects.textures.slabs = slabs - tiles - meshes
}

// Fits reports whether every pool is within its share.
func (r *Renderer) Fits() bool {
	tiles, meshes, textures := &r.terrain.tiles, &r.objects.meshes, &r.objects.textures
	return tiles.pool.Slabs() <= tiles.slabs && meshes.pool.Slabs() <= meshes.slabs && textures.heldSlabs() <= textures.slabs
}
