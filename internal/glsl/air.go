package glsl

// The atmosphere, in kilometres. Molecules (Rayleigh) and haze (Mie) thin out exponentially with altitude, and ozone lies in a
// layer. The coefficients are for each kilometre at the densest place. Those of molecules and ozone are about the earth's
// over the bands of red, green and blue, and the haze is that of a fair summer's day.
const (
	EarthRadius = 6371.0
	AirHeight   = 80.0

	RayleighRed    = 5.8e-3
	RayleighGreen  = 13.2e-3
	RayleighBlue   = 31.5e-3
	RayleighHeight = 8.0

	MieScattering = 0.0126
	MieExtinction = 0.014
	MieHeight     = 1.2
	// MieAsymmetry is the mean cosine of the angle by which haze turns the light.
	MieAsymmetry = 0.64

	OzoneRed       = 1.55e-3
	OzoneGreen     = 1.8e-3
	OzoneBlue      = 0.08e-3
	OzoneAltitude  = 25.0
	OzoneHalfWidth = 15.0
)

// The sunlight table has a column for each elevation of the sun, and a row for each altitude. It holds the transmittance towards
// the sun, and below that the light which has been scattered more than once.
const (
	SunlightColumns   = 64
	TransmittanceRows = 24
	ScatteredRows     = 8
)

// The air table says what the air does to the light on its way to the camera. It has AirSlices side by side, one for each
// distance. Each has a column for each azimuth from the sun's, and a row for each elevation.
const (
	AirColumns = 32
	AirRows    = 96
	AirSlices  = 16
	// AirReach is the distance of the last slice, in kilometres. It takes a ray through all the air, so that slice is the sky.
	AirReach = 1500.0
	// AirGroup is the side of a workgroup that makes the table.
	AirGroup = 8
)

// The clouds' noise texture has so many texels a side, and repeats after so many metres.
const (
	CloudTexels = 256
	CloudPeriod = 30000.0
)

// WaterTile is the side, in pixels, of the squares of the picture that the water pass draws or leaves out. It is even.
const WaterTile = 16
