package bc

// This file and lanes.c do the same arithmetic in the same order. Every product that goes into a sum is wrapped in
// float32(), which forbids fusing the two into one instruction: that rounds differently, and only some processors do it.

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
	mean := vector{float32(sr), float32(sg), float32(sb)}.times(each)

	flat, miss := oneColour(mean, steps)
	if rr+gg+bb == 0 {
		return flat
	}
	axis := principalAxis(float32(rr), float32(gg), float32(bb), float32(rg), float32(rb), float32(gb))
	s := sortAlong(texels, axis, steps)

	// Regress each channel on the step.
	spread := n*s.kk - s.k*s.k
	if spread == 0 {
		return flat
	}
	perStep := each / float32(steps)
	f := regression{meanStep: float32(s.k) * perStep, variance: float32(spread) * (perStep * perStep)}
	rise := vector{float32(n*s.kr - s.k*sr), float32(n*s.kg - s.k*sg), float32(n*s.kb - s.k*sb)}.times(float32(steps) / float32(spread))
	r0, r1 := f.ends(&five, mean.r, rise.r)
	g0, g1 := f.ends(&six, mean.g, rise.g)
	b0, b1 := f.ends(&five, mean.b, rise.b)
	from := vector{five.value[r0], six.value[g0], five.value[b0]}
	to := vector{five.value[r1], six.value[g1], five.value[b1]}
	if from == to {
		return flat
	}

	chosen, gain := nearestSteps(texels, from, to.minus(from), steps)
	if off := mean.minus(from); off.dot(off)-float32(gain*each) >= miss {
		return flat // both errors also include the texels' variance
	}
	return line{pack(r0, g0, b0), pack(r1, g1, b1), chosen}
}

type vector struct{ r, g, b float32 }

func (v vector) dot(w vector) float32  { return float32(v.r*w.r) + float32(v.g*w.g) + float32(v.b*w.b) }
func (v vector) minus(w vector) vector { return vector{v.r - w.r, v.g - w.g, v.b - w.b} }
func (v vector) times(f float32) vector {
	return vector{float32(v.r * f), float32(v.g * f), float32(v.b * f)}
}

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
	return v.times(2048 / (trace * trace * trace))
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
	// The extent is under 2²⁰, so the 1 outweighs rounding and no texel gets beyond the last step.
	scale := float32(steps+1) / float32(high-low+1)
	var sk, kk, kr, kg, kb int32
	for i := range texels {
		k := int32(float32(along[i&15]-low) * scale)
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
	start := mean - float32(rise*f.meanStep)
	a, b := d.below[byteOf(start)], d.below[byteOf(start+rise)]
	cost := func(i, j uint8) int32 {
		r := d.value[b+j] - d.value[a+i]
		m := d.value[a+i] + float32(r*f.meanStep) - mean
		// The choice rides in the low bits, so that the least is found without a branch.
		return int32((float32(m*m)+float32(f.variance*(r-rise)*(r-rise)))*256)<<2 | int32(i<<1|j)
	}
	best := uint8(min(cost(0, 0), cost(0, 1), cost(1, 0), cost(1, 1)))
	return a + best>>1&1, b + best&1
}

// nearestSteps gives each texel its nearest step, and returns how much less the squared error is than with step 0.
func nearestSteps(texels [][3]uint8, from, span vector, steps int32) (chosen uint32, gain float32) {
	ar, ag, ab, origin, length := int32(span.r), int32(span.g), int32(span.b), int32(span.dot(from)), span.dot(span)
	halfSteps := float32(2*steps) / length
	var kt, kk int32
	for i := len(texels) - 1; i >= 0; i-- {
		t := ar*int32(texels[i][0]) + ag*int32(texels[i][1]) + ab*int32(texels[i][2]) - origin
		k := nearest(t, halfSteps, steps)
		chosen, kt, kk = chosen<<2|uint32(k), kt+k*t, kk+k*k
	}
	return chosen, float32(2*steps*kt-kk*int32(length)) / float32(steps*steps)
}

// nearest returns the step from 0 to last that is nearest to t, each unit of which is worth so many half steps.
func nearest(t int32, halfSteps float32, last int32) int32 {
	return min(max((int32(float32(t)*halfSteps)+1)>>1, 0), last)
}

// oneColour returns the line whose first step is nearest to a colour, and the square of the distance.
func oneColour(c vector, steps int32) (line, float32) {
	table := steps & 1
	r, g, b := &five.mix[table][byteOf(c.r+0.5)], &six.mix[table][byteOf(c.g+0.5)], &five.mix[table][byteOf(c.b+0.5)]
	miss := c.minus(vector{float32(r.sixths), float32(g.sixths), float32(b.sixths)}.times(1.0 / 6))
	return line{pack(r.from, g.from, b.from), pack(r.to, g.to, b.to), lowBits}, miss.dot(miss)
}

func byteOf(v float32) uint8 { return uint8(min(max(int32(v), 0), 255)) }
