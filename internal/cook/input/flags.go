package input

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"strconv"
	"strings"

	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/cook/input/manifest"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/units"
)

// Flags says what a heightmap does not say itself. Embed it in a kong grammar. Each is also a key under [terrain] in a
// manifest, and a flag overrides its key. The zero Flags leaves everything to the files.
type Flags struct {
	Spacing        Numbers    `help:"Metres between samples; two numbers for east-west and north-south." placeholder:"M[,M]"`
	HeightRange    Numbers    `help:"The metres that an unsigned type's 0 and largest value, or a float's 0 and 1, stand for." placeholder:"LOW,HIGH"`
	HeightUnit     string     `help:"The unit of the file's heights." placeholder:"m|ft|us-ft"`
	HeightEncoding string     `help:"How heights are packed in a picture's colours." placeholder:"terrain-rgb|terrarium"`
	RawSize        units.Dims `help:"Samples in a RAW file." placeholder:"WxH"`
	RawType        string     `help:"Sample type of a RAW file." placeholder:"u8|u16|i16|f32"`
	ByteOrder      string     `help:"Byte order of a RAW file." placeholder:"little|big"`
	FlipRows       bool       `help:"The heightmap's first row is the southern one."`
	Nodata         *float64   `help:"The sample value that marks a void." placeholder:"V"`
	Imagery        []string   `help:"A picture of the ground, or a folder of georeferenced ones; may be repeated." placeholder:"FILE" sep:"none"`
	OSM            string     `help:"An OpenStreetMap extract of the same ground: .osm.pbf or .osm." placeholder:"FILE" name:"osm"`
	BBox           Numbers    `help:"Crop to this box, in degrees (the extract's own)." placeholder:"W,S,E,N" name:"bbox"`
	CellSize       *float64   `help:"Side of a streaming cell in metres (256)." placeholder:"M"`
	TexelSize      *float64   `help:"Metres between texels of the ground's colour." placeholder:"M"`
	WaterLevel     *float64   `help:"Flood the ground below this height." placeholder:"M"`
	Curvature      *bool      `help:"Draw the world with the earth's curve, as a georeferenced one is by default." negatable:""`
	AllowOutside   bool       `help:"Let models name files outside their own folders."`
	Lossless       bool       `help:"Store textures without the lossy codec, in a larger file."`
}

// Numbers is a flag's list of numbers, parted by commas; or by semicolons, and then a comma is a decimal mark.
type Numbers []float64

// UnmarshalText parses Numbers.
func (n *Numbers) UnmarshalText(text []byte) error {
	list := strings.ReplaceAll(strings.ToLower(string(text)), "−", "-")
	if strings.Contains(list, ";") {
		list = strings.NewReplacer(",", ".", ";", ",").Replace(list)
	}
	if sides := strings.Fields(list); len(sides) == 4 && !strings.Contains(list, ",") { // a box; "1 500" could be one number
		list = strings.Join(sides, ",")
	}
	*n = nil
	for part := range strings.SplitSeq(strings.ReplaceAll(list, "x", ","), ",") {
		v, err := strconv.ParseFloat(strings.TrimSpace(strings.TrimSuffix(part, "m")), 64)
		if err != nil {
			return fmt.Errorf("%q is not a list of numbers; write it like 30 or 0,2500.5, without spaces", text)
		}
		*n = append(*n, v)
	}
	return nil
}

// Lengths that a world file can hold, in metres.
const minLength, maxLength = 1e-4, 1e7

// check lowers the case of the words in f, and returns the first flag that is wrong and what it should be.
func (f *Flags) check() (flag, want string) {
	f.RawType, f.ByteOrder, f.HeightEncoding = strings.ToLower(f.RawType), strings.ToLower(f.ByteOrder), strings.ToLower(f.HeightEncoding)
	length := func(v float64) bool { return v >= minLength && v <= maxLength }
	height := func(v float64) bool { return math.Abs(v) <= maxLength }
	const metres = "metres, from 0.0001 to 10000000"
	_, knownType := format.RawTypes[f.RawType]
	switch s, r := f.Spacing, f.HeightRange; {
	case s != nil && (len(s) < 1 || len(s) > 2 || !length(s[0]) || !length(s[len(s)-1])):
		return "spacing", "one or two numbers of " + metres
	case r != nil && (len(r) != 2 || !height(r[0]) || !height(r[1]) || r[0] >= r[1]):
		return "height-range", "two heights in metres, the lower first"
	case f.HeightUnit != "" && raster.UnitNamed(f.HeightUnit) == 0:
		return "height-unit", "m, ft or us-ft"
	case f.HeightEncoding != "" && heightEncodings[f.HeightEncoding] == [2]float64{}:
		return "height-encoding", "terrain-rgb or terrarium"
	case f.RawType != "" && !knownType:
		return "raw-type", "u8, u16, i16 or f32"
	case f.ByteOrder != "" && f.ByteOrder != "little" && f.ByteOrder != "big":
		return "byte-order", "little or big"
	case f.BBox != nil && !validBox(f.BBox):
		return "bbox", "west, south, east and north in degrees, such as 7.40,43.72,7.44,43.76"
	case f.CellSize != nil && !length(*f.CellSize):
		return "cell-size", metres
	case f.TexelSize != nil && !length(*f.TexelSize):
		return "texel-size", metres
	case f.WaterLevel != nil && !height(*f.WaterLevel):
		return "water-level", "a height in metres"
	}
	return "", ""
}

