// Package render puts the features' draws into passes, in order, and owns what they share: the targets, the light, the sky and
// post-processing. It decides nothing about what is drawn or loaded.
//
//	frame.go      the passes of a frame, in order: start here
//	views.go      the pipelines of the lit view and of the debug views
//	clay.go       a pass of its own for bare terrain
//	ids.go        a pass of its own that says which object each pixel shows, for the zone bake
//	overlay.go    translucent shapes over the world, for debug views
//	targets.go    the images that are drawn to
//	uniforms.go   what every shader knows about the camera
//	daylight.go   the sun and the shadow map
//	cascades.go   which parts of the shadow map a frame draws
//	blend.go      blended surfaces, sorted in each pixel
//	post.go       ambient occlusion, water, tone mapping and upscaling
//	temporal.go   temporal anti-aliasing, and motion vectors
//	air.go        the lookup tables of the sky and the haze
//	sky/          the sun's place and light, without a GPU
package render
