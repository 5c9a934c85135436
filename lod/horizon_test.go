package lod

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	_ "github.com/farfield/farfield/internal/seeded"
)

// ridges is mountains with a sample every 4 m, whose bounds are those of the true surface.
type ridges map[[3]int]*Tile

func ridgeHeight(x, z float64) float64 {
	return 150*math.Sin(x/170)*math.Cos(z/230) + 40*math.Sin(x/61+z/47)
}

func (r ridges) Tile(level, x, z int, _ float32) *Tile {
	key := [3]int{level, x, z}
	if r[key] != nil {
		return r[key]
	}
	var patches [64]Bounds
	side := math.Ldexp(8*4, level)
	for i := range patches {
		at := func(u, v float64) float32 {
			return float32(ridgeHeight((float64(x*8+i%8)+u)*side, (float64(z*8+i/8)+v)*side))
		}
		b := Bounds{Error: float32(side * side / 4e4), Low: 1e9, High: -1e9, Under: 1e9, Over: -1e9}
		b.Rise = [2]float32{at(1, 0.5) - at(0, 0.5), at(0.5, 1) - at(0.5, 0)}
		margin := float32(side*side/5e4) + 0.01 // for what lies between the points looked at
		for k := range 17 * 17 {
			u, v := float64(k%17)/16, float64(k/17)/16
			h := at(u, v)
			level := h - b.Rise[0]*float32(u-0.5) - b.Rise[1]*float32(v-0.5)
			b.Low, b.High, b.Under, b.Over = min(b.Low, h-margin), max(b.High, h+margin), min(b.Under, level-margin), max(b.Over, level+margin)
		}
		patches[i] = b
	}
	r[key] = new(Tile)
	r[key].Set(&patches)
	return r[key]
}

// firstHit returns where a ray first comes down to the ground, within the world.
func firstHit(from, along [3]float64, size [2]float64, curvature float64) (x, z float64, hit bool) {
	at := func(d float64) (x, z, above float64) {
		x, z = from[0]+d*along[0], from[2]+d*along[2]
		return x, z, from[1] + d*along[1] + curvature/2*d*d*(along[0]*along[0]+along[2]*along[2]) - ridgeHeight(x, z)
	}
	speed := math.Abs(along[1]) + 2.2*math.Hypot(along[0], along[2]) // the fastest that the ground can come nearer
	for d, wasAbove := 0.0, false; d < 1e4; {
		x, z, above := at(d)
		inside := x > 0 && z > 0 && x < size[0] && z < size[1]
		if inside && wasAbove && above < 1e-3 {
			return x, z, true
		}
		wasAbove = inside && above >= 1e-3
		d += max(math.Abs(above)/speed, 1e-3)
	}
	return 0, 0, false
}

func TestTheHorizonHidesMuchButNothingThatARayMeets(t *testing.T) {
	terrain := &Terrain{Samples: [2]int{1000, 901}, Spacing: [2]float64{4, 4}, Levels: 5, Tiles: ridges{}, SmallPatches: true}
	var chosen, drawn int
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		x, z, height := random.Float64()*4400-200, random.Float64()*4000-200, 360<<random.IntN(3)
		eye := [3]float64{x, ridgeHeight(x, z) + 1 + 200*math.Pow(random.Float64(), 3), z}
		yaw, pitch, roll, fov := random.Float64()*360, random.Float64()*80-55, float64(random.IntN(2))*random.Float64()*360, 30+random.Float64()*60
		view := NewRolledView(eye, yaw, pitch, roll, fov, height*16/9, height)
		view.Curvature = float64(random.IntN(2)) / 10e3 // a planet so small that ignoring its curve would lose much
		selected := view
		if random.IntN(2) == 0 { // the cut is made for a forecast that was a little off
			metres, degrees := 20*random.Float64(), 10*random.Float64()
			off := mgl64.Vec3{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Normalize()
			forecast := NewRolledView(view.Position.Add(off.Mul(0.999*metres)), yaw+0.7*degrees*off[0], pitch+0.7*degrees*off[1], roll, fov, height*16/9, height)
			forecast.Curvature = view.Curvature
			if selected = forecast.Widen(metres, degrees); !selected.Contains(&view) || forecast.Contains(&view) {
				t.Fatal("the widened view must contain the real one, and the forecast alone must not")
			}
		}
		cut := terrain.Select(&selected, fair(&view)/4)
		for i := range terrain.nodes {
			if n := &terrain.nodes[i]; n.visible && n.children == 0 {
				chosen++
			}
		}
		drawn += len(cut.Patches)
	rays:
		for range 400 {
			x, z, hit := firstHit(eye, view.Ray(random.IntN(height*16/9), random.IntN(height)), [2]float64{3996, 3600}, view.Curvature)
			const grid = 1 << -FinestLevel / 4 // points to the metre
			for _, p := range cut.Patches {
				if x0, z0, x1, z1 := span(cut, p); float64(x0) <= x*grid && x*grid <= float64(x1) && float64(z0) <= z*grid && z*grid <= float64(z1) {
					continue rays
				}
			}
			if hit {
				t.Fatalf("the ground at %g,%g is in sight, and in no patch", x, z)
			}
		}
	})
	if drawn > chosen*9/10 {
		t.Errorf("%d of %d patches were drawn", drawn, chosen)
	}
}

func TestASummitIsRefinedThoughTheMeanErrorIsSmall(t *testing.T) {
	for _, c := range []struct {
		shortfall float32 // a pixel is 10 m
		height    float64
		pitch     float64
		want      int
	}{{10, 0, 0, 64}, {30, 0, 0, 67}, {30, 2000, -30, 64}} { // from above, it stands against nothing
		view := NewView([3]float64{500, c.height, 3500}, 0, c.pitch, 60, 640, 360)
		top, below := new(Tile), new(Tile)
		top.Set(&[64]Bounds{27: {Error: 0.1, Shortfall: c.shortfall}})
		terrain := Terrain{Samples: [2]int{129, 129}, Spacing: [2]float64{8, 8}, Levels: 2, Tiles: byLevel{below, top}, SmallPatches: true}
		if got := len(terrain.Select(&view, 1).Patches); got != c.want {
			t.Errorf("%+v: got %d patches", c, got)
		}
	}
}

type byLevel []*Tile

func (l byLevel) Tile(level, _, _ int, _ float32) *Tile { return l[level] }
