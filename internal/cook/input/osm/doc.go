// Package osm reads OpenStreetMap extracts, and gives their features by region in a world's coordinates.
//
// An extract lists nodes, then ways that name nodes, then relations that name ways. Holding the nodes in a Go map would be simplest, but
// a country has hundreds of millions. So everything goes through temporary files, and memory holds only fixed buffers and one feature:
//
//   - [Read] goes through the file once. Nodes go into a table sorted by id (table.go), and ways and relations into a heap (heap.go)
//     with such a table as its index (catalog.go).
//   - [Extract.Project] looks up the nodes of each way, joins the ways of each multipolygon into rings (rings.go), closes those that
//     the extract's border has cut (border.go), and cuts the result to the world (clip.go). The features go into another heap, under a
//     table sorted by place (map.go).
//
// What cannot be used is skipped and counted. Only a file that cannot be decoded is an error.
package osm
