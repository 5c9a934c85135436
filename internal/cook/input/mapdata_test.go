package input_test

import (
	"fmt"
	"image"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/cook/input/fixture"
	_ "github.com/farfield/farfield/internal/cook/input/osm/pbf"
	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/geo"
)

// georeferenced returns a TIFF of 101 by 101 samples whose first lies at x, y.
func georeferenced[T float32 | uint8](epsg uint16, x, y, pixel float64, value func(x, y float64) T) []byte {
	const side = 101
	samples := make([]T, side*side)
	for i := range samples {
		samples[i] = value(x+float64(i%side)*pixel, y-float64(i/side)*pixel)
	}
	return fixture.TIFF(le, side, side, samples, fixture.Place(epsg, x-pixel/2, y+pixel/2, pixel))
}

func (w *world) heightAt(x, z float64) float64 {
	column, row := int(math.Round(x/w.Spacing[0])), int(math.Round(z/w.Spacing[1]))
	var h [1]float32
	check(w.t, w.Ground.Heights(h[:], image.Rect(column, row, column+1, row+1)))
	return float64(h[0])
}

func TestTallBoxKeepsDistances(t *testing.T) {
	for _, box := range []input.Numbers{{7, 58, 10, 61}, {-72, -46, -69, -43}, {178.5, 10, -178.5, 13}} {
		heights := georeferenced(4326, box[0]-0.5, box[3]+0.5, 0.04, func(x, y float64) float32 { return float32(100*(x-box[0]) + 1000*(y-box[1])) })
		w := open(t, file(t, "h.tif", heights), input.Flags{BBox: box})
		for _, latitude := range []float64{box[1], box[3] - 0.01} {
			east, north := raster.BuiltinOf(raster.WGS84).CRS().MetresPerUnit(latitude + 0.005)
			for _, longitude := range []float64{box[0], box[0] + 1.5, box[0] + 2.99} {
				x0, z0 := w.Location.Locate(longitude, latitude)
				x1, z1 := w.Location.Locate(longitude+0.01, latitude+0.01)
				near(t, "the scale", math.Hypot(x1-x0, z1-z0)/math.Hypot(east/100, north/100), 1, 0.0004)
			}
		}
		longitude, latitude := w.Location.Degrees(10*w.Spacing[0], 20*w.Spacing[1])
		near(t, "a height", w.heightAt(10*w.Spacing[0], 20*w.Spacing[1]), 100*math.Remainder(longitude-box[0], 360)+1000*(latitude-box[1]), 0.5)
		near(t, "the sun's latitude", w.Sun.Latitude, box[1]+1.5, 1e-9)
	}
}

func TestHeightsAndImageryMeetInOneProjection(t *testing.T) {
	east, north := geo.UTM(-19).Forward(-70.65, -33.45)
	heights := georeferenced(32719, east-1500, north+1500, 30, func(x, y float64) float32 { return float32(500 + (x-east)/10 + (y-north)/20) })
	picture := georeferenced(4326, -70.66, -33.44, 0.0002, func(x, y float64) uint8 {
		if math.Hypot(x+70.647, y+33.452) < 0.0005 {
			return 250
		}
		return 10
	})
	w := open(t, file(t, "h.tif", heights), input.Flags{BBox: input.Numbers{-70.658, -33.458, -70.642, -33.442}, Imagery: []string{file(t, "p.tif", picture)}})
	x, y := geo.UTM(-19).Forward(w.Location.Degrees(40*w.Spacing[0], 7*w.Spacing[1]))
	near(t, "a height", w.heightAt(40*w.Spacing[0], 7*w.Spacing[1]), 500+(x-east)/10+(y-north)/20, 0.01)
	near(t, "the spot", float64(w.colour(w.Location.Locate(-70.647, -33.452))[0]), 250, 5)
	near(t, "beside it", float64(w.colour(w.Location.Locate(-70.646, -33.452))[0]), 10, 5)
}

