// Package texture draws the sample's object textures.
//
// The obvious answer is a texture for each material: brick, window, tile, bark. But the renderer issues a draw for
// each texture of each model, and a distant house must cost one. So each texture is a sheet of horizontal strips that
// repeat sideways: a [Facade] holds a roof, two storeys and a plinth, and a [Foliage] holds bark and leaves.
//
// Everything is drawn in a square of [Sheet] units, whatever the size of the image.
package texture
