// Package source says what the cooker needs to know about a world, whether it was imported or generated.
//
// Every method may be called from several goroutines at once, in any order and more than once,
// and must give the same answer each time: that is what makes cooking parallel, out of core and deterministic.
package source

import (
	"image"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/step"
)

// A World is everything that goes into one world file.
type World struct {
	// Identity, unless it is zero, is a key of all that the world is made from, as a generator's options are. It stands in for the
	// keys of the parts that have none.
	Identity step.Key
	// Unchanged, unless it is nil, returns an error if a file was written to while answers were read from it. Those must not be kept.
	Unchanged func() error

	Samples [2]int     // height samples along x and z
	Spacing [2]float64 // metres between them
	// Heights are rounded to HeightBase plus a whole number of HeightStep, in metres.
	HeightBase, HeightStep float64
	Voids                  int64
	Ground                 Ground
	// Water is a level in metres, or nil. The cooker raises the ground below it to it, and paints that as water.
	// Ground and Painter go on describing the bed.
	Water *float64
	// Curved has the world drawn with the earth's curve.
	Curved bool
	Sun    *assets.Sun // nil for the default

	Location *assets.Location // these two are as in assets.Info
	Map      assets.MapData

	Texels  [2]int // the finest level of the ground's colour, which covers the world's span exactly
	Painter Painter
	Decals  []Decal // in painting order; the cooker paints them over the Painter's colours
	// DecalSource, if set, takes the place of Decals.
	DecalSource DecalSource

	// GroundMaterials have pictures that go into the composed pages, where Splatter says. Their textures' numbers index Textures.
	GroundMaterials []assets.GroundMaterial
	Splatter        Splatter // nil without any

	CellSize  float64 // metres
	Placer    Placer  // nil for bare terrain
	Models    []Model
	Textures  []Texture
	Buildings int64 // how many the generated models hold

	Lossless bool // pages and mips keep their BC blocks exactly, and take about three times the room

	Places map[string][2]float64
	Road   [][3]float64 // these are as in assets.Info
	Routes [][][2]float64
	Areas  []assets.Area
	ID     string
	Named  []assets.NamedObject
}

// A Decal is an assets.Decal in the world's own x and z.
type Decal struct {
	From, To         [2]float64
	HalfWidth, Along float64 // metres; Along may have any value
	Colour           [3]uint8
	Surface          assets.Surface
	Square           bool
}

// A DecalSource gives decals by region, where there are more than memory should hold.
type DecalSource interface {
	// Decals returns at least those that touch the box between two corners, in painting order.
	Decals(low, high [2]float64) ([]Decal, error)
}

// Ground gives heights.
type Ground interface {
	// Heights fills dst, row by row, with the samples in r, in metres. r lies within the map.
	Heights(dst []float32, r image.Rectangle) error
}

// A Surface is the ground under a rectangle of texels, at their centres, row by row.
type Surface struct {
	Height []float32    // metres
	Normal [][3]float32 // unit length, y up
	// Material is all grass when a Painter gets it, which changes it to agree with the colours that it paints.
	Material []assets.Material
}

// A Painter colours the ground.
type Painter interface {
	// Paint fills dst, row by row, with the sRGB colour of the texels in r. r lies within the texture.
	Paint(dst [][3]uint8, r image.Rectangle, ground Surface) error
}

// A Splatter says where the world's own ground materials lie.
type Splatter interface {
	// Weights returns each one's, row by row and out of 255, or nil if it has none there. r counts squares of 2×2 texels. It may reach
	// beyond the world, where the edge is repeated.
	Weights(r image.Rectangle) ([][]uint8, error)
}

// A Placer puts objects into cells.
type Placer interface {
	// Place appends the objects that stand in cell (x, z), in any order. An object of several pieces names the first.
	Place(dst []assets.Object, x, z int) ([]assets.Object, error)
}

// A Model is a mesh with its levels, finest first, each of which replaces the one before as a whole.
type Model struct {
	Name   string
	Kind   assets.Kind
	Levels []Level
	// Continuous says that there is one level, from which the cooker builds a hierarchy of clusters. That suits all but foliage.
	Continuous bool
	// Generated takes the place of Levels.
	Generated *Generated

	Importance float32 // as assets.Model.Importance; 0 means 1
}

// A Level is one level of detail.
type Level struct {
	Error float32 // as assets.MeshLevel.Error
	Parts []Part
}

// A Part is triangles of a level that share a material. If one material needs several, they follow one another.
type Part struct {
	Material assets.ObjectMaterial // whose maps index World.Textures; the cooker makes the world's table of them
	Vertices []assets.Vertex
	Indices  []uint16 // into Vertices
	// Sheet takes the place of those two. The model then has one level, and all its parts are sheets.
	Sheet *Sheet
	// Fetched may do so too. The model is then Continuous, and all its parts are fetched.
	Fetched *Fetched
}

// Pattern returns the coordinates by which a simplifier can tell how far a surface's pattern slides: those in its textures,
// or without any its colours, so that vertices which only hold a colour are not thrown away.
func Pattern(m *assets.ObjectMaterial, v *assets.Vertex) [2]float32 {
	if !m.VertexColours || m.Maps != [assets.MapCount]assets.Map{} {
		return v.UV
	}
	r, g, b, a := float32(v.Colour[0]), float32(v.Colour[1]), float32(v.Colour[2]), float32(v.Colour[3])
	return [2]float32{(r + g/2 + a/3) / 255, (b + g/2 - a/3) / 255}
}

// A Texture is drawn only when the cooker asks, so that few are in memory at once.
type Texture struct {
	Name   string
	Key    step.Key // of all that Draw reads; zero if that is unknown
	Side   int      // a power of two from assets.TailSide to assets.MaxTextureSide
	Format assets.TextureFormat
	// Paged, which comes from assets.FitPagedSize, is the size of a larger texture. Its Side is then assets.MaxTextureSide.
	Paged assets.PagedSize
	// Draw fills dst.Rect, not premultiplied. That is all Side² texels, or of a paged texture any rectangle of its finest level, up to
	// about 1100 texels a side, in a picture whose Stride may be wider. BC5 takes red and green, as x and y of normals.
	//
	// In BC1, alpha below 128 is a hole if the texture colours any material that is not opaque, and is ignored otherwise.
	// Holes have no colour: an opaque material that needs theirs needs a Texture of its own.
	Draw func(dst *image.NRGBA) error
	// Release, if set, is called once all of a paged texture has been drawn, or the cook has failed.
	Release func()
}
