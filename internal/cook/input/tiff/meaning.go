package tiff

import (
	"encoding/xml"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/farfield/farfield/internal/cook/input/raster"
)

// GeoTIFF's keys.
const (
	keyModel          = 1024
	keyRasterType     = 1025
	keyGeographic     = 2048
	keyProjected      = 3072
	keyLinearUnit     = 3076
	keyLinearUnitSize = 3077
	keyVertical       = 4096
	keyVerticalUnit   = 4099

	userDefined = 32767
)

// units gives metres by EPSG code: of units, and of the vertical systems that are in feet.
var units = map[int64]float64{
	9001: 1, 9002: raster.Foot, 9003: raster.SurveyFoot, 9005: 0.3047972654, 9036: 1000,
	5702: raster.SurveyFoot, 6360: raster.SurveyFoot, 8052: raster.SurveyFoot, 8050: raster.Foot, 8228: raster.Foot,
}

// describe says what the samples mean: colours, voids, units and place.
func (d *directory) describe(l *layout) error {
	if err := d.colours(l); err != nil {
		return err
	}
	if mark, err := strconv.ParseFloat(strings.Replace(strings.TrimSpace(d.text(tagNodata)), ",", ".", 1), 64); err == nil {
		l.Nodata = []float32{float32(mark)}
	}
	keys := d.geoKeys()
	if l.HeightUnit = units[keys[keyVerticalUnit]]; l.HeightUnit == 0 && keys[keyVertical] != 0 {
		if l.HeightUnit = units[keys[keyVertical]]; l.HeightUnit == 0 {
			l.HeightUnit = 1
		}
	}
	d.bandMetadata(l.Raster)
	if toMap, ok := d.transform(); ok {
		if keys[keyRasterType] == 2 { // coordinates are those of the pixels' centres
			toMap = raster.Scaling(1, 1, -0.5, -0.5).Then(toMap)
		}
		l.Geo = &raster.Geo{ToMap: toMap, CRS: d.crs(keys)}
	}
	return nil
}

func (d *directory) colours(l *layout) error {
	const whiteIsZero, blackIsZero, rgb, palette, yCbCr = 0, 1, 2, 3, 6
	colours := 1
	switch kind := d.number(tagPhotometric, blackIsZero); {
	case l.Bands >= 3 && (kind == rgb || kind == yCbCr && d.number(tagCompression, 1) == jpegCompression && !l.Planar):
		l.RGB, colours = true, 3
	case kind == palette:
		table := d.numbers(tagPalette)
		for i, n := 0, len(table)/3; i < min(n, 1<<16); i++ {
			l.Palette = append(l.Palette, [4]uint8{uint8(table[i] >> 8), uint8(table[n+i] >> 8), uint8(table[2*n+i] >> 8), 255})
		}
	case kind != whiteIsZero && kind != blackIsZero:
		return UnsupportedError(fmt.Sprintf("TIFF colour space %d", kind))
	}
	if i := slices.IndexFunc(d.numbers(tagExtraSamples), func(kind int64) bool { return kind == 1 || kind == 2 }); i >= 0 && colours+i < l.Bands {
		l.Alpha = colours + i
	}
	if l.packed() {
		l.White = float64(int(1)<<l.bits - 1)
	}
	return nil
}

// geoKeys returns the keys' values; for a double, its index in tagGeoDoubles plus one.
func (d *directory) geoKeys() map[int64]int64 {
	keys, list := map[int64]int64{}, d.numbers(tagGeoKeys)
	for i := 4; i+4 <= len(list); i += 4 {
		switch list[i+1] {
		case 0:
			keys[list[i]] = list[i+3]
		case tagGeoDoubles:
			keys[list[i]] = list[i+3] + 1
		}
	}
	return keys
}

func (d *directory) transform() (toMap raster.Affine, ok bool) {
	if scale, tie := d.doubles(tagPixelScale), d.doubles(tagTiepoints); len(scale) >= 2 && len(tie) >= 6 {
		toMap = raster.Scaling(1, 1, -tie[0], -tie[1]).Then(raster.Scaling(scale[0], -scale[1], tie[3], tie[4]))
	} else if m := d.doubles(tagTransform); len(m) == 16 {
		toMap = raster.Affine{m[3], m[0], m[1], m[7], m[4], m[5]}
	}
	return toMap, toMap.Valid()
}

func (d *directory) crs(keys map[int64]int64) raster.CRS {
	code := func(key int64) int {
		if keys[key] >= userDefined {
			return 0
		}
		return int(keys[key])
	}
	const projected, geographic = 1, 2
	if model := keys[keyModel]; model == geographic || model == 0 && keys[keyProjected] == 0 && keys[keyGeographic] != 0 {
		return raster.CRS{Degrees: true, EPSG: code(keyGeographic)}
	}
	crs := raster.CRS{EPSG: code(keyProjected), Unit: units[keys[keyLinearUnit]]}
	// Where the code implies the unit, writers leave the unit out. It is then in the name: "zone 3 (ftUS) + NAVD88".
	name, _, _ := strings.Cut(d.text(tagGeoText), " + ")
	doubles := d.doubles(tagGeoDoubles)
	switch i := keys[keyLinearUnitSize]; {
	case crs.Unit != 0:
	case i > 0 && i <= int64(len(doubles)) && doubles[i-1] > 0:
		crs.Unit = doubles[i-1]
	case strings.Contains(name, "(ftUS)"):
		crs.Unit = raster.SurveyFoot
	case strings.Contains(name, "(ft)"):
		crs.Unit = raster.Foot
	case keys[keyModel] == projected && name != "", crs.EPSG/200 == 32600/200: // or UTM
		crs.Unit = 1
	}
	return crs
}

// bandMetadata reads the first band's scale, offset and unit from GDAL's notes.
func (d *directory) bandMetadata(r *raster.Raster) {
	var notes struct {
		Items []struct {
			Sample string `xml:"sample,attr"`
			Role   string `xml:"role,attr"`
			Value  string `xml:",chardata"`
		} `xml:"Item"`
	}
	_ = xml.Unmarshal([]byte(d.text(tagMetadata)), &notes) // they are optional, and most files have none
	for _, item := range notes.Items {
		value := strings.ToLower(strings.TrimSpace(item.Value))
		number, err := strconv.ParseFloat(value, 64)
		finite := err == nil && math.Abs(number) < 1e15
		switch {
		case item.Sample != "0":
		case item.Role == "scale" && finite && number != 0:
			r.Scale = number
		case item.Role == "offset" && finite:
			r.Offset = number
		case item.Role == "unittype" && raster.UnitNamed(value) != 0:
			r.HeightUnit = raster.UnitNamed(value)
		}
	}
}
