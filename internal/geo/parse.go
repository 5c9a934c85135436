package geo

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

var pairOfDegrees = regexp.MustCompile(`^([-+]?\d+(?:\.\d*)?)\s*°?\s*([NSEW]?)[\s,]+([-+]?\d+(?:\.\d*)?)\s*°?\s*([NSEW]?)$`)

// Parse reads a longitude and then a latitude, such as "7.42,43.73". With letters they may come in either order: "43.73N 7.42E".
func Parse(text string) (longitude, latitude float64, ok bool) {
	match := pairOfDegrees.FindStringSubmatch(strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(text), "−", "-")))
	if match == nil {
		return 0, 0, false
	}
	if match[2] == "N" || match[2] == "S" {
		match = []string{"", match[3], match[4], match[1], match[2]}
	}
	degrees := func(number, letter, positive, negative string) float64 {
		v, _ := strconv.ParseFloat(number, 64) // which is infinite if it is too large
		switch letter {
		case "", positive:
			return v
		case negative:
			return -v
		}
		return math.NaN()
	}
	longitude, latitude = degrees(match[1], match[2], "E", "W"), degrees(match[3], match[4], "N", "S")
	return longitude, latitude, math.Abs(longitude) <= 180 && math.Abs(latitude) <= 90
}
