package sample

import (
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/farfield/farfield/internal/cook/sample/field"
)

func (s *survey) is(o object, kinds ...string) bool {
	return slices.ContainsFunc(kinds, func(kind string) bool { return strings.HasPrefix(s.Models[o.Model].Name, kind) })
}

func TestRoadIsClosedSmoothAndOnTheGround(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *survey) {
		for i, p := range s.Road {
			q, r := s.Road[(i+1)%len(s.Road)], s.Road[(i+2)%len(s.Road)]
			step, next := level(p).To(level(q)), level(q).To(level(r))
			radius := step.Length() / math.Abs(step.Unit().Right().Dot(next.Unit()))
			if grade := math.Abs(q[1]-p[1]) / step.Length(); step.Length() > 10 || grade > 0.065 || radius < 100 {
				t.Fatalf("at point %d: a step of %.1f m, a grade of %.3f, a bend of %.0f m", i, step.Length(), grade, radius)
			}
			for _, right := range []float64{-3, 0, 3} {
				if ground := s.height(level(p).Step(step.Unit().Right(), right)); math.Abs(ground-p[1]) > 0.05 {
					t.Fatalf("point %d is at %.2f m, and the ground %g m to its right at %.2f m", i, p[1], right, ground)
				}
			}
		}
	})
}

func TestRoadIsClear(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *survey) {
		for _, o := range s.objects {
			if s.fromRoad(o.at) > 24 {
				continue
			}
			for l := range s.Models[o.Model].Levels {
				n := 0
				s.vertices(o, l, func(at field.Point, _ float64) {
					if n++; n%5 == 0 && s.fromRoad(at) < 2 {
						t.Fatalf("%s at %v reaches over the road", s.Models[o.Model].Name, o.at)
					}
				})
			}
		}
	})
}

func TestTownComesAfterHalfAKilometre(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *survey) {
		first := len(s.Road)
		for _, o := range s.objects {
			if s.fromRoad(o.at) < 20 && s.is(o, "block", "terrace") {
				first = min(first, slices.IndexFunc(s.Road, func(p [3]float64) bool { return level(p).To(o.at).Length() < 21 }))
			}
		}
		if metres := s.lap() * float64(first) / float64(len(s.Road)); metres < 450 || metres > 600 {
			t.Errorf("the first house of the town comes after %.0f m", metres)
		}
	})
}

func TestObjectsStandOnTheGround(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *survey) {
		ids := make([]uint64, len(s.objects))
		for i, o := range s.objects {
			ids[i] = o.ID
			name, building := s.Models[o.Model].Name, s.is(o, "block", "terrace", "house", "barn", "church")
			if p := level(o.Position); min(p.X, p.Z) < 0 || max(p.X, p.Z) >= s.CellSize {
				t.Fatalf("%s at %v is outside its cell", name, o.at)
			}
			if !building && i%16 != 0 {
				continue
			}
			if above := float64(o.Position[1]) - s.height(o.at); math.Abs(above) > 1.25 {
				t.Fatalf("%s at %v is %.2f m above the ground", name, o.at, above)
			}
			grounded := false
			s.vertices(o, len(s.Models[o.Model].Levels)-1, func(at field.Point, y float64) {
				if y > float64(o.Position[1]) {
					return
				}
				below := y < s.height(at)
				if grounded = grounded || below; building && !below {
					t.Fatalf("a corner of %s at %v hangs in the air", name, o.at)
				}
			})
			if !grounded && !s.is(o, "car", "bench") { // their coarsest levels have no wheels or legs
				t.Fatalf("%s at %v does not touch the ground", name, o.at)
			}
		}
		if slices.Sort(ids); len(slices.Compact(ids)) != len(s.objects) {
			t.Error("two objects share an id")
		}
	})
}

func TestPlacesAreWhatTheySay(t *testing.T) {
	eachWorld(t, func(t *testing.T, s *survey) {
		near := func(place string, metres float64, kinds ...string) (n int) {
			at := s.place(place)
			for _, o := range s.objects {
				if o.at.To(at).Length() < metres && s.is(o, kinds...) {
					n++
				}
			}
			return n
		}
		lively := func(place string) bool {
			return near(place, 150, "gate") >= 3 && near(place, 150, "chest") >= 3 && near(place, 60, "villager") >= 4 &&
				near(place, 200, "den") >= 2 && near(place, 50, "den") == 0
		}
		trees := []string{"spruce", "larch", "fir", "pine", "blue", "stone", "beech", "birch", "oak", "maple", "ash", "lime", "chestnut", "aspen"}
		for what, ok := range map[string]bool{
			"the town is dense":      near("town", 150, "block", "terrace") > 100,
			"the town has a church":  near("town", 60, "church", "fountain") == 2,
			"the village has houses": near("village", 100, "house") > 10,
			"the forest has trees":   near("forest", 60, trees...) > 60,
			"the meadow is open":     near("meadow", 30, trees...) < 4,
			"the lake is empty":      near("lake", 50, "") == 0,
			"the lake is water":      s.height(s.place("lake")) < *s.Water-1,
			"the town has life":      lively("town"),
			"the village has life":   lively("village"),
		} {
			if !ok {
				t.Errorf("it is not true that %s", what)
			}
		}
		for name := range s.Places {
			if near(name, 3, "") > 0 {
				t.Errorf("an object stands on the place called %s", name)
			}
		}
	})
	s := tiny()
	if top := slices.Max(s.heights(image.Rect(0, 0, 1025, 1025))); math.Abs(s.height(s.place("summit"))-float64(top)) > 0.01 {
		t.Errorf("the summit is at %.1f m, and the highest sample at %.1f m", s.height(s.place("summit")), top)
	}
}
