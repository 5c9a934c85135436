// Package buildings makes a town of the footprints in map data.
//
// A footprint seldom says more than where the walls are. So each building is designed from its kind, its size and its neighbours, and
// its tags overrule that where it has any (site.go, design.go, tags.go). It is then built on the ground as that will be cooked: walls
// with tiling textures of windows and doors (walls.go, package facade), and a roof (roof.go, package polygon).
//
// No two buildings are alike, and a model for each would cost a record, a read and some draws each. So a few dozen neighbours share one
// (town.go), which has a fine and a coarse level (mesh.go). The cooker asks for one model at a time, and the map is read again for it.
// Memory thus holds a few hundred bytes for each model, and no footprints. Package far merges the buildings into the proxies.
package buildings
