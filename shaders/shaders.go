// Package shaders holds the engine's GLSL, one short file for each pass, and the SPIR-V compiled from it.
//
// The SPIR-V is committed, so that building needs no shader compiler. That copy can go stale, and comparing it with a
// fresh compilation would fail whenever compilers differ. So the generator records a hash of the sources beside it,
// and a test compares that. After editing a shader or a constant, run:
//
//	go generate ./shaders
//
// A number that both Go and GLSL need is written once, in internal/glsl, and reaches GLSL as constants.glsl.
package shaders

import "embed"

//go:generate go run ./internal/generate

//go:embed spirv/*.spv
var compiled embed.FS

// SPIRV returns the code compiled from a source file, such as "terrain.vert". It panics if there is none.
func SPIRV(name string) []byte {
	code, err := compiled.ReadFile("spirv/" + name + ".spv")
	if err != nil {
		panic("shaders: " + name + " has not been compiled; run go generate ./shaders")
	}
	return code
}
