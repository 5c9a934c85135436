// Package paint colours imported ground: by height and slope, from imagery, and through material masks.
//
// The obvious way to build a ground texture is to hold it and draw into it, layer over layer. It has billions of texels.
// Here each layer is a function from a rectangle of texels to their colours, which reads only the piece of its own
// input that lies under that rectangle. The cooker can then paint any page on any core, and gets the same bytes.
package paint
