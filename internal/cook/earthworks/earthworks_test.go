package earthworks

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/farfield/farfield/internal/cook/sample/field"
	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
)

type terrain func(x, z float64) float64

// hillside rises 30° to the south, with spurs and gullies.
func hillside(x, z float64) float64 { return 0.577*z + 9*math.Sin(x/70) + 4*math.Sin(x/31+z/90) }

func line(coordinates ...float64) (points []field.Point) {
	for p := range slices.Chunk(coordinates, 2) {
		points = append(points, field.Point{X: p[0], Z: p[1]})
	}
	return points
}

func road(coordinates ...float64) Road {
	return Road{Points: line(coordinates...), Width: 6, Smooth: true, Grade: true, MaxGradient: 0.12}
}

// A site is a plan on a terrain of 30 km, with samples 30 m apart.
type site struct {
	*Plan
	terrain terrain
}

func plan(ground terrain, water *float64, roads []Road, pads ...Pad) site {
	s, spacing := site{terrain: ground}, [2]float64{30, 30}
	s.Plan = New(Grid{Samples: [2]int{1001, 1001}, Spacing: spacing, Water: water, FineLevels: FineLevelsFor(spacing)}, roads, pads, s.sample)
	return s
}

func (s site) sample(column, row int) float64 {
	return float64(float32(s.terrain(30*float64(column), 30*float64(row))))
}

func (s site) at(p field.Point) float64 { return s.Height(p, s.sample) }

func (s site) natural(p field.Point) float64 { return s.interpolate(p.X/30, p.Z/30, s.sample) }

// Heights implements source.Ground.
func (s site) Heights(dst []float32, r image.Rectangle) error {
	for i := range r.Dx() * r.Dy() {
		dst[i] = float32(s.sample(r.Min.X+i%r.Dx(), r.Min.Y+i/r.Dx()))
	}
	return nil
}

// survey returns the greatest bank and gradient of a road.
func (s site) survey(road int) (bank, gradient float64) {
	points := Subdivide(s.Lines[road], 1.7)
	for i, p := range points[1:] {
		way := points[i].To(p)
		middle := s.at(p)
		gradient = max(gradient, math.Abs(middle-s.at(points[i]))/way.Length())
		for _, side := range []float64{-2.9, 2.9} {
			bank = max(bank, math.Abs(s.at(p.Step(way.Unit().Right(), side))-middle)/2.9)
		}
	}
	return bank, gradient
}

func TestARoadIsLevelAcrossAndKeepsItsGradient(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 1))
	for range 10 {
		r := road()
		for x := 100.0; x < 1500; x += 40 + 200*dice.Float64() {
			r.Points = append(r.Points, field.Point{X: x, Z: 500 + 30*dice.Float64()})
		}
		s := plan(hillside, nil, []Road{r})
		if bank, gradient := s.survey(0); bank > 0.02 || gradient > 0.125 || s.TooSteep != nil {
			t.Errorf("%v banks %.3f and climbs %.3f; too steep: %v", r.Points, bank, gradient, s.TooSteep)
		}
		for _, p := range r.Points {
			if far := p.Step(field.Point{Z: 1}, 125); math.Abs(s.at(far)-s.natural(far)) > 1e-9 {
				t.Errorf("the ground at %v is shaped", far)
			}
		}
	}
}

func TestJunctionsAndHairpinsAreLevel(t *testing.T) {
	slope := func(x, z float64) float64 { return 0.07*x + 0.08*z }
	corner := road(300, 300, 600, 300, 600, 600)
	corner.Smooth = false
	for name, roads := range map[string][]Road{
		"crossing":     {road(100, 500, 900, 500), road(503, 100, 497, 900)},
		"tee":          {road(100, 500, 900, 500), road(500, 501, 500, 900)},
		"fork":         {road(100, 500, 900, 500), road(400, 500, 900, 620)},
		"end to end":   {road(100, 500, 500, 500), road(500, 500, 900, 560)},
		"side by side": {road(100, 500, 900, 500), road(100, 507, 900, 507)},
		"hairpin":      {road(100, 500, 700, 520, 100, 560)},
		"figure of 8":  {road(300, 300, 700, 700, 700, 300, 300, 700, 300, 300)},
		"sharp corner": {corner},
	} {
		s := plan(slope, nil, roads)
		for i := range roads {
			if bank, gradient := s.survey(i); bank > 0.06 || gradient > 0.13 {
				t.Errorf("%s: road %d banks %.3f and climbs %.3f", name, i, bank, gradient)
			}
		}
	}
}

