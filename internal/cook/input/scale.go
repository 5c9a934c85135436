package input

import (
	"context"
	"fmt"
	"math"

	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/input/format"
	"github.com/farfield/farfield/internal/cook/input/raster"
)

const (
	// usualSlope is the most, as a mean along rows, that an assumed scale makes of the ground: that of high mountains.
	usualSlope = 0.4
	// highestLand is more metres than any height on Earth. Unsigned samples above it are fractions of a range.
	highestLand = 9000
	// usualRange is the metres that such a range is taken to span, when nothing else is known.
	usualRange = 1000
)

// heightEncodings gives the scale and the offset, in metres, of the number that red, green and blue make together.
var heightEncodings = map[string][2]float64{"terrain-rgb": {0.1, -10000}, "terrarium": {1.0 / 256, -32768}}

// applyEncoding gives a tile what --height-encoding and --nodata say of its samples.
func (b *builder) applyEncoding(t *raster.Raster) error {
	encoding, packed := heightEncodings[b.flags.HeightEncoding]
	if !packed {
		if b.flags.Nodata != nil {
			t.Nodata = append(t.Nodata, float32(*b.flags.Nodata))
		}
		return nil
	}
	if t.RGB == nil && t.Bands >= 3 {
		t.RGB = raster.InOrder
	}
	if t.Type != raster.U8 || t.RGB == nil && t.Palette == nil {
		return cli.Usagef("--height-encoding is for pictures in 8-bit colour, and %s is not one; leave it out", t.Name)
	} else if b.flags.HeightRange != nil {
		return cli.Usagef("--height-encoding fixes the heights, so it cannot go with --height-range; leave one out")
	}
	t.HeightsInRGB, t.Scale, t.Offset, t.HeightUnit = true, encoding[0], encoding[1], 1
	for i := range t.Nodata {
		t.Nodata[i] *= 0x010101 // all three bands hold it
	}
	if b.flags.Nodata != nil { // which is a height here
		t.Nodata = append(t.Nodata, float32(math.Round((*b.flags.Nodata-t.Offset)/t.Scale)))
	}
	return nil
}

// chooseUnit makes a tile give metres above its datum.
func (b *builder) chooseUnit(t *raster.Raster) error {
	unit, isFirst := t.HeightUnit, t == b.land.tiles[0]
	switch {
	case b.flags.HeightRange != nil: // which speaks of the stored numbers
		t.Scale, t.Offset, t.Depths, unit = 1, 0, false, 1
	case b.flags.HeightUnit != "":
		unit = raster.UnitNamed(b.flags.HeightUnit)
	case t.UnknownUnit != "":
		return fmt.Errorf("%s: its heights are in %.40q, which is no unit that Farfield knows; set --height-unit", t.Name, t.UnknownUnit)
	case unit == 0 && t.Geo != nil && math.Abs(t.Geo.CRS.Unit-raster.Foot) < 1e-3:
		unit = t.Geo.CRS.Unit
		if isFirst {
			b.sayf("%s: assuming heights in feet, like its coordinates; else set --height-unit m", t.Name)
		}
	case unit == 0:
		unit = 1
	case unit != 1 && isFirst:
		b.sayf("%s: its heights are in units of %.4g m, and become metres", t.Name, unit)
	}
	if t.Depths {
		unit = -unit
	}
	t.Scale, t.Offset = t.Scale*unit, t.Offset*unit
	if t.Scale == 0 || !(math.Abs(t.Scale)+math.Abs(t.Offset) < 1e15) {
		return fmt.Errorf("%s: it gives its samples the scale %g and the offset %g; correct them with `gdal_translate -a_scale`", t.Name, t.Scale, t.Offset)
	}
	return nil
}

// chooseScale settles the spacing, and the metres that the samples stand for.
func (b *builder) chooseScale(ctx context.Context) error {
	l := &b.land
	spacing, err := b.statedSpacing(ctx)
	if err != nil {
		return err
	}
	if err := b.chooseRange(spacing[0]); err != nil {
		return err
	}
	if spacing[0] == 0 {
		s := min(roundUp(max(1, l.stats.Step*l.scale/usualSlope)), 100)
		spacing = [2]float64{s, s}
		b.sayf("%s: assuming %g m between samples, which gives it natural slopes; else set --spacing", l.name, s)
	}
	b.world.Spacing = spacing
	if first := l.tiles[0]; first.Type.Bytes() == 1 && !first.HeightsInRGB {
		b.sayf("%s: warning: it has 8-bit heights, so one level is %.4g m and gentle slopes show terraces; export 16 bits if you can",
			l.name, math.Abs(l.scale*first.Scale))
	}
	return nil
}

