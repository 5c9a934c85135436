package bc

// fit finds a line of two or three steps through 1 to 16 colours.
func fit(texels [][3]uint8, steps int32) line {
	var sr, sg, sb, rr, gg, bb, rg, rb, gb int32
	for i := range texels {
		r, g, b := int32(texels[i][0]), int32(texels[i][1]), int32(texels[i][2])
		sr, sg, sb = sr+r, sg+g, sb+b
		rr, gg, bb = rr+r*r, gg+g*g, bb+b*b
		rg, rb, gb = rg+r*g, rb+r*b, gb+g*b
	}
	// Every sum of squares from here on is n times too large, which keeps it whole.
	n := int32(len(texels))
	rr, gg, bb, rg, rb, gb = n*rr-sr*sr, n*gg-sg*sg, n*bb-sb*sb, n*rg-sr*sg, n*rb-sr*sb, n*gb-sg*sb
	each := 1 / float32(n)
	mean := vector{float32(sr) * each, float32(sg) * each, float32(sb) * each}
	spread := float32(rr+gg+bb) * each

	flat, miss := oneColour(mean, steps)
	if spread == 0 {
		return flat
	}
	axis := principalAxis(float32(rr), float32(gg), float32(bb), float32(rg), float32(rb), float32(gb))
	s := sortAlong(texels, axis, steps)

	// Regress each channel on the step.
	f := regression{
		meanStep: float32(s.k) * each / float32(steps),
		variance: float32(n*s.kk-s.k*s.k) * each * each / float32(steps*steps),
	}
	if f.variance == 0 {
		return flat
	}
	perRise := each * each / (f.variance * float32(steps))
	r0, r1 := f.ends(&five, mean.r, float32(n*s.kr-s.k*sr)*perRise)
	g0, g1 := f.ends(&six, mean.g, float32(n*s.kg-s.k*sg)*perRise)
	b0, b1 := f.ends(&five, mean.b, float32(n*s.kb-s.k*sb)*perRise)
	from := vector{five.value[r0], six.value[g0], five.value[b0]}
	to := vector{five.value[r1], six.value[g1], five.value[b1]}
	if from == to {
		return flat
	}

	chosen, gain := nearestSteps(texels, from, to.minus(from), steps)
	if off := mean.minus(from); float32(n)*off.dot(off)-gain >= float32(n)*miss {
		return flat // both errors also include spread
	}
	return line{pack(r0, g0, b0), pack(r1, g1, b1), chosen}
}

type vector struct{ r, g, b float32 }

func (v vector) dot(w vector) float32  { return v.r*w.r + v.g*w.g + v.b*w.b }
func (v vector) minus(w vector) vector { return vector{v.r - w.r, v.g - w.g, v.b - w.b} }

func pack(r, g, b uint8) uint16 { return uint16(r)<<11 | uint16(g)<<5 | uint16(b) }

// principalAxis multiplies the strongest row of a covariance matrix by the matrix twice, which turns it nearly into
// the direction of greatest spread. The result has a length of about a thousand.
func principalAxis(rr, gg, bb, rg, rb, gb float32) vector {
	red, green, blue := vector{rr, rg, rb}, vector{rg, gg, gb}, vector{rb, gb, bb}
	v := green
	if rr > gg && rr > bb {
		v = red
	} else if bb > gg {
		v = blue
	}
	v = vector{red.dot(v), green.dot(v), blue.dot(v)}
	v = vector{red.dot(v), green.dot(v), blue.dot(v)}
	trace := rr + gg + bb
	scale := 2048 / (trace * trace * trace)
	return vector{v.r * scale, v.g * scale, v.b * scale}
}

// stepSums are sums over the texels of their step k, its square, and its product with each channel.
type stepSums struct{ k, kk, kr, kg, kb int32 }

