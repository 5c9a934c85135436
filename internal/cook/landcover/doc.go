// Package landcover makes land and water from map data.
//
// [Shape] fits the heights to the coastline and levels the lakes, once, before roads are graded. [Cover] and [Water] paint the ground,
// and [Woods] plants it. Those three read the map region by region, and keep nothing.
//
//	lattice.go    turns outlines into masks and distances
//	coast.go      tells the sea from the land
//	heights.go    the heights of shores and lakes
//	lowland.go    tells a polder from the sea where there is no coastline
//	class.go      what the map's tags mean
//	cover.go      fields, parks, rock and towns
//	water.go      the paint of the sea, lakes and rivers
//	woods.go      trees
//	obstacles.go  what a manifest's scatter rules avoid
package landcover
