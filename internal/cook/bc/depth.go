package bc

// A depth holds the tables for a channel of 5 or 6 bits.
type depth struct {
	value [256]float32 // of each code, from 0 to 255
	below [256]uint8   // the code at or below a value, but never the last one
	mix   [2][256]mix  // for lines of two steps and of three
}

// A mix is a pair of ends, and the value one step from the first. lanes.c reads it as one word.
type mix struct {
	from, to uint8
	sixths   uint16
}

var five, six = newDepth(5), newDepth(6)

func newDepth(bits int) (d depth) {
	codes := 1 << bits
	for code := range codes {
		v := widen(uint16(code), bits)
		d.value[code] = float32(v)
		for i := int(v); i < 256 && code < codes-1; i++ {
			d.below[i] = uint8(code)
		}
	}
	for table := range d.mix {
		for v := range 256 {
			least := 1 << 30
			// Ends far apart could come closer still, but GPUs differ in how exactly they mix.
			near := int(d.below[v])
			for from := max(near-1, 0); from <= min(near+2, codes-1); from++ {
				for to := max(near-1, 0); to <= min(near+2, codes-1); to++ {
					rise := int(d.value[to] - d.value[from])
					sixths := 6*int(d.value[from]) + 6*rise/(2+table)
					if cost := 114*(sixths-6*v)*(sixths-6*v) + rise*rise; cost < least {
						least, d.mix[table][v] = cost, mix{uint8(from), uint8(to), uint16(sixths)}
					}
				}
			}
		}
	}
	return d
}
