package cook

import "github.com/farfield/farfield/internal/cook/srgb"

// halveRow averages two rows of texels into one of half the length.
func halveRow(dst, upper, lower [][3]uint8) {
	light, code := &srgb.Light16, &srgb.Code16
	for x := range dst {
		a, b := (*[2][3]uint8)(upper[2*x:]), (*[2][3]uint8)(lower[2*x:])
		mean := func(c int) uint8 {
			return code[uint16((uint32(light[a[0][c]])+uint32(light[a[1][c]])+uint32(light[b[0][c]])+uint32(light[b[1][c]])+2)/4)]
		}
		dst[x][0], dst[x][1], dst[x][2] = mean(0), mean(1), mean(2)
	}
}