// town returns an extract without bounds whose ways are each some tags, and pairs of thousandths of a degree east and south of 70°W 33°S.
func town(ways map[string][]float64) string {
	text, id := "<?xml version='1.0'?><osm version='0.6'><node id='1' lon='-69.99' lat='-33.004'><tag k='place' v='village'/><tag k='name' v='Ñuble'/></node>", 0
	for _, tags := range slices.Sorted(maps.Keys(ways)) {
		id++
		way := fmt.Sprintf("<way id='%d'>", id)
		for p := range slices.Chunk(ways[tags], 2) {
			node := int(p[0]*100)*100000 + int(p[1]*100)
			text += fmt.Sprintf("<node id='%d' lon='%.7f' lat='%.7f'/>", node, -70+p[0]/1000, -33-p[1]/1000)
			way += fmt.Sprintf("<nd ref='%d'/>", node)
		}
		for tag := range strings.FieldsSeq(tags) {
			key, value, _ := strings.Cut(tag, "=")
			way += fmt.Sprintf("<tag k='%s' v='%s'/>", key, value)
		}
		text += way + "</way>"
	}
	return text + "</osm>"
}

func TestMapRoads(t *testing.T) {
	// The ground rises to the south, and has a valley that runs south at 15 thousandths.
	natural := func(x, y float64) float32 {
		return float32(300 - 20000*(y+33) - 40*math.Exp(-(x+69.985)*(x+69.985)/25e-8))
	}
	dir := t.TempDir()
	fixture.Write(t, dir, "h.tif", georeferenced(4326, -70.002, -32.99, 0.0004, natural))
	fixture.Write(t, dir, "town.osm", town(map[string][]float64{
		"highway=primary":              {16.5, 3, 30, 3, 30, 4, 30, 5, 16.5, 5}, // which crosses from one tile into the next
		"highway=primary bridge=yes":   {13.5, 3, 16.5, 3},
		"highway=primary name=back":    {16.5, 5, 2, 5, 2, 3, 7.7, 3},
		"highway=primary name=on":      {8.3, 3, 13.5, 3},
		"highway=primary bridge=1":     {7.7, 3, 8.3, 3},
		"highway=service":              {8, 2.6, 8, 3.4},
		"highway=secondary tunnel=yes": {2, 7, 30, 7},
		"route=ferry":                  {2, 7, 900, 900},
	}))
	w := open(t, fixture.Write(t, dir, "w.toml", "[terrain]\nheightmap = 'h.tif'\n[osm]\nfile = 'town.osm'\n[sun]\ntime = '12:00'\n"), input.Flags{})
	near(t, "the sun's latitude", w.Sun.Latitude, -33.005, 0.001)
	if _, ok := w.Places["Ñuble"]; !ok || len(w.Map.Credits) != 1 || w.Samples[0] > 500 || !slices.Contains(w.files, filepath.Join(dir, "town.osm")) {
		t.Errorf("the world has %v samples, the places %v, the credits %q and the files %q", w.Samples, w.Places, w.Map.Credits, w.files)
	}
	locate := func(east, south float64) (x, z float64) { return w.Location.Locate(-70+east/1000, -33-south/1000) }
	fine, err := w.Ground.(source.ShapedGround).FineHeights(image.Rect(0, 0, w.Samples[0], w.Samples[1]))
	check(t, err)
	height := func(x, z float64) float64 {
		var h, shaped [1]float32
		column, row := int(math.Round(x/1.5)), int(math.Round(z/1.5))
		fine(h[:], shaped[:], -2, image.Rect(column, row, column+1, row+1))
		return float64(h[0])
	}
	painted := func(x, z float64) bool {
		decals, err := w.DecalSource.Decals([2]float64{x, z}, [2]float64{x, z})
		check(t, err)
		return len(decals) > 0
	}
	for east := 18.0; east < 28; east += 0.05 {
		x, z := locate(east, 3)
		near(t, "the road's crossfall", height(x, z+2), height(x, z-2), 0.05)
		near(t, "the road's rise", height(x+1.5, z), height(x, z), 0.1)
		if !painted(x, z) {
			t.Fatalf("the road is not painted at %v", east)
		}
	}
	if x, z := locate(25, 7); painted(x, z) || height(x, z+3)-height(x, z-3) < 0.7 {
		t.Error("the tunnel shows on the surface")
	}

	lapAt := func(x, z float64) [3]float64 {
		return slices.MinFunc(w.Road, func(a, b [3]float64) int { return int(100 * (math.Hypot(a[0]-x, a[2]-z) - math.Hypot(b[0]-x, b[2]-z))) })
	}
	x, z := locate(15, 3)
	near(t, "the lap's distance from the bridge", math.Hypot(lapAt(x, z)[0]-x, lapAt(x, z)[2]-z), 0, 3)
	near(t, "the bridge's height", lapAt(x, z)[1], 360, 2)
	near(t, "the valley under it", height(x, z), 326, 1) // whose floor lies between two samples
	if x, z := locate(8, 3); lapAt(x, z)[1]-height(x, z) < 5 {
		t.Errorf("the overpass is %.1f m above the road under it", lapAt(x, z)[1]-height(x, z))
	}
	var objects []assets.Object
	for cell := range 3 {
		objects, err = w.Placer.Place(objects, int(x/w.CellSize)+cell-1, int(z/w.CellSize))
		check(t, err)
	}
	if !slices.ContainsFunc(objects, func(o assets.Object) bool { return strings.HasPrefix(w.Models[o.Model].Name, "bridges") }) {
		t.Error("the bridge has no model")
	}
}

