// Package manifest reads world.toml, and the CSV files that it names.
//
// People write this file by hand, so most of the work is in being wrong helpfully. The obvious answer, decoding into
// a struct, ignores a mistyped key or reports it in terms of Go types, and has forgotten the line by the time that a
// value turns out to name no model. Here every value is read through a [Table], which knows its line, and every item
// keeps a [Line] for the checks that need the terrain. docs/manifest.md lists the keys.
package manifest
