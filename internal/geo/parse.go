package geo

import (
	"math"
	"regexp"
	"strconv"
	"strings"
)

// angle matches degrees, perhaps minutes and seconds, and perhaps a letter.
const angle = `([-+]?\d+(?:\.\d*)?)\s*(?:°\s*(?:(\d+(?:\.\d*)?)['′]\s*(?:(\d+(?:\.\d*)?)["″])?)?)?\s*([NSEW]?)`

var pairOfDegrees = regexp.MustCompile(`^` + angle + `[\s,]+` + angle + `$`)

// Parse reads a longitude and then a latitude, such as "7.42,43.73". With letters they may come in either order: "43.73N 7.42E".
// It also reads minutes and seconds: 43°43'48"N 7°25'12"E.
func Parse(text string) (longitude, latitude float64, ok bool) {
	match := pairOfDegrees.FindStringSubmatch(strings.ToUpper(strings.ReplaceAll(strings.TrimSpace(text), "−", "-")))
	if match == nil {
		return 0, 0, false
	}
	first, second := match[1:5], match[5:]
	if first[3] == "N" || first[3] == "S" {
		first, second = second, first
	}
	degrees := func(parts []string, positive, negative string) float64 {
		number := func(i int) float64 {
			v, _ := strconv.ParseFloat(parts[i], 64) // which is 0 if it is missing, and infinite if it is too large
			return v
		}
		v := number(0) + math.Copysign(number(1)/60+number(2)/3600, number(0))
		switch parts[3] {
		case "", positive:
			return v
		case negative:
			return -v
		}
		return math.NaN()
	}
	longitude, latitude = degrees(first, "E", "W"), degrees(second, "N", "S")
	return longitude, latitude, math.Abs(longitude) <= 180 && math.Abs(latitude) <= 90
}