func validBox(n Numbers) bool {
	return len(n) == 4 && math.Abs(n[0]) <= 180 && math.Abs(n[2]) <= 180 && n[0] != n[2] && -90 <= n[1] && n[1] < n[3] && n[3] <= 90
}

// over returns f with what it leaves open taken from base.
func (f Flags) over(base Flags) Flags {
	return Flags{
		Spacing: firstList(f.Spacing, base.Spacing), HeightRange: firstList(f.HeightRange, base.HeightRange),
		HeightUnit: cmp.Or(f.HeightUnit, base.HeightUnit), HeightEncoding: cmp.Or(f.HeightEncoding, base.HeightEncoding), RawSize: cmp.Or(f.RawSize, base.RawSize),
		RawType: cmp.Or(f.RawType, base.RawType), ByteOrder: cmp.Or(f.ByteOrder, base.ByteOrder),
		FlipRows: f.FlipRows || base.FlipRows, Nodata: cmp.Or(f.Nodata, base.Nodata), Imagery: firstList(f.Imagery, base.Imagery),
		CellSize: cmp.Or(f.CellSize, base.CellSize), TexelSize: cmp.Or(f.TexelSize, base.TexelSize),
		WaterLevel: cmp.Or(f.WaterLevel, base.WaterLevel), AllowOutside: f.AllowOutside || base.AllowOutside,
		Lossless: f.Lossless || base.Lossless, Curvature: cmp.Or(f.Curvature, base.Curvature),
		OSM: cmp.Or(f.OSM, base.OSM), BBox: firstList(f.BBox, base.BBox),
	}
}

func firstList[S ~[]E, E any](a, b S) S {
	if a != nil {
		return a
	}
	return b
}

// terrainKeys reads the flags in a manifest.
func terrainKeys(t *manifest.Table) (Flags, error) {
	f := Flags{
		Spacing: t.Numbers("spacing", 1, 2, "one or two numbers of metres"), HeightRange: t.Numbers("height_range", 2, 2, "[low, high] in metres"),
		HeightUnit: t.Text("height_unit"), RawType: t.Text("raw_type"), ByteOrder: t.Text("byte_order"), FlipRows: t.Bool("flip_rows"),
		Nodata: t.Float("nodata"), Imagery: t.Paths("imagery"), CellSize: t.Float("cell_size"), TexelSize: t.Float("texel_size"),
		WaterLevel: t.Float("water_level"), AllowOutside: t.Bool("allow_outside"), HeightEncoding: t.Text("height_encoding"),
		Lossless: t.Bool("lossless"), BBox: t.Numbers("bbox", 4, 4, "[west, south, east, north] in degrees"),
	}
	if t.Has("curvature") {
		f.Curvature = new(t.Bool("curvature"))
	}
	const dims = "[width, height] in samples"
	if size := t.Numbers("raw_size", 2, 2, dims); size != nil {
		f.RawSize = units.Dims{W: int(size[0]), H: int(size[1])}
		t.Want(min(f.RawSize.W, f.RawSize.H) > 0 && float64(f.RawSize.W) == size[0] && float64(f.RawSize.H) == size[1], "raw_size", dims)
	}
	flag, want := f.check()
	t.Want(flag == "", strings.ReplaceAll(flag, "-", "_"), want)
	return f, t.Err()
}

func (f Flags) raw() format.Raw {
	return format.Raw{Size: image.Pt(f.RawSize.W, f.RawSize.H), Type: f.RawType, Order: f.ByteOrder}
}
