// Package earthworks shapes the ground for roads and pads.
//
// [New] turns the roads as they were drawn into a [Plan], in the order in which a civil engineer would:
//
//   - The horizontal alignment (curve.go): each corner becomes a circular arc, and the line is cut into stations a few metres apart.
//   - The vertical alignment (profile.go): every station gets a height that is near the ground's, within the limit on the gradient,
//     and level with any road or pad that it meets.
//   - The cross-section (shape.go): a level bed, and a bank from each edge to the natural ground. That is a cut where the ground is
//     above the bed, and an embankment where it is below.
//
// The shaped ground is a function of a point and of the natural height there, so it can be sampled at any resolution.
//
// Everything is local. A point's height depends on the stretches within 80 m of it, which a spatial index finds, and a station's
// height on the stations within about 3 km along the roads, and in practice on far fewer. So work grows with the length of the roads, and an edit leaves
// the rest of the plan the same, bit for bit.
package earthworks