func TestARoadUpAMountainFollowsTheGroundAndIsReported(t *testing.T) {
	s := plan(func(_, z float64) float64 { return 0.6 * max(z-1000, 0) }, nil, []Road{road(500, 100, 500, 2500)})
	if len(s.TooSteep) != 1 || s.TooSteep[0].Gradient < 0.59 || s.TooSteep[0].At.Z < 1000 {
		t.Errorf("too steep: %v", s.TooSteep)
	}
	for _, p := range Subdivide(s.Lines[0], 10) {
		if off := s.at(p) - s.natural(p); math.Abs(off) > 6 {
			t.Fatalf("at %v it is %.1f m above the ground", p, off)
		}
	}
}

func TestARoadCrossesWaterOnACauseway(t *testing.T) {
	s := plan(func(x, _ float64) float64 { return math.Abs(x-600)/20 - 10 }, new(0.0), []Road{road(100, 500, 1100, 500)})
	if on, beside := s.at(field.Point{X: 600, Z: 500}), s.at(field.Point{X: 600, Z: 520}); on < 0.49 || on > 1 || beside != 0 {
		t.Errorf("the road is at %g m, and the water beside it at %g m", on, beside)
	}
	if !slices.ContainsFunc(s.Decals, func(d source.Decal) bool {
		distance, _ := field.Point{X: 600, Z: 503.5}.ToSegment(field.Point{X: d.From[0], Z: d.From[1]}, field.Point{X: d.To[0], Z: d.To[1]})
		return distance < d.HalfWidth
	}) {
		t.Error("the shoulder is painted as water")
	}
}

func TestAnEmbankmentDoesNotBuryABridge(t *testing.T) {
	high, bridge := road(100, 500, 900, 500), road(400, 513, 500, 513)
	high.Heights, bridge.Bridge = []float64{12, 12}, 1
	s := plan(func(_, _ float64) float64 { return 0 }, nil, []Road{high, bridge})
	if bank := s.at(field.Point{X: 200, Z: 513}); len(s.Decks) == 0 || bank < 5 {
		t.Fatalf("there are %d spans, and away from them the bank is %g m high", len(s.Decks), bank)
	}
	for _, d := range s.Decks {
		for _, side := range []float64{-3, 0, 3} {
			if ground := s.at(field.Point{X: d.Line[1].X, Z: 513 + side}); ground > d.Heights[0] {
				t.Fatalf("at %v the deck is at %g m, and the ground at %g m", d.Line[1], d.Heights[0], ground)
			}
		}
		if bed := s.at(field.Point{X: d.Line[1].X, Z: 501}); math.Abs(bed-12) > 0.01 {
			t.Fatalf("beside %v the road has sunk to %g m", d.Line[1], bed)
		}
	}
}

func TestCurvesStayOnTheRoadAsItWasDrawn(t *testing.T) {
	drawn := line(100, 100, 400, 120, 700, 300, 1000, 280, 1020, 285)
	curved := roundCorners(drawn, 6, nil)
	for i, p := range curved {
		nearest := math.Inf(1)
		for k, to := range drawn[1:] {
			distance, _ := p.ToSegment(drawn[k], to)
			nearest = min(nearest, distance)
		}
		if nearest > 3 || i > 1 && curved[i-2].To(curved[i-1]).Unit().Dot(curved[i-1].To(p).Unit()) < math.Cos(0.1) {
			t.Errorf("point %d, %v, is %.1f m from the line, or after a corner", i, p, nearest)
		}
	}
	if curved[0] != drawn[0] || curved[len(curved)-1] != drawn[len(drawn)-1] {
		t.Errorf("it runs from %v to %v", curved[0], curved[len(curved)-1])
	}
}

