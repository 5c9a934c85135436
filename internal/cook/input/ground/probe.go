package ground

import (
	"cmp"
	"image"
)

// A Probe reads a field at scattered points that are mostly close together. It is for one goroutine.
type Probe struct {
	Field Field
	// Err is the first failure to read. Heights mean nothing once it is set.
	Err error

	patches map[image.Point]Patch
}

// At interpolates bilinearly at a position in the field's samples. Beyond the field, its edge repeats.
func (p *Probe) At(x, y float64) float64 {
	const side, most = 32, 1024 // samples in a patch; patches kept
	size := p.Field.Bounds().Max
	x, y = min(max(x, 0), float64(size.X-1)), min(max(y, 0), float64(size.Y-1))
	corner := image.Pt(int(x)/side*side, int(y)/side*side)
	patch, ok := p.patches[corner]
	if !ok {
		if p.patches == nil || len(p.patches) == most {
			p.patches = map[image.Point]Patch{}
		}
		var err error
		patch, err = ReadPatch(p.Field, image.Rect(0, 0, side+1, side+1).Add(corner))
		p.Err = cmp.Or(p.Err, err)
		p.patches[corner] = patch
	}
	return patch.At(x, y)
}

// Sample returns one of the field's samples.
func (p *Probe) Sample(column, row int) float64 { return p.At(float64(column), float64(row)) }
