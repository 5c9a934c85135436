// Package remesh regroups triangles into models of the size that a renderer likes.
//
// A model is the unit of culling, of level choice and of drawing, and artists do not make them with that in mind. A city
// wall is one model, always in view and always near, so all of it is drawn at its finest. A market is two hundred, each
// used once, so each is a draw of a few triangles.
//
// [Split] cuts the first kind into pieces. Cutting each level on its own would open cracks wherever neighbours are drawn
// at different levels, so the finest is cut and the others are made anew, with the vertices on the cuts locked.
// [Merge] joins the second kind, and [Pack] puts their textures into an atlas, without which they would still be a draw each.
package remesh
