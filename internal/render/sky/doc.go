// Package sky works out the light of a time of day, without a GPU: where the sun is, what the atmosphere does to its light, and the
// exposure. It also makes the lookup tables that never change. shaders/render/air.comp makes the one that follows the sun.
//
// The method is that of Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique" (2020).
package sky
