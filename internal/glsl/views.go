package glsl

// Values of the specialization constant that says what the passes show.
const (
	ViewLit = iota
	ViewAlbedo
	ViewClay
	ViewLOD
	ViewCells
	ViewMips
	ViewPages
	ViewSharp
	ViewWire
	ViewNav
	ViewZones
	ViewIDs // for the zone bake: which object each pixel shows, and which level of the ground it wants
)

// What the main pass notes about a pixel: see pixel.glsl.
const (
	VerdictSky = iota
	VerdictSharp
	VerdictBlurred
	VerdictMissing

	// NoteObject is added to the ideal mip in the note of an object's pixel.
	NoteObject = 128
	// NoteProxy is added to the level in the note of a proxy's pixel.
	NoteProxy = 192
)

// What ViewIDs writes.
const (
	// IDObjectBits of an object's id are its number in its cell. The others are 1 + the cell's number in the frame.
	IDObjectBits = 15
	// IDSmallest is the radius in pixels below which an object may fall between them, and is not drawn.
	IDSmallest = 3
	// IDLevelSteps scales the baked level that the ground wants, in its note.
	IDLevelSteps = 8
	// IDLevelZero is the note for level 0.
	IDLevelZero = 64
)

// What fills a rectangle of the HUD.
const (
	HUDSolid = iota
	HUDGlyph
	HUDRing
	HUDPage
)
