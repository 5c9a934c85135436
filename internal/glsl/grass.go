package glsl

// Grass, flowers and stones.
const (
	// GrassLevels is how many grids there are round the camera. Each has cells twice as large as the one before.
	GrassLevels = 4
	// GrassCell is the side of the finest grid's cells, in metres. At most one tuft, flower or stone stands in each.
	GrassCell = 0.11
	// GrassTile is the side of the square of cells that one workgroup fills and one command draws.
	GrassTile = 16
	// GrassBlades are in a tuft.
	GrassBlades = 6
	// BladeSegments is the most that a blade has along its length.
	BladeSegments = 3
	// BladeVertices is how many vertex numbers a blade takes: two for each row.
	BladeVertices = 2 * (BladeSegments + 1)
	// SolidSides is how many sides a flower or a stone has.
	SolidSides = 6
	// SolidVertices is how many vertices it has: a top, two rings and a bottom.
	SolidVertices = 2*SolidSides + 2
)
