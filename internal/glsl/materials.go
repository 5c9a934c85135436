package glsl

// The bits of a material's kind, for which its shaders are specialized. The lowest four say which maps it has. Kinds are drawn
// in rising order, so what is solid comes before what has holes.
const (
	KindMaps = 1<<4 - 1
	// KindSamplers says that some map is clamped, mirrored, transformed or not filtered.
	KindSamplers = 1 << 4
	// KindFull is set unless the material is plain: matte, and either one colour or one texture.
	KindFull        = 1 << 5
	KindDoubleSided = 1 << 6
	// KindPaged says that the texture of some map has paged levels.
	KindPaged = 1 << 7
	// KindPlant comes from the model and not the material. Haze and the land's shadows are then worked out once for each instance.
	KindPlant = 1 << 8
	KindMask  = 1 << 9
	KindBlend = 1 << 10
	Kinds     = 1 << 11
)

// The pages of large textures.
const (
	// TableRequests is how many of the numbers by which pixels ask for things stand for a texture's page table: one for each
	// paged level of each texture. The rest stand for the entries of those tables.
	TableRequests = 1 << 18
	// MaxPageRequests is the most distinct requests that one frame can report.
	MaxPageRequests = 1<<15 - 1
	// PagesHaveAlpha marks the size of a texture whose pages are BC3.
	PagesHaveAlpha = 1 << 31
)

// The flags of a material on the GPU.
const (
	MaterialFoliage = 1 << iota
	MaterialUnlit
	MaterialVertexColours
	MaterialNocturnal
)

// TextureImages is how many array images of textures a shader can choose from, on a device that lets it.
const TextureImages = 4096

// BlendLayers is how many of the nearest blended surfaces are sorted in each pixel. All behind them make one more layer.
const BlendLayers = 3

// Which fragments of blended surfaces a pass takes, by the depths of the layer that is bound.
const (
	LayerAny = iota
	LayerBehind
	LayerAt
)
