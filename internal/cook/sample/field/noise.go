package field

import "math"

// gradient is Perlin's noise, roughly from -1 to 1. Lattice coordinates are masked, which makes it tile.
func (s Seed) gradient(x, z float64, mask int) float64 {
	i, u := Split(x)
	j, v := Split(z)
	corner := func(di, dj int, u, v float64) float64 {
		h := s.At((i+di)&mask, (j+dj)&mask)
		return float64(int16(h))*u + float64(int16(h>>16))*v
	}
	a, b := u*u*u*(u*(u*6-15)+10), v*v*v*(v*(v*6-15)+10)
	north := Mix(corner(0, 0, u, v), corner(1, 0, u-1, v), a)
	south := Mix(corner(0, 1, u, v-1), corner(1, 1, u-1, v-1), a)
	return Mix(north, south, b) * (2.0 / 32768)
}

// Noise sums octaves of gradient noise, the first with features of the given size. It is roughly from -1 to 1.
func (s Seed) Noise(p Point, size float64, octaves int) float64 {
	x, z, weight, sum := p.X/size+0.37, p.Z/size+0.61, 1.0, 0.0
	for o := range octaves {
		sum += weight * (s+Seed(o)).gradient(x, z, -1)
		x, z, weight = 1.6*x-1.2*z, 1.2*x+1.6*z, weight/2 // turning each octave hides the lattice
	}
	return sum
}

// A Table is a square of summed octaves that tiles, with mean 0 and standard deviation 1.
type Table struct {
	side   int
	values []float32
}

// A Spectrum describes the octaves of a Table.
type Spectrum struct {
	Side              int     // entries; a power of two
	Largest, Smallest int     // feature sizes in entries; powers of two
	Gain              float64 // the weight of each octave against the one before
	Ridged            bool    // folds each octave into sharp crests
}

// NewTable sums the octaves of a spectrum.
func NewTable(seed Seed, s Spectrum) *Table {
	t := &Table{s.Side, make([]float32, s.Side*s.Side)}
	Rows(s.Side, func(z int) {
		row := t.values[z*s.Side:][:s.Side]
		for size, weight := s.Largest, 1.0; size >= s.Smallest; size, weight = size/2, weight*s.Gain {
			octave, scale := seed.At(size, 0), 1/float64(size)
			for x := range row {
				n := octave.gradient(float64(x)*scale+octave.Unit(0), float64(z)*scale+octave.Unit(1), s.Side/size-1)
				if s.Ridged {
					n = -math.Abs(n)
				}
				row[x] += float32(n * weight)
			}
		}
	})
	var sum, squares float64
	for _, v := range t.values {
		sum, squares = sum+float64(v), squares+float64(v*v)
	}
	mean := sum / float64(len(t.values))
	deviation := math.Sqrt(squares/float64(len(t.values)) - mean*mean)
	for i, v := range t.values {
		t.values[i] = float32((float64(v) - mean) / deviation)
	}
	return t
}

// Entry reads the table without interpolating.
func (t *Table) Entry(x, z int) float64 {
	return float64(t.values[(z&(t.side-1))*t.side+x&(t.side-1)])
}

// At interpolates the table at a position given in entries.
func (t *Table) At(x, z float64) float64 {
	i, u := Split(x)
	j, v := Split(z)
	return Mix(Mix(t.Entry(i, j), t.Entry(i+1, j), u), Mix(t.Entry(i, j+1), t.Entry(i+1, j+1), u), v)
}
