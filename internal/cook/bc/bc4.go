package bc

// EncodeBC4 compresses one channel, in which 65535 stands for 1. The ends have 8 bits, but the steps between them are
// finer, so a gentle slope keeps more than 8 and shows no bands.
func EncodeBC4(values *[16]uint16) uint64 {
	least, most := values[0], values[0]
	for _, v := range values {
		least, most = min(least, v), max(most, v)
	}
	// The extremes are one texel each: ends a little inside them bring the steps closer for all the others.
	inset := int32(most-least) / 32
	low, high := (int32(least)+inset)/257, (int32(most)-inset+256)/257
	if low == high {
		return uint64(high) | uint64(low)<<8
	}
	halfSteps := 14 / float32((high-low)*257)
	var codes uint64
	for i := len(values) - 1; i >= 0; i-- {
		step := nearest(int32(values[i])-low*257, halfSteps, 7)
		codes = codes<<3 | uint64("\x01\x07\x06\x05\x04\x03\x02\x00"[step])
	}
	return uint64(high) | uint64(low)<<8 | codes<<16
}

// DecodeBC4 expands a block into values from 0 to 1.
func DecodeBC4(values *[16]float32, block uint64) {
	a, b := float32(uint8(block))/255, float32(uint8(block>>8))/255
	palette, steps := [8]float32{0: a, 1: b, 7: 1}, 5
	if a > b {
		steps = 7
	}
	for i := 1; i < steps; i++ {
		palette[i+1] = a + (b-a)*float32(i)/float32(steps)
	}
	for i := range values {
		values[i] = palette[block>>(16+3*i)&7]
	}
}