func TestASideRoadEndsOnTheMainRoadAndUnderIt(t *testing.T) {
	lane := road(500, 550, 500, 900)
	lane.Width = 4
	s := plan(hillside, nil, []Road{road(100, 500, 500, 550, 900, 500), lane})
	if end := s.Lines[1][0]; end.To(field.Point{X: 500, Z: 547}).Length() > 0.01 {
		t.Errorf("the lane ends at %v", end)
	}
	if last := s.Decals[len(s.Decals)-1]; last.HalfWidth != 3 {
		t.Errorf("the uppermost decal is %+v", last)
	}
}

func TestPads(t *testing.T) {
	square := func(x, z, side float64) []field.Point { return line(x, z, x+side, z, x+side, z+side, x, z+side) }
	s := plan(hillside, nil, []Road{road(100, 500, 1500, 500)},
		Pad{Outline: square(300, 470, 28)}, Pad{Outline: square(900, 470, 28), Height: new(280.0)},
		Pad{Outline: square(2000, 500, 100), Height: new(310.0), Margin: new(40.0)}, Pad{Outline: square(2040, 540, 20), Height: new(307.0)},
	)
	level := func(x, z, side, want float64) {
		t.Helper()
		for _, p := range append(square(x, z, side), field.Point{X: x + side/2, Z: z + side/3}) {
			if got := s.at(p); math.Abs(got-want) > 0.02 {
				t.Errorf("%v is at %.3f m, want %.3f", p, got, want)
			}
		}
	}
	level(300, 470, 28, s.at(field.Point{X: 314, Z: 500})) // as high as the road that touches it
	level(900, 470, 28, 280)
	level(914, 500, 0, 280) // the road comes to it
	level(2000, 500, 30, 310)
	level(2040, 540, 20, 307) // within the last
	if within, beyond := (field.Point{X: 2050, Z: 470}), (field.Point{X: 2050, Z: 458}); s.at(within) < s.natural(within)+1 || math.Abs(s.at(beyond)-s.natural(beyond)) > 1e-9 {
		t.Error("the margin is not 40 m wide")
	}
	if bank, gradient := s.survey(0); bank > 0.06 || gradient > 0.13 {
		t.Errorf("the road banks %.3f and climbs %.3f", bank, gradient)
	}
	for p, want := range map[field.Point]bool{{X: 2050, Z: 510}: false, {X: 2050, Z: 498}: false, {X: 2050, Z: 496}: true, {X: 700, Z: 505}: false, {X: 700, Z: 507}: true} {
		if s.Clear(p, 3) != want {
			t.Errorf("that %v is clear should be %v", p, want)
		}
	}
}

// The terrain is watertight only if a point has one height, whatever level and rectangle it is asked for in.
func TestEveryWayOfAskingGivesTheSameBits(t *testing.T) {
	blended := road(100, 560, 300, 470, 330, 590)
	blended.Margin = new(25.0)
	s := plan(hillside, new(270.0), []Road{road(60, 500, 250, 520, 80, 545), road(150, 400, 170, 600), blended},
		Pad{Outline: line(200, 440, 240, 450, 210, 480)}, Pad{Outline: line(100, 440, 130, 440, 130, 470), Margin: new(9.0)})
	fine, _ := Ground{s.Plan, s}.FineHeights(image.Rect(0, 0, 30, 30))
	for level := 0; level >= -s.grid.FineLevels; level -= 1 + -level {
		r := image.Rect(1<<-level+level/-2, 12<<-level, 13<<-level, 22<<-level)
		heights, shaped := make([]float32, r.Dx()*r.Dy()), make([]float32, r.Dx()*r.Dy())
		fine(heights, shaped, level, r)
		for i, got := range heights {
			at := r.Min.Add(image.Pt(i%r.Dx(), i/r.Dx()))
			x, z := math.Ldexp(float64(at.X), level), math.Ldexp(float64(at.Y), level)
			column, u := field.Split(x)
			natural := field.Mix(s.interpolate(float64(column), z, s.sample), s.interpolate(float64(column+1), z, s.sample), u)
			if want := float32(s.Shape(s.pointOf(level, at), float64(float32(natural)))); got != want {
				t.Fatalf("sample %v of level %d is %g, and alone %g", at, level, got, want)
			}
		}
	}
}

