// Package glsl holds the numbers that both Go and the shaders need. `go generate ./shaders` writes them out as
// shaders/constants.glsl, where ViewLOD becomes VIEW_LOD.
package glsl