func TestMapFaults(t *testing.T) {
	heights := file(t, "h.tif", georeferenced(4326, 7, 44, 0.01, func(_, _ float64) float32 { return 5 }))
	extract := town(map[string][]float64{"highway=path": {1, 1, 2, 2}})
	refused(t, heights, input.Flags{OSM: file(t, "a.osm", extract)}, "a.osm covers -70,-33.003,-69.997,-33", "h.tif covers 7,43,8,44")
	refused(t, heights, input.Flags{OSM: file(t, "a.osm", extract), BBox: input.Numbers{7, 43, 8, 44}}, "a.osm covers -70,", "bbox is 7,43,8,44")
	refused(t, heights, input.Flags{OSM: file(t, "a.osm", extract[:200])}, "a.osm", "cut short")
	refused(t, heights, input.Flags{OSM: heights}, "no OpenStreetMap extract")
	refused(t, heights, input.Flags{OSM: file(t, "a.pbf", "\x00\x00\x00\x0d\x0a\x09OSMHeader\x18\x40")}, "a.pbf", "cut short")
	refused(t, heights, input.Flags{BBox: input.Numbers{7, 44, 8, 43}}, "--bbox takes west, south")
	refused(t, file(t, "h.tif", fixture.TIFF(le, 2, 2, []int16{1, 2, 3, 4})), input.Flags{BBox: input.Numbers{7, 43, 8, 44}}, "where on earth")
}

func TestBoxAsItIsPasted(t *testing.T) {
	for _, text := range []string{"-70.5, -33, -70, -32", "-70.5 -33 -70 -32", "−70.5,−33,−70,−32"} {
		var box input.Numbers
		if err := box.UnmarshalText([]byte(text)); err != nil || !slices.Equal(box, input.Numbers{-70.5, -33, -70, -32}) {
			t.Errorf("%q is %v, %v", text, box, err)
		}
	}
}

func TestMonaco(t *testing.T) {
	w := open(t, sharedFile(t, "places/N43E007.hgt.zip"), input.Flags{OSM: sharedFile(t, "places/monaco-2021.osm.pbf"), BBox: input.Numbers{7.415, 43.728, 7.432, 43.742}})
	if _, ok := w.Places["Port Hercule de Monaco"]; !ok || len(w.Road) < 500 || len(w.Map.Sights) < 5 {
		t.Errorf("it has %d places, %d sights and a lap of %d points", len(w.Places), len(w.Map.Sights), len(w.Road))
	}
}
