package glsl

// Values of the specialization constant that says what the debug shaders show.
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
	ViewClusters
	ViewIDs // for the zone bake: which object each pixel shows, and which level of the ground it wants
)

// What the main pass writes to the feedback image: see shaders/common/feedback.glsl.
const (
	PixelSky = iota
	PixelSharp
	PixelBlurred
	PixelMissing
	PixelGrass // a blade, flower or stone; it is not streamed, and so is neither sharp nor blurred

	// FeedbackTexturePage is added to the highest byte of a request for a texture page.
	FeedbackTexturePage = 64
	// FeedbackObject is added to the ideal mip in the feedback texel of an object's pixel.
	FeedbackObject = 128
	// FeedbackNoTexture takes that mip's place if the object's material has no texture.
	FeedbackNoTexture = 15
	// FeedbackProxy is added to the level in the feedback texel of a proxy's pixel.
	FeedbackProxy = 192
)

// What ViewIDs writes.
const (
	// IDObjectBits of an object's id are its number in its cell. The others are 1 + the cell's number in the frame.
	IDObjectBits = 15
	// IDSmallest is the radius in pixels below which an object may fall between them, and is not drawn.
	IDSmallest = 3
	// IDLevelSteps scales the baked level that the ground wants, in its feedback texel.
	IDLevelSteps = 8
	// IDLevelZero is what that texel holds for level 0.
	IDLevelZero = 64
)

// What fills a rectangle of the HUD.
const (
	HUDSolid = iota
	HUDGlyph
	HUDRing
	HUDPage
)