// sortAlong cuts the texels' extent along an axis into steps+1 equal parts.
func sortAlong(texels [][3]uint8, axis vector, steps int32) stepSums {
	ar, ag, ab := int32(axis.r), int32(axis.g), int32(axis.b)
	var along [16]int32
	low, high := int32(1<<30), int32(-1<<30)
	for i := range texels {
		t := ar*int32(texels[i][0]) + ag*int32(texels[i][1]) + ab*int32(texels[i][2])
		along[i&15], low, high = t, min(low, t), max(high, t)
	}
	scale := int64(steps+1) << 32 / int64(high-low+1)
	var sk, kk, kr, kg, kb int32
	for i := range texels {
		k := int32(int64(along[i&15]-low) * scale >> 32)
		sk, kk = sk+k, kk+k*k
		kr, kg, kb = kr+k*int32(texels[i][0]), kg+k*int32(texels[i][1]), kb+k*int32(texels[i][2])
	}
	return stepSums{sk, kk, kr, kg, kb}
}

// A regression describes the texels' places on the line, from 0 to 1.
type regression struct{ meanStep, variance float32 }

// ends rounds the ends of one channel of the best line, which has the given mean and rises by rise.
// The mean squared error that rounding adds is (error of the mean)² + variance × (error of the rise)².
func (f regression) ends(d *depth, mean, rise float32) (from, to uint8) {
	start := mean - rise*f.meanStep
	a, b := d.below[byteOf(start)], d.below[byteOf(start+rise)]
	cost := func(i, j uint8) int64 {
		r := d.value[a+i] - d.value[b+j]
		m := d.value[a+i] - r*f.meanStep - mean
		// The choice rides in the low bits, so that the least is found without a branch.
		return int64((m*m+f.variance*(r+rise)*(r+rise))*256)<<2 | int64(i<<1|j)
	}
	best := uint8(min(cost(0, 0), cost(0, 1), cost(1, 0), cost(1, 1)))
	return a + best>>1&1, b + best&1
}

// nearestSteps gives each texel its nearest step, and returns how much less the squared error is than with step 0.
func nearestSteps(texels [][3]uint8, from, span vector, steps int32) (chosen uint32, gain float32) {
	const one = 1 << 16
	length := span.dot(span)
	scale := one * float32(steps) / length
	ar, ag, ab := int32(span.r*scale), int32(span.g*scale), int32(span.b*scale)
	origin := ar*int32(from.r) + ag*int32(from.g) + ab*int32(from.b)
	var sum int64
	for i := len(texels) - 1; i >= 0; i-- {
		t := ar*int32(texels[i][0]) + ag*int32(texels[i][1]) + ab*int32(texels[i][2]) - origin
		k := min(max((t+one/2)>>16, 0), steps)
		chosen = chosen<<2 | uint32(k)
		sum += int64(k * (2*t - k*one))
	}
	return chosen, float32(sum) * length / (one * float32(steps*steps))
}

// oneColour returns the line whose first step is nearest to a colour, and the square of the distance.
func oneColour(c vector, steps int32) (line, float32) {
	table := steps & 1
	r, g, b := &five.mix[table][byteOf(c.r+0.5)], &six.mix[table][byteOf(c.g+0.5)], &five.mix[table][byteOf(c.b+0.5)]
	miss := c.minus(vector{r.value, g.value, b.value})
	return line{pack(r.from, g.from, b.from), pack(r.to, g.to, b.to), lowBits}, miss.dot(miss)
}

func byteOf(v float32) uint8 { return uint8(min(max(int32(v), 0), 255)) }

// A depth holds the tables for a channel of 5 or 6 bits.
type depth struct {
	value [256]float32 // of each code, from 0 to 255
	below [256]uint8   // the code at or below a value, but never the last one
	mix   [2][256]mix  // for lines of two steps and of three
}

// A mix is a pair of ends, and the value one step from the first.
type mix struct {
	from, to uint8
	value    float32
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
			least := float32(1 << 20)
			// Ends far apart could come closer still, but GPUs differ in how exactly they mix.
			near := int(d.below[v])
			for from := max(near-1, 0); from <= min(near+2, codes-1); from++ {
				for to := max(near-1, 0); to <= min(near+2, codes-1); to++ {
					rise := d.value[to] - d.value[from]
					value := d.value[from] + rise/float32(2+table)
					if cost := (value-float32(v))*(value-float32(v)) + rise*rise/4096; cost < least {
						least, d.mix[table][v] = cost, mix{uint8(from), uint8(to), value}
					}
				}
			}
		}
	}
	return d
}
