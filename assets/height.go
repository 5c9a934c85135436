package assets

// Height returns the height in metres at a point of the tile, bilinear between its samples. x and z are in quads from
// its north-west corner, from 0 to TileQuads.
func (t *Tile) Height(x, z float64) float64 {
	column, fx := quadAt(x, TileQuads+1)
	row, fz := quadAt(z, TileQuads+1)
	h := t.Heights[(row+1)*TileSamples+column+1:]
	north := float64(h[0])*(1-fx) + float64(h[1])*fx
	south := float64(h[TileSamples])*(1-fx) + float64(h[TileSamples+1])*fx
	return north*(1-fz) + south*fz
}
