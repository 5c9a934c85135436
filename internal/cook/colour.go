package cook

import "math"

// linear turns sRGB into light, with 65535 for white, and encoded turns it back. Texels are averaged as light:
// the mean of the codes of black and white is far darker than the two look from afar.
var linear, encoded = transferTables()

func transferTables() (linear *[256]uint16, encoded *[1 << 16]uint8) {
	light := func(code float64) float64 {
		if code /= 255; code > 0.04045 {
			return 65535 * math.Pow((code+0.055)/1.055, 2.4)
		}
		return 65535 * code / 12.92
	}
	linear, encoded = new([256]uint16), new([1 << 16]uint8)
	next := 0
	for code := range linear {
		linear[code] = uint16(math.Round(light(float64(code))))
		for end := min(int(math.Ceil(light(float64(code)+0.5))), len(encoded)); next < end; next++ {
			encoded[next] = uint8(code)
		}
	}
	return linear, encoded
}

// halveRow averages two rows of texels into one of half the length.
func halveRow(dst, upper, lower [][3]uint8) {
	light, code := linear, encoded
	for x := range dst {
		a, b := (*[2][3]uint8)(upper[2*x:]), (*[2][3]uint8)(lower[2*x:])
		mean := func(c int) uint8 {
			return code[uint16((uint32(light[a[0][c]])+uint32(light[a[1][c]])+uint32(light[b[0][c]])+uint32(light[b[1][c]])+2)/4)]
		}
		dst[x][0], dst[x][1], dst[x][2] = mean(0), mean(1), mean(2)
	}
}
