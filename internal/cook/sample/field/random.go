package field

const golden = 0x9e3779b97f4a7c15

// scramble is the finaliser of SplitMix64 (Steele, Lea and Flood): every bit in affects every bit out.
func scramble(v uint64) uint64 {
	v = (v ^ v>>30) * 0xbf58476d1ce4e5b9
	v = (v ^ v>>27) * 0x94d049bb133111eb
	return v ^ v>>31
}

// A Seed names a family of random numbers.
type Seed uint64

// At derives the seed of a lattice point, or of any pair of numbers.
func (s Seed) At(a, b int) Seed {
	return Seed(scramble(uint64(s) + golden + uint64(a)*0xd1b54a32d192ed03 + uint64(b)*0x8cb92ba72f3d8dd7))
}

// For derives the seed of a purpose, so that adding a use of randomness disturbs no other.
func (s Seed) For(purpose string) Seed {
	for i, c := range []byte(purpose) {
		s = s.At(i, int(c))
	}
	return s
}

// Unit reads one of the four independent numbers in a derived seed, i from 0 to 3, as a number from 0 up to 1.
func (s Seed) Unit(i uint) float64 { return float64(uint16(s>>(16*i))) / 65536 }

// Rand starts a sequence.
func (s Seed) Rand() *Rand { return &Rand{uint64(s)} }

// A Rand is a sequence of random numbers for one goroutine.
type Rand struct{ state uint64 }

// Seed draws a new seed.
func (r *Rand) Seed() Seed {
	r.state += golden
	return Seed(scramble(r.state))
}

// Range draws a number from low up to high.
func (r *Rand) Range(low, high float64) float64 {
	return low + (high-low)*float64(int64(r.Seed()>>11))/(1<<53)
}

// Below draws a whole number from 0 to n-1.
func (r *Rand) Below(n int) int { return int(r.Range(0, float64(n))) }

// Chance is true with probability p.
func (r *Rand) Chance(p float64) bool { return r.Range(0, 1) < p }

// Pick draws one of the choices.
func Pick[T any](r *Rand, choices ...T) T { return choices[r.Below(len(choices))] }
