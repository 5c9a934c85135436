package cook

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestVectorGaugeEqualsThePortableOne(t *testing.T) {
	for columns := 2; columns < 40; columns++ {
		var vector, portable gauge
		ground := make([]int32, columns)
		for _, g := range []*gauge{&vector, &portable} {
			random := rand.New(rand.NewPCG(1, uint64(columns)))
			g.reset(2, columns)
			for i := range ground {
				ground[i], g.u[i] = random.Int32N(2e6)-1e6, random.Float64()
				for _, row := range [][]float64{g.base, g.descent, g.twist, g.above, g.squares, g.highest} {
					row[i] = random.NormFloat64() * 1e6
				}
			}
		}
		vector.subtract(ground, 0.37)
		vector.integrate()
		portable.subtractFrom(0, ground, 0.37)
		portable.integrateFrom(0)
		if !slices.Equal(vector.below, portable.below) || !slices.Equal(vector.highest, portable.highest) || !slices.Equal(vector.squares, portable.squares) {
			t.Fatalf("with %d columns the vector code gives\n%v, and the portable\n%v", columns, vector, portable)
		}
	}
}
