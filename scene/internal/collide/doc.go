// Package collide gives models a solid shape, and moves a walker among them.
//
// The obvious shape is the model's bounding box, and it makes a wood impassable: a tree is ten metres wide at the crown
// and half a metre where one walks. The triangles themselves are exact, but there are thousands to a model, they have
// no inside, and most are leaves.
//
// A [Shape] is between the two: the model cut into level slices, each wrapped in an octagon. A trunk is narrow, a house
// is a block with a stepped roof, and the distance to a slice is four subtractions. The price is that every slice is
// convex, so an arch is a wall; a gateway is built of several objects.
package collide
