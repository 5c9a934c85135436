package manifest

import (
	"io"
	"slices"
	"strings"

	"github.com/farfield/farfield/assets"
)

// A Manifest is a world.toml whose keys and values have the right forms. Whether the names and the positions in it
// make sense is for those who know the models and the terrain.
type Manifest struct {
	ID          string      // of [world]
	Terrain     *Table      // whose keys are the flags of cook build
	Sun         *assets.Sun // nil without [sun]
	SunLatitude bool        // whether [sun] gives one
	OSM         string      // the file of [osm]
	Places      []NamedPlace
	Materials   []Material
	Roads       []Road
	Pads        []Pad
	Models      []Model
	Placements  []Placement
	Edits       []Edit
	Includes    []Include
	Lists       []List
	Scatters    []Scatter
	Active      []Active
}

// An Active is an area in which the camera may leave the roads.
type Active struct {
	Line
	assets.Area
}

// A Point is x and z in metres.
type Point = [2]float64

// A NamedPlace is an entry of [places].
type NamedPlace struct {
	Line
	Name string
	At   Point
}

// A Material is painted where a channel of its mask says so.
type Material struct {
	Line
	Name, Mask  string
	Channel     int // red or grey, green, blue, alpha
	Colour      [3]uint8
	Pictures    [assets.GroundPictures]string // colour, normals and roughness; each may be empty
	TextureSize float64                       // metres that they cover
	Shuffle     bool                          // hide their repeat at a distance
	Layer       *assets.Material              // nil if it is to be guessed
}

// A Road is a line of points, given in place or in a CSV file.
type Road struct {
	Line
	Points  []Point
	CSV     string
	Width   float64
	Colour  [3]uint8
	Closed  bool
	Surface assets.Surface

	Grade, Smooth bool
	MaxGradient   float64  // rise over run
	Margin        *float64 // metres; nil if not given
}

// A Pad is a piece of ground that is made level.
type Pad struct {
	Line
	Region         []Point  // a polygon
	Height, Margin *float64 // metres; nil if not given
}

// A Model is a glTF file, and any coarser ones.
type Model struct {
	Line
	Name  string
	Files []string
	Scale float64
	Kind  assets.Kind

	Importance float64
}

// A Placement is one object.
type Placement struct {
	Line
	Model, ID string
	At        Point
	Y         *float64 // nil for on the ground
	assets.Transform
	// Factor is the scale if it was given as one number, and otherwise 1. Transform.Scale includes it.
	Factor float64
}

// A List is a CSV file of placements.
type List struct {
	Line
	CSV, Model string // the model is for rows that name none
}

// A Scatter is a rule that places many objects.
type Scatter struct {
	Line
	Name, Material       string
	Models               []string
	Density              float64    // to the hectare
	Slope, Height, Scale [2]float64 // least and most: degrees, metres, a factor
	Region               []Point    // a polygon, or nil for everywhere
	Seed                 int64
	Align, Lift          float64 // as in assets.Transform
	Tilt                 float64 // the most that an object leans at random, in degrees
}

type section struct {
	header string
	keys   []string
}

var sections = []section{
	{"[terrain]", []string{
		"heightmap", "spacing", "height_range", "height_unit", "height_encoding", "raw_size", "raw_type", "byte_order", "flip_rows", "nodata",
		"imagery", "cell_size", "texel_size", "water_level", "curvature", "allow_outside", "lossless", "bbox",
	}},
	{"[osm]", []string{"file"}},
	{"[world]", []string{"id"}},
	{"[sun]", []string{"time", "latitude"}},
	{"[places]", nil},
	{"[[model]]", []string{"name", "file", "levels", "scale", "kind", "importance"}},
	{"[[place]]", []string{"model", "at", "yaw", "pitch", "roll", "scale", "align", "lift", "id"}},
	{"[[edit]]", []string{"object", "was", "remove", "at", "yaw", "pitch", "roll", "scale", "align", "lift"}},
	{"[[include]]", []string{"file"}},
	{"[[placements]]", []string{"file", "model"}},
	{"[[scatter]]", []string{"model", "density", "slope", "height", "region", "material", "scale", "align", "lift", "tilt", "seed", "name"}},
	{"[[material]]", []string{"name", "mask", "channel", "colour", "texture", "normal", "roughness", "texture_size", "shuffle", "layer"}},
	{"[[road]]", []string{"points", "file", "width", "colour", "closed", "surface", "grade", "smooth", "max_gradient", "margin"}},
	{"[[pad]]", []string{"region", "height", "margin"}},
	{"[[active]]", []string{"name", "region", "bands"}},
}

// Read reads a manifest. path is for messages, and for the files that it names.
func Read(r io.Reader, path string) (*Manifest, error) {
	top, err := parse(r, path)
	if err != nil {
		return nil, err
	}
	// Unknown keys come first, since a mistyped one is also a missing one.
	var names []string
	for _, s := range sections {
		names = append(names, strings.Trim(s.header, "[]"))
	}
	top.allow(names...)
	tables := map[string][]*Table{}
	for i, s := range sections {
		tables[names[i]] = top.tables(names[i])
		for _, t := range tables[names[i]] {
			if s.keys != nil {
				t.allow(s.keys...)
			}
		}
	}
	top.Want(len(tables["terrain"]) == 1, "terrain", `one table: a line [terrain], and below it heightmap = "FILE"`)
	if top.Err() != nil {
		return nil, top.Err()
	}
	m := &Manifest{
		Terrain: tables["terrain"][0], Materials: each(tables["material"], material), Roads: each(tables["road"], road), Pads: each(tables["pad"], pad),
		Models: each(tables["model"], model), Placements: each(tables["place"], placement), Lists: each(tables["placements"], placements),
		Scatters: each(tables["scatter"], scatter), Places: slices.Concat(each(tables["places"], places)...), Active: each(tables["active"], active),
	}
	m.Edits, m.Includes = each(tables["edit"], edit), each(tables["include"], include)
	for _, t := range tables["world"] {
		m.ID = t.Text("id")
	}
	for _, t := range tables["sun"] {
		m.Sun, m.SunLatitude = sun(t), t.Has("latitude")
	}
	for _, t := range tables["osm"] {
		m.OSM = t.file("file")
		t.Want(m.OSM != "", "file", "an .osm.pbf or an .osm file")
	}
	m.Terrain.Want(len(m.Terrain.Paths("heightmap")) > 0, "heightmap", "a file, a folder of tiles or a list of them")
	return m, top.Err()
}

// Files returns the files, folders and patterns that the manifest names.
func (m *Manifest) Files() []string {
	return slices.Concat(m.Terrain.Paths("imagery"), m.Terrain.doc.files)
}

func each[T any](tables []*Table, read func(*Table) T) (items []T) {
	for _, t := range tables {
		items = append(items, read(t))
	}
	return items
}
