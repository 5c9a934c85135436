package far

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/proxy"
)

const (
	spruce = iota
	bush
	house
	grass
)

func testInfo(nx, nz int) *assets.Info {
	return &assets.Info{Samples: [2]int{nx + 1, nz + 1}, Spacing: [2]float64{256, 256}, CellSize: 256, Models: []assets.Model{
		spruce: {Max: [3]float32{8, 20, 8}, Far: assets.FarImpostor, Card: assets.Card{Plant: true, Radius: 4, HalfHeight: 10}},
		bush:   {Max: [3]float32{4, 3, 4}, Far: assets.FarImpostor, Card: assets.Card{Plant: true, Radius: 2, HalfHeight: 1.5}},
		house:  {Max: [3]float32{10, 10, 10}, Far: assets.FarSolid, Shape: assets.Shape{Vertices: make([]assets.ShapeVertex, 16)}},
		grass:  {Max: [3]float32{1, 1, 1}},
	}}
}

type block struct {
	standIns  []assets.StandIn
	low, high float32
}

// grow adds the cells in an order that depends on seed.
func grow(info *assets.Info, seed uint64, cell func(x, z int) []assets.Object) map[assets.Address]block {
	blocks := map[assets.Address]block{}
	tree := Tree{Info: info, Put: func(level, x, z int, s []assets.StandIn, low, high float32) error {
		blocks[assets.Address{Level: level, X: x, Z: z}] = block{s, low, high}
		return nil
	}}
	nx, nz := info.Grid(assets.Cells, 0)
	for _, i := range rand.New(rand.NewPCG(seed, 0)).Perm(nx * nz) {
		_ = tree.Add(i%nx, i/nx, cell(i%nx, i/nx)) // only Put can fail
	}
	return blocks
}

func scatter(x, z, n int, models ...uint32) (objects []assets.Object) {
	r := rand.New(rand.NewPCG(uint64(x), uint64(z)))
	for range n {
		objects = append(objects, assets.Object{
			ID: r.Uint64(), Position: [3]float32{256 * r.Float32(), 0, 256 * r.Float32()}, Scale: 0.7 + 0.6*r.Float32(), Model: models[r.IntN(len(models))],
		})
	}
	return objects
}

func TestEveryPlantIsCountedInTheBinThatAChangeWouldName(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		nx, nz, n := rapid.IntRange(1, 6).Draw(t, "nx"), rapid.IntRange(1, 6).Draw(t, "nz"), rapid.IntRange(1, 40).Draw(t, "n")
		info := testInfo(nx, nz)
		cell := func(x, z int) []assets.Object { return scatter(x, z, n*((x+z+1)%3), spruce, bush, house, grass) }
		blocks, other := grow(info, 0, cell), grow(info, rapid.Uint64().Draw(t, "order"), cell)
		balance := map[[4]int]int{}
		for a, b := range blocks {
			if !slices.Equal(b.standIns, other[a].standIns) {
				t.Fatalf("%v depends on the order of the cells", a)
			}
			for _, s := range b.standIns {
				if s.Bin > 0 {
					balance[[4]int{a.Level, a.X, a.Z, int(s.Bin) - 1}] += int(s.Count)
				}
			}
		}
		for i := range nx * nz {
			x, z := i%nx, i/nx
			for _, o := range cell(x, z) {
				for level := 1; level < info.Levels(assets.Proxies) && o.Model <= bush; level++ {
					balance[[4]int{level, x >> level, z >> level, proxy.Bin(256, level, z, o.Position[2])*bins + proxy.Bin(256, level, x, o.Position[0])}]--
				}
			}
		}
		for bin, n := range balance {
			if n != 0 {
				t.Fatalf("bin %v counts %d plants too many", bin, n)
			}
		}
	})
}

func TestABinSaysHowEvenlyItsPlantsStand(t *testing.T) {
	const level = 3
	lattice := func(_, _ int) (objects []assets.Object) {
		for i := range 16 * 16 {
			objects = append(objects, assets.Object{ID: uint64(i), Position: [3]float32{float32(i%16*16 + 8), 0, float32(i/16*16 + 8)}, Scale: 1})
		}
		return objects
	}
	// A quarter of each bin, which is a third of a cell wide.
	corners := func(x, z int) []assets.Object {
		return slices.DeleteFunc(scatter(x, z, 2000, spruce), func(o assets.Object) bool {
			return proxy.Bin(256, level-1, x, o.Position[0])%2+proxy.Bin(256, level-1, z, o.Position[2])%2 != 0
		})
	}
	for name, c := range map[string]struct {
		cell             func(x, z int) []assets.Object
		spread, crowding float64
	}{
		"at random": {func(x, z int) []assets.Object { return scatter(x, z, 1000, spruce) }, 1, 1},
		"planted":   {lattice, 1, 0},
		"in clumps": {corners, 0.5, 1},
	} {
		var spread, crowding float64
		for _, s := range grow(testInfo(8, 8), 0, c.cell)[assets.Address{Level: level}].standIns {
			spread += float64(s.Spread) / assets.FullSpread / (bins * bins)
			crowding += float64(s.Crowding) / assets.RandomCrowding / (bins * bins)
		}
		if math.Abs(spread-c.spread) > 0.05 || math.Abs(crowding-c.crowding) > 0.05 {
			t.Errorf("plants %s have a spread of %.2f and a crowding of %.2f, want %g and %g", name, spread, crowding, c.spread, c.crowding)
		}
	}
}

func TestSolidsStayUntilTheyAreSmallAndTheLargestFillAFullBlock(t *testing.T) {
	info := testInfo(64, 1)
	blocks := grow(info, 0, func(x, z int) []assets.Object {
		switch x {
		case 0:
			return []assets.Object{{ID: 1, Scale: 1, Model: house}, {ID: 2, Scale: 0.15, Model: house}}
		case 5:
			return []assets.Object{{ID: 3, Position: [3]float32{0, 50, 0}, Scale: 1, Model: grass}}
		case 63:
			return scatter(x, z, 6000, house)
		}
		return nil
	})
	for level, want := range []int{2, 2, 1, 1, 1, 0} {
		if got := blocks[assets.Address{Level: level}].standIns; len(got) != want {
			t.Errorf("level %d shows %v", level, got)
		}
	}
	if lawn, top := blocks[assets.Address{X: 5}], blocks[assets.Address{Level: 6}]; lawn.standIns != nil || lawn.low != 50 || top.high != 51 {
		t.Errorf("the grass has the proxy %v, and the top one reaches %g m", lawn, top.high)
	}
	if _, ok := blocks[assets.Address{X: 1}]; ok {
		t.Error("an empty cell has a proxy")
	}
	town := blocks[assets.Address{X: 63}].standIns
	if len(town) != assets.MaxProxyVertices/16 || slices.ContainsFunc(town, func(s assets.StandIn) bool { return s.Scale < 0.87 }) {
		t.Errorf("the town has %d houses, or small ones among them", len(town))
	}
}
