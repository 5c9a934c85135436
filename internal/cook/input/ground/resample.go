package ground

import (
	"image"
	"math"
)

// Resampled is a field without voids, seen through a smooth map. It implements Field.
type Resampled struct {
	Source Field
	Size   image.Point
	// ToSource takes a column and a row to a position among the source's samples. Beyond those, their edge repeats.
	ToSource func(column, row float64) (x, y float64)
}

// Bounds implements Field.
func (f Resampled) Bounds() image.Rectangle { return image.Rectangle{Max: f.Size} }

// Values implements Field.
func (f Resampled) Values(dst []float32, r image.Rectangle) error {
	return f.fill(dst, r, r)
}

// fill fills a part of r. It halves the part until little of the source lies under it.
func (f Resampled) fill(dst []float32, r, part image.Rectangle) error {
	const mostSide, mostSamples = 128, 1 << 20
	last := f.Source.Bounds().Max.Sub(image.Pt(1, 1))
	locate := func(column, row int) (x, y float64) {
		x, y = f.ToSource(float64(column), float64(row))
		return min(max(x, 0), float64(last.X)), min(max(y, 0), float64(last.Y))
	}
	var under image.Rectangle
	for i := range 9 {
		x, y := locate(part.Min.X+i%3*(part.Dx()-1)/2, part.Min.Y+i/3*(part.Dy()-1)/2)
		under = under.Union(image.Rect(int(x)-3, int(y)-3, int(x)+5, int(y)+5))
	}
	if max(part.Dx(), part.Dy()) > mostSide || under.Dx()*under.Dy() > mostSamples {
		first, second := part, part
		if middle := part.Min.Add(part.Max).Div(2); part.Dx() > part.Dy() {
			first.Max.X, second.Min.X = middle.X, middle.X
		} else {
			first.Max.Y, second.Min.Y = middle.Y, middle.Y
		}
		if err := f.fill(dst, r, first); err != nil {
			return err
		}
		return f.fill(dst, r, second)
	}
	patch, err := ReadPatch(f.Source, under)
	for row := part.Min.Y; row < part.Max.Y; row++ {
		for column := part.Min.X; column < part.Max.X; column++ {
			dst[index(r, column, row)] = patch.cubic(locate(column, row))
		}
	}
	return err
}

// cubic interpolates with Catmull-Rom splines, which leave no creases along the samples. The result is kept within the range of the four
// nearest, so that a level sea gets no trough beside a cliff.
func (p Patch) cubic(x, y float64) float32 {
	column, row := int(x), int(y)
	u, v := float32(x-math.Floor(x)), float32(y-math.Floor(y))
	var across [4]float32
	for j := range across {
		line := p.values[index(p.rect, p.rect.Min.X, min(max(row-1+j, p.rect.Min.Y), p.rect.Max.Y-1)):]
		at := func(i int) float32 { return line[min(max(column+i, p.rect.Min.X), p.rect.Max.X-1)-p.rect.Min.X] }
		across[j] = spline(at(-1), at(0), at(1), at(2), u)
	}
	return spline(across[0], across[1], across[2], across[3], v)
}

func spline(a, b, c, d, t float32) float32 {
	v := b + t/2*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)))
	if b > c {
		b, c = c, b
	}
	switch {
	case v < b:
		return b
	case v > c:
		return c
	}
	return v
}
