package scene_test

import (
	"encoding/binary"
	"fmt"
	"math"
	"testing"

	"github.com/farfield/farfield/internal/cook/input/fixture"
)

// Two houses of a map share a model. An outline round both would close the lane between them.
func TestAWalkerPassesBetweenTheHousesOfOneModel(t *testing.T) {
	dir, extract := t.TempDir(), "<osm><bounds minlon='10' minlat='0' maxlon='10.001' maxlat='0.001'/>"
	for house, west := range []float64{10.0003, 10.0006} {
		way := fmt.Sprintf("<way id='%d'><tag k='building' v='house'/>", 1+house)
		for i, corner := range [][2]float64{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}} {
			id := 1 + 4*house + i%4
			extract += fmt.Sprintf("<node id='%d' lon='%.7f' lat='%.7f'/>", id, west+corner[0]/1e4, 0.00045+corner[1]/1e4)
			way += fmt.Sprintf("<nd ref='%d'/>", id)
		}
		extract += way + "</way>"
	}
	fixture.Write(t, dir, "map.osm", extract+"</osm>")
	fixture.Write(t, dir, "h.tif", fixture.TIFF(binary.LittleEndian, 2, 2, []float32{50, 50, 50, 50}, fixture.Place(4326, 9.98, 0.02, 0.02)))
	w := cookFile(fixture.Write(t, dir, "world.toml", "[terrain]\nheightmap = 'h.tif'\nlossless = true\n[osm]\nfile = 'map.osm'\n"), dir)
	g := open(t, w, 200)
	walkNorth := func(longitude float64) (metres float64) {
		x, z := w.Location.Locate(longitude, 0.0004)
		g.goTo(x, z)
		return z - g.walk(0, -4, 5)[2]
	}
	if lane, wall := walkNorth(10.0005), walkNorth(10.00035); lane < 19 || math.Abs(wall-5.2) > 0.5 {
		t.Errorf("the walker went %.1f m up the lane, and %.1f m towards a wall that is 5.5 m away", lane, wall)
	}
}
