package input

import (
	"fmt"
	"math"
	"slices"

	"github.com/farfield/farfield/internal/cli"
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

// chooseUnit makes a tile give metres.
func (b *builder) chooseUnit(t *raster.Raster) {
	unit, tell := t.HeightUnit, t == b.land.tiles[0]
	switch {
	case b.flags.HeightRange != nil: // which speaks of the stored numbers
		t.Scale, t.Offset, unit = 1, 0, 1
	case b.flags.HeightUnit != "":
		unit = raster.UnitNamed(b.flags.HeightUnit)
	case unit == 0 && t.Geo != nil && math.Abs(t.Geo.CRS.Unit-raster.Foot) < 1e-3:
		if unit = t.Geo.CRS.Unit; tell {
			b.sayf("%s: assuming heights in feet, like its coordinates; else set --height-unit m", t.Name)
		}
	case unit == 0:
		unit = 1
	case unit != 1 && tell:
		b.sayf("%s: its heights are in units of %.4g m, and become metres", t.Name, unit)
	}
	t.Scale, t.Offset = t.Scale*unit, t.Offset*unit
}

// chooseScale settles the spacing, and the metres that the samples stand for.
func (b *builder) chooseScale() error {
	l := &b.land
	spacing, err := b.statedSpacing()
	if err != nil {
		return err
	}
	if err := b.chooseRange(spacing[0]); err != nil {
		return err
	}
	if spacing[0] == 0 {
		s := min(roundUp(max(1, l.survey.Step*l.scale/usualSlope)), 100)
		spacing = [2]float64{s, s}
		b.sayf("%s: assuming %g m between samples, which gives it natural slopes; else set --spacing", l.name, s)
	}
	b.world.Spacing = spacing
	if first := l.tiles[0]; first.Type.Bytes() == 1 {
		b.sayf("%s: warning: it has 8-bit heights, so one level is %.4g m and gentle slopes show terraces; export 16 bits if you can",
			l.name, l.scale*first.Scale)
	}
	return nil
}

// statedSpacing returns the metres between samples that the user or the file gives, or zeros.
func (b *builder) statedSpacing() (spacing [2]float64, err error) {
	l := &b.land
	if l.geo != nil && !l.geo.CRS.Degrees && b.looksLikeDegrees() {
		l.geo.CRS = raster.CRS{Degrees: true}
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
	crs, toMap := l.geo.CRS, l.geo.ToMap
	_, middle := toMap.Apply(float64(l.Bounds().Dx())/2, float64(l.Bounds().Dy())/2)
	east, north := crs.Unit, crs.Unit
	switch {
	case crs.Degrees && math.Abs(middle) >= 90:
		return spacing, fmt.Errorf("%s: it claims to be in degrees, but lies at latitude %g; set --spacing", l.name, middle)
	case crs.Degrees:
		east, north = raster.MetresPerDegree(middle)
	case crs.Unit == 0:
		east, north = 1, 1
		b.sayf("%s: assuming that its cells of %.6g are metres, as it names no unit; else set --spacing", l.name, toMap.Steps()[0])
	}
	spacing = toMap.Then(raster.Scaling(east, north, 0, 0)).Steps()
	if min(spacing[0], spacing[1]) < minLength || max(spacing[0], spacing[1]) > maxLength {
		return spacing, fmt.Errorf("%s: it claims %.3g by %.3g m between samples, and the limits are %g and %g; set --spacing",
			l.name, spacing[0], spacing[1], minLength, maxLength)
	}
	if crs.Degrees {
		b.sayf("%s: its degrees become %.2f by %.2f m between samples, true at latitude %.2f", l.name, spacing[0], spacing[1], middle)
	}
	if slices.Contains([]int{3857, 3785, 3395}, crs.EPSG) {
		stretch := math.Cosh(middle / 6378137)
		b.sayf("%s: warning: Mercator metres are %.2f to a true one here; for true slopes set --spacing %.4g", l.name, stretch, spacing[0]/stretch)
	}
	return spacing, nil
}

// looksLikeDegrees reports whether the map would lie on the globe, and be absurdly small or steep in metres.
func (b *builder) looksLikeDegrees() bool {
	l := &b.land
	low, high := l.geo.ToMap.Box(0.5, 0.5, float64(l.Bounds().Dx())-0.5, float64(l.Bounds().Dy())-0.5)
	cell := l.geo.ToMap.Steps()[0]
	onGlobe := low[0] >= -181 && high[0] <= 361 && low[1] >= -90.01 && high[1] <= 90.01
	return onGlobe && (cell < 0.009 || cell < 1 && l.survey.Step/cell > 10)
}

// chooseRange takes the spacing if that is known, and otherwise 0.
func (b *builder) chooseRange(spacing float64) error {
	l, first := &b.land, b.land.tiles[0]
	stated := first.HeightUnit != 0 || first.Scale != 1 || b.flags.HeightUnit != ""
	switch r := b.flags.HeightRange; {
	case r != nil && !first.Type.Unsigned() && !first.Type.Float():
		return cli.Usagef("--height-range is for unsigned or float samples, and %s has %v, which are heights already; leave it out", l.name, first.Type)
	case r != nil:
		l.offset, l.scale = r[0], (r[1]-r[0])/first.Type.Full()
		if first.Type.Float() && max(-l.survey.Low, l.survey.High) > 2 {
			b.sayf("%s: warning: --height-range speaks of 0 and 1, but its values run from %.6g to %.6g; leave it out if they are metres",
				l.name, l.survey.Low, l.survey.High)
		}
	case stated:
	case first.Type.Unsigned() && l.survey.High > highestLand && l.geo == nil:
		span := float64(usualRange)
		if spacing > 0 && l.survey.Step > 0 {
			span = min(roundUp(usualSlope/2.5*spacing*first.Type.Full()/l.survey.Step), 5000)
		}
		l.scale, l.guessed = span/first.Type.Full(), true
		b.sayf("%s: assuming that 0 to %.0f stands for 0 to %g m; else set --height-range LOW,HIGH", l.name, first.Type.Full(), span)
	case first.Type.Unsigned() && l.survey.High > highestLand:
		b.sayf("%s: warning: taken as metres, its heights reach %.0f; set --height-range, or --nodata if that marks a void", l.name, l.survey.High)
	case first.Type.Float() && l.survey.Low >= -1 && l.survey.High <= 1 && l.survey.High > l.survey.Low:
		b.sayf("%s: warning: its whole relief is %.3g m; if its values are fractions, set --height-range LOW,HIGH", l.name, l.survey.High-l.survey.Low)
	case l.geo == nil:
		l.guessed = first.Type == raster.U8
		b.sayf("%s: assuming that its values, %.6g to %.6g, are metres; else set --height-range LOW,HIGH", l.name, l.survey.Low, l.survey.High)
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
