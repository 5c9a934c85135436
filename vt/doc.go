// Package vt is the terrain's virtual texture: one image of any size, of which only the pages in view are on the GPU.
//
// The obvious way to texture a world is one image for each terrain tile. But a tile is chosen for its shape, not its
// colour: a flat meadow at the camera's feet is a few large tiles that need many texels, and a jagged ridge on the
// horizon is many small ones that need few. And whatever is behind a hill is loaded all the same.
//
// So the picture itself says what it needs. Each pixel of the main pass notes the page that it wanted. A compute pass
// boils the notes down to distinct pages with counts, which come back a few frames later (feedback.go). Missing pages
// are asked for, ancestors first (demand.go), and go into any slot of a fixed cache (cache.go, loader.go). A page table
// tells the shader where (table.go, shaders/virtual.glsl). Until a page arrives its nearest ancestor is shown, and the
// coarsest levels never leave, so there is always something to show.
//
// Each refinement cures a fault:
//
//   - A millimetre a texel over 65 km would be petabytes. Only levels from about a metre up are in the file. Finer pages
//     are composed on the GPU when they are asked for, from the baked page above them (source.go, compose.go).
//   - A table with an entry for every page would grow with the world. Each level has a window of entries round the
//     camera instead, which wraps, so moving it rewrites nothing.
//   - Asking every pixel is costly, so one in sixteen is asked, a different one each frame. A thin sliver of a page is
//     then named only now and then, and plain LRU would evict it while in view. A page is safe for a whole cycle
//     (replace.go).
//   - Feedback is late, and knows nothing of what lies behind the camera or ahead of it. A survey guesses those pages
//     from geometry, and they get the slots that are left over (survey.go).
//   - A view that wants more than the cache holds loses its finest pages, in blurred squares. A bias on every
//     pixel's level spreads that loss evenly (bias.go).
//   - A slot is overwritten while earlier frames may still be sampling the cache. So pages and table entries are copied
//     on the graphics queue, in order with the frames, and not on the transfer queue like everything else.
package vt
