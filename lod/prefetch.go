package lod

const (
	// Ground whose tile has not arrived is taken to have this share of its parent's error, as is usual for land.
	roughness = 0.45
	// A tile is wanted as soon as its roughest patch is, which is about this much rougher than the whole.
	roughest = 1.3
	// The overshoot with which a guessed tile is requested, and how many guesses one selection may make.
	guessedOvershoot, maxGuesses = 1, 200
)

// prefetchState is what one selection has guessed so far.
type prefetchState struct {
	guesses int
	below   [3]int32 // the level, x and z of the ground that it last looked under
}

// prefetchDescendants requests the tiles that the descendants of a node with a missing tile will probably want. Learning
// of each level from the one above would take a trip to the drive for every level, which after a jump is most of the
// wait.
func (t *Terrain) prefetchDescendants(n *node) {
	shift := patchSizes - 1 - t.patchSize
	x, z := n.x>>shift, n.z>>shift
	if int(n.level) <= 1-t.FineLevels || t.below == [3]int32{n.level, x, z} {
		return
	}
	t.below = [3]int32{n.level, x, z}
	for q := range int32(4) {
		s := n.tile.shape(patchSizes-2, x*2+q&1, z*2+q>>1)
		t.guess(n.level-1, x*2+q&1, z*2+q>>1, s, s.finer*fastMax(s.error, s.summit)*roughest)
	}
}

// guess asks for the tile under one of the largest patches, and for those under that, if an error would have it split.
func (t *Terrain) guess(level, x, z int32, within *shape, metres float32) {
	var box Box
	if int(level) <= -t.FineLevels || t.guesses >= maxGuesses || !t.place(&box, level+patchSizes-1, x, z, within) || metres*t.scale <= box.Distance() || !t.view.SeesBox(&box) {
		return
	}
	t.guesses++
	if t.Tiles.Tile(int(level-1), int(x), int(z), guessedOvershoot) == NoTile {
		return
	}
	for q := range int32(4) {
		t.guess(level-1, x*2+q&1, z*2+q>>1, within, metres*roughness)
	}
}
