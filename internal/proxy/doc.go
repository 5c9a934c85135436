// Package proxy turns a block of the world's Proxies table into one mesh.
//
// Beyond the loaded cells there are a million trees, and a frame can afford a few hundred draws. The obvious answer is
// to bake one mesh for each group of cells. It fails twice. The meshes are many times larger than the cells that they
// replace, so a slow drive delivers the horizon last. And a baked mesh has forgotten its objects, so a wood that the
// player felled grows back as they walk away.
//
// So the file holds only a list of stand-ins, and a [Builder] makes the mesh when the block arrives: one record for
// each plant, of which the vertex shader makes a card, and a few flat triangles for each building (mesh.go). A card for
// several plants is widened to hide as much as they did (grove.go).
//
// The player's changes are applied on the way. A stand-in for one object
// is found by its id. One for all the plants of a bin knows only how many they are, which is enough: the position of a
// removed plant names its bin ([Bin]), the card shrinks, and it goes with the last of them.
//
// The rules of what a level shows (rules.go) are shared with the cooker, so that both sides agree on every object.
package proxy
