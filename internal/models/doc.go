// Package models streams the objects of loaded cells and the clusters of their models, and draws them.
//
// The main loop never looks at single objects of the world, so its time does not follow their number. It keeps a copy of each
// loaded cell's objects on the GPU. Compute passes cull them, choose a cut through each one's hierarchy of clusters, and write
// the draws. They report how large each model was on screen, and which pages of clusters they used or lacked. Selection turns
// that feedback into requests for pages, and into the textures' needs.
//
//	catalog.go     what is known of each model in use, from the world or from a program
//	slots.go       which models are in the GPU's tables
//	pagelists.go   where the pages of a large model are
//	materials.go   the table of materials, and the kinds for which pipelines are made
//	images.go      binding the images that textures are in
//	select.go      which cells and models a frame uses and lacks
//	pageselect.go  which pages get the room in the cache, and which may be drawn from
//	integrate.go   uploading a cell's objects
//	pages.go       the cache of pages
//	keep.go        moving pages to the victim cache and back, and to a cache of another size
//	sizes.go       the size of that cache and of a frame's lists
//	tables.go      the buffers that follow the catalog
//	record.go      what the CPU lists for a frame, and the indirect draws
//	runs.go        the draws that the resident pages could need, which stay on the GPU
//	groups.go      sorting those by what they bind
//	prepass.go     drawing so that each pixel is lit once
//	shadows.go     drawing into the shadow map
//	cull.go        the compute passes
//	feedback.go    what they report
//	moving.go      objects that move in every frame
package models