func TestAMovedPointChangesOnlyWhatIsNear(t *testing.T) {
	r := road()
	for x := 100.0; x < 29000; x += 150 {
		r.Points = append(r.Points, field.Point{X: x, Z: 500 + 25*math.Sin(x)})
	}
	before := plan(hillside, nil, []Road{r})
	r.Points = slices.Clone(r.Points)
	moved := &r.Points[60]
	moved.Z += 17
	after := plan(hillside, nil, []Road{r})
	for x := 0.0; x < 30000; x += 250 {
		var keys [2]step.Key
		var decals [2][]source.Decal
		for i, s := range []site{before, after} {
			var h step.Hasher
			s.Depend(&h, field.Point{X: x}, field.Point{X: x + 250, Z: 1000}, 0)
			keys[i] = h.Key()
			for _, d := range s.Decals {
				if d.From[0] >= x && d.From[0] < x+250 {
					decals[i] = append(decals[i], d)
				}
			}
		}
		same, away := keys[0] == keys[1] && slices.Equal(decals[0], decals[1]), math.Abs(x+125-moved.X)
		if same && away < 125 || !same && away > 1200 {
			t.Errorf("%.0f m from the point, that all is the same is %v", away, same)
		}
	}
}

// BenchmarkTown plans a grid of streets, each from one junction to the next, as map data has them.
func BenchmarkTown(b *testing.B) {
	for name, side := range map[string]int{"2000 ways": 32, "20000 ways": 100} {
		var roads []Road
		for i := range side * side {
			x, z := 100+100*float64(i%side), 100+100*float64(i/side)
			roads = append(roads, road(x, z, x+50, z+6, x+100, z), road(x, z, x+6, z+50, x, z+100))
		}
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				plan(func(x, z float64) float64 { return 30*math.Sin(x/300) + 20*math.Sin(z/200) }, nil, roads)
			}
		})
	}
}

// headroom returns how far the lowest deck near a point is above the ground there.
func (s site) headroom(at field.Point) float64 {
	least := math.Inf(1)
	for _, d := range s.Decks {
		if distance, t := at.ToSegment(d.Line[1], d.Line[2]); distance < 1 {
			least = min(least, field.Mix(d.Heights[0], d.Heights[1], t)-s.at(at))
		}
	}
	return least
}

func TestABridgeClearsARoadThatBranchesOffItsRamp(t *testing.T) {
	roads := []Road{road(100, 500, 470, 500), road(470, 500, 530, 500), road(530, 500, 900, 500), road(545, 500, 500, 520, 500, 300)}
	roads[1].Bridge, roads[3].Smooth = 1, false
	s := plan(func(_, _ float64) float64 { return 0 }, nil, roads)
	if metres := s.headroom(field.Point{X: 500, Z: 500}); metres < 5 || metres > 7 {
		t.Errorf("the deck is %.1f m above the road", metres)
	}
}

func TestAShortBridgeLeavesTheRoadUnderItOnTheGround(t *testing.T) {
	roads := []Road{road(100, 500, 494, 500), road(494, 500, 506, 500), road(506, 500, 900, 500), road(500, 300, 500, 700)}
	roads[1].Bridge = 1
	s, under := plan(func(_, _ float64) float64 { return 0 }, nil, roads), field.Point{X: 500, Z: 500}
	if metres := s.headroom(under); metres < 5 || metres > 7 || s.at(under) > 0.5 {
		t.Errorf("the deck is %.1f m above the road, which has risen by %.1f m", metres, s.at(under))
	}
}

// A walker on the deck could not climb the top of the steep bank that came through it.
func TestAnApproachDoesNotComeThroughItsBridge(t *testing.T) {
	roads := []Road{road(100, 500, 493, 500), road(493, 500, 507, 500), road(507, 500, 900, 500), road(500, 300, 500, 700)}
	roads[1].Bridge = 1
	s := plan(func(x, _ float64) float64 { return 0.05 * x }, nil, roads)
	for x := 494.5; x < 506; x += 0.5 {
		if metres := s.headroom(field.Point{X: x, Z: 500}); metres <= 0 {
			t.Errorf("at %g the ground is %.2f m above the deck", x, -metres)
		}
	}
}
