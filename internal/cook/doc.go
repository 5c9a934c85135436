// Package cook turns a [source.World] into a world file.
//
// The obvious cooker loads the heightmap, paints the texture, halves both until they are small and cuts them up. It needs the whole world
// in memory, which is the one thing that a streamed world never fits. Passes over small squares cure that, and still do all the work again
// when one object has moved, start over after a kill, and cannot use a second machine.
//
// So a cook is a graph of pure steps, each over one region or one asset and stored under a hash of all that it reads (package step):
//
//	Ground ─▶ heights ─┬▶ tiles ─▶ upper tiles                  field.go, tiles.go
//	Painter ───────────┴▶ paint ─▶ reduce …                     paint.go, pyramid.go
//	                        └────────┴▶ pages                   pages.go
//	Placer ─▶ place ───────────────────────▶ cells ─▶ proxies … objects.go, cells.go
//	            ▼ how each model is used       ▲
//	Models ─▶ hierarchy ─▶ mesh, stand-in ─────┴▶ impostor      geometry.go, standins.go
//	Textures ─▶ texture ───────────┘                            textures.go, dedupe.go
//
// The graph is not a data structure. A step is a function that makes its key, and calls run (graph.go) with the code that computes its
// result. It gets what it needs from other steps by calling their functions. A new kind of content, such as geometry that is unique to a
// region, is therefore one more such function, one loop over its regions, and a [source.Dependent] that says what a region is made from.
//
// Steps compress their blocks themselves. What is left for the end is to copy those into one fixed order, so the same source gives the same
// bytes whichever core, process or earlier cook made each of them. A shard (shard.go, plan.go) runs a range of each loop, and a merge is an
// ordinary cook that finds nearly every step done.
//
// A [Recipe] cooks files or a sample. [Sample] and [Cached] do so into the user's cache on first use, and [Live] again and again for a program
// that has the world open. A [Bar] shows the progress.
package cook
