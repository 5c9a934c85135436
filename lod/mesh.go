package lod

// NoLevel is the previous level of an object that has not been drawn yet.
const NoLevel = 255

// MeshLevel returns the coarsest level whose error covers at most a pixel. errors are metres, finest level first.
//
// A level coarser than previous is taken only once its error is below 1-slack pixels, so that an object at a threshold
// does not flicker.
func MeshLevel(errors []float32, pixelsPerMetre float32, previous uint8, slack float32) uint8 {
	for level := len(errors) - 1; level > 0; level-- {
		limit := float32(1)
		if level > int(previous) {
			limit -= slack
		}
		if errors[level]*pixelsPerMetre <= limit {
			return uint8(level)
		}
	}
	return 0
}
