// Package proxy turns a block of the world's Proxies table into one mesh.
//
// Beyond the loaded cells there are a million trees, and a frame can afford a few hundred draws. Baking one mesh for each
// group of cells would have two faults. The meshes would be many times larger than the cells that they replace, so a slow
// drive would deliver the horizon last. And a baked mesh does not know its objects, so trees that the player removed would
// reappear in the distance.
//
// So the file holds only a list of stand-ins, and a [Builder] makes the mesh when the block arrives: one record for each
// plant, which the vertex shader expands into a card, and a few flat triangles for each building (mesh.go). A stand-in for
// several plants becomes a grove, which covers as much as they did (grove.go).
//
// The player's changes are applied while the mesh is built. A stand-in for one object is found by its id. A stand-in for
// the plants of a bin stores only their number. The position of a removed plant gives its bin ([Bin]), whose grove then
// thins out, and disappears with the last plant.
//
// Building also measures how wrong the proxy is (measure.go), so that a large object can give way to its mesh from further off.
//
// The rules for what each level shows (rules.go) are shared with the cook, so that both agree on every object.
package proxy
