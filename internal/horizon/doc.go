// Package horizon gives the shadows of mountains for any sun, and draws the land and sea beyond the world's edge.
//
// Both need the ground in every direction, whichever way the camera looks. So this feature streams height tiles of its own into
// a clipmap: windows of a fixed size round the camera, each with twice the spacing of the one before.
//
// A second clipmap, the horizon map, holds for each texel the height up to which the air above it lies in shadow. One lookup then
// shades the ground, a tree top or an aircraft. A texel marches only a few steps towards the sun, and takes the rest of the way from
// the next coarser level. Its value depends on its place and the sun but not on the camera, so nothing swims as the windows move.
//
//	layout.go     the sizes of both clipmaps
//	integrate.go  streaming the heights
//	shadows.go    keeping the horizon map up to date
//	shore.go      which parts of the world's edge are sea
//	select.go     choosing the patches of the backdrop, which is what lies beyond the edge
//	record.go     drawing them
package horizon
