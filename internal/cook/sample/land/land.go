package land

import (
	"math"

	"github.com/farfield/farfield/internal/cook/earthworks"
	"github.com/farfield/farfield/internal/cook/sample/field"
)

// LakeLevel is the height of the water in metres, and about that of the lowest valley.
const LakeLevel = 600

const lakeDepth = 24 // metres

// A Land is a square of country. It does not change once made, so goroutines may share it.
type Land struct {
	Size   float64 // metres
	Relief float64 // metres from the valleys to the peaks, about
	Road   *Road
	Works  *earthworks.Plan // of the road
	Sites  []Site           // the town, then the villages

	Lake, Forest, Meadow field.Point // the middle of the lake, and a spot beside the road in each kind of country

	seed    field.Seed
	trip    itinerary
	spacing float64     // metres between height samples
	valley  *field.Grid // metres outside the road's valley
	shore   *field.Grid // metres outside the lake
	ground  *field.Grid // heights before crags, lake and road
	rough   *field.Grid // how craggy, 0 to 1
	cover   []coverNode // on the nodes of ground
	crags   *field.Table
	mottle  *field.Table
}

// A Site is where a settlement will stand.
type Site struct {
	Centre field.Point
	Along  float64 // metres along the road
	Radius float64 // metres
}

// An itinerary says what lies along the road. Positions are fractions of the lap.
type itinerary struct {
	lap          float64 // metres
	middle       field.Point
	town         [2]float64 // metres along the road, and radius
	villages     []float64
	woods        [][2]float64
	lake, meadow float64
	lakeRadii    field.Point // metres along the road and across it
	lakeSide     float64     // 1 inside the loop, -1 outside
	breadth      float64     // scales the valley, the villages and the foothills
}

func plan(size float64) itinerary {
	if size < 8000 {
		return itinerary{
			lap: 3300, middle: field.Point{X: 0.42 * size, Z: 0.6 * size}, town: [2]float64{790, 290},
			villages: []float64{0.74}, woods: [][2]float64{{0.5, 0.67}, {0.9, 1.06}}, lake: 0.43, meadow: 0.83,
			lakeRadii: field.Point{X: 210, Z: 130}, lakeSide: 1, breadth: 0.35,
		}
	}
	return itinerary{
		lap: 13500, middle: field.Point{X: 0.5 * size, Z: 0.5 * size}, town: [2]float64{950, 450},
		villages: []float64{0.225, 0.42, 0.65, 0.85},
		woods:    [][2]float64{{0.26, 0.38}, {0.53, 0.61}, {0.7, 0.8}, {0.92, 1.012}}, lake: 0.165, meadow: 0.475,
		lakeRadii: field.Point{X: 820, Z: 480}, lakeSide: -1, breadth: 1,
	}
}

// New makes a land size metres square, at least 2000, for heights that are spacing metres apart.
func New(seed field.Seed, size, spacing float64) *Land {
	l := &Land{
		Size: size, Relief: field.Clamp(size*0.1+110, 0, 1500), seed: seed, trip: plan(size), spacing: spacing,
		crags:  field.NewTable(seed.For("crags"), field.Spectrum{Side: 512, Largest: 64, Smallest: 4, Gain: 0.52, Ridged: true}),
		mottle: field.NewTable(seed.For("mottle"), field.Spectrum{Side: 512, Largest: 64, Smallest: 4, Gain: 0.7}),
	}
	trip := l.trip
	l.Road = newRoad(seed.For("road"), trip)
	l.Sites = []Site{{l.Road.At(trip.town[0]), trip.town[0], trip.town[1]}}
	for _, at := range trip.villages {
		l.Sites = append(l.Sites, Site{l.Road.At(at * trip.lap), at * trip.lap, 80 + 90*trip.breadth})
	}
	l.Forest = l.Road.At((trip.woods[0][0] + trip.woods[0][1]) / 2 * trip.lap)
	l.Meadow = l.Road.Beside(trip.meadow*trip.lap, 12)
	l.digLake()
	l.openValley()

	// The ground's nodes are about four samples apart, unless that would take too much memory.
	quads := min(1<<int(math.Round(math.Log2(size/spacing/4))), 4096)
	mountains, drained := l.erode(quads / 2)
	l.raise(mountains, quads)
	l.openVista()
	l.Road.level(l.wild)
	l.grade()
	l.sow(drained)
	return l
}

// Mottle is cheap noise with deviation 1, whose features are from 64 units down to 4.
func (l *Land) Mottle(x, z float64) float64 { return l.mottle.At(x, z) }
