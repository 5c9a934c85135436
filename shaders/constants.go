package shaders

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

// What fills a rectangle of the HUD.
const (
	HUDSolid = iota
	HUDGlyph
	HUDRing
	HUDPage
)