// statedSpacing returns the metres between samples that the user or the file gives, or zeros.
func (b *builder) statedSpacing(ctx context.Context) (spacing [2]float64, err error) {
	l := &b.land
	// No easting in a UTM zone is as small as a longitude, so such a file is mislabelled. Other systems are believed.
	if l.geo != nil && (!l.geo.CRS.Known() || raster.BuiltinOf(l.geo.CRS.EPSG).Zone != 0) && b.looksLikeDegrees() {
		l.geo.CRS = raster.BuiltinOf(raster.WGS84).CRS()
		if b.flags.Spacing == nil {
			b.sayf("%s: assuming that its cells of %.3g are degrees; else set --spacing", l.name, l.geo.ToMap.Steps()[0])
		}
	}
	if s := b.flags.Spacing; s != nil {
		return [2]float64{s[0], s[len(s)-1]}, nil
	}
	if l.geo == nil {
		return spacing, nil
	}
	crs, toMap, size := l.geo.CRS, l.geo.ToMap, l.Bounds().Size()
	x, y := toMap.Apply(float64(size.X)/2, float64(size.Y)/2)
	toMetres := raster.Scaling(crs.Unit, crs.Unit, 0, 0)
	switch {
	case crs.Angular && math.Abs(y*crs.Unit) >= 90:
		return spacing, fmt.Errorf("%s: it claims to be in degrees, but lies at latitude %g; set --spacing", l.name, y*crs.Unit)
	case crs.Angular:
		east, north := crs.MetresPerUnit(y)
		toMetres = raster.Scaling(east, north, 0, 0)
	case crs.Distorted:
		if toMetres, err = format.TrueScale(ctx, crs, x, y); err != nil {
			return spacing, fmt.Errorf("%s: its true scale is unknown unless --spacing is set; %w", l.name, err)
		}
	case crs.Unit == 0:
		toMetres = raster.Scaling(1, 1, 0, 0)
		b.sayf("%s: assuming that its cells of %.6g are metres, as it names no unit; else set --spacing", l.name, toMap.Steps()[0])
	}
	a := toMap.Then(toMetres)
	spacing = a.Steps()
	if !(min(spacing[0], spacing[1]) >= minLength && max(spacing[0], spacing[1]) <= maxLength) {
		return spacing, fmt.Errorf("%s: it claims %.3g by %.3g m between samples, and the limits are %g and %g; set --spacing",
			l.name, spacing[0], spacing[1], minLength, maxLength)
	}
	if slant := math.Abs(a[1]*a[2]+a[4]*a[5]) / (spacing[0] * spacing[0]); slant*float64(size.Y) > 0.5 { // columns, from the first row to the last
		return spacing, fmt.Errorf("%s: its rows and columns are not at right angles on the ground; reproject it with `gdalwarp -t_srs`, or set --spacing", l.name)
	}
	if b.flags.projected() {
		return spacing, nil
	}
	if crs.Angular {
		b.sayf("%s: its degrees become %.2f by %.2f m between samples, true at latitude %.2f", l.name, spacing[0], spacing[1], y*crs.Unit)
	} else if crs.Distorted {
		b.sayf("%s: its cells of %.6g in %s become %.2f by %.2f m, true at its centre", l.name, toMap.Steps()[0], crs.Name, spacing[0], spacing[1])
	}
	return spacing, nil
}

// looksLikeDegrees reports whether the map would lie on the globe, and be absurdly small or steep in metres.
func (b *builder) looksLikeDegrees() bool {
	l := &b.land
	low, high := l.geo.ToMap.Box(0.5, 0.5, float64(l.Bounds().Dx())-0.5, float64(l.Bounds().Dy())-0.5)
	cell := l.geo.ToMap.Steps()[0]
	onGlobe := low[0] >= -181 && high[0] <= 361 && low[1] >= -90.01 && high[1] <= 90.01
	return onGlobe && (cell < 0.009 || cell < 1 && l.stats.Step/cell > 10)
}

// chooseRange takes the spacing if that is known, and otherwise 0.
func (b *builder) chooseRange(spacing float64) error {
	l, first := &b.land, b.land.tiles[0]
	stated := first.HeightUnit != 0 || first.Scale != 1 || first.Offset != 0 || b.flags.HeightUnit != ""
	switch r := b.flags.HeightRange; {
	case r != nil && !first.Type.Unsigned() && !first.Type.Float():
		return cli.Usagef("--height-range is for unsigned or float samples, and %s has %v, which are heights already; leave it out", l.name, first.Type)
	case r != nil:
		l.offset, l.scale = r[0], (r[1]-r[0])/first.Type.Full()
		if first.Type.Float() && max(-l.stats.Low, l.stats.High) > 2 {
			b.sayf("%s: warning: --height-range speaks of 0 and 1, but its values run from %.6g to %.6g; leave it out if they are metres",
				l.name, l.stats.Low, l.stats.High)
		}
	case stated:
	case first.Type.Unsigned() && l.stats.High > highestLand && l.geo == nil:
		span := float64(usualRange)
		if spacing > 0 && l.stats.Step > 0 {
			span = min(roundUp(usualSlope/2.5*spacing*first.Type.Full()/l.stats.Step), 5000)
		}
		l.scale, l.assumedScale = span/first.Type.Full(), true
		b.sayf("%s: assuming that 0 to %.0f stands for 0 to %g m; else set --height-range LOW,HIGH", l.name, first.Type.Full(), span)
	case first.Type.Unsigned() && l.stats.High > highestLand:
		b.sayf("%s: warning: taken as metres, its heights reach %.0f; set --height-range, or --nodata if that marks a void", l.name, l.stats.High)
	case first.Type.Float() && l.stats.Low >= -1 && l.stats.High <= 1 && l.stats.High > l.stats.Low:
		b.sayf("%s: warning: its whole relief is %.3g m; if its values are fractions, set --height-range LOW,HIGH", l.name, l.stats.High-l.stats.Low)
	case l.geo == nil:
		l.assumedScale = first.Type == raster.U8
		b.sayf("%s: assuming that its values, %.6g to %.6g, are metres; else set --height-range LOW,HIGH", l.name, l.stats.Low, l.stats.High)
	}
	return nil
}

// roundUp returns the first of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least v.
func roundUp(v float64) float64 {
	decade := math.Pow(10, math.Floor(math.Log10(v)))
	for _, k := range []float64{1, 2, 5} {
		if k*decade >= v {
			return k * decade
		}
	}
	return 10 * decade
}
