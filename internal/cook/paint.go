package cook

import (
	"context"
	"image"

	"github.com/farfield/farfield/assets"
)

// A paintWorker is one core's buffers.
type paintWorker struct {
	surveyor
	page    canvas
	normals [pageTexels * pageTexels][3]float32
	slot    [slotBytes]byte
	stencil stencil
}

// paint makes the finest pages along a Morton curve, which finishes one parent before it begins the next.
func (c *cooker) paint(ctx context.Context, f *field, p *pyramid) error {
	nx, nz := c.info.Grid(assets.Pages, 0)
	rounding := c.terraces()
	c.meter.begin(painting)
	return metered(ctx, &c.meter, nx*nz, func(w *paintWorker, i int) error {
		x, z := mortonAt(i, nx, nz, len(p.starts)-1)
		r := square(x, z, pageTexels).Intersect(image.Rect(0, 0, c.info.Texels[0], c.info.Texels[1]))
		if err := w.survey(f, &c.info, rounding, r); err != nil {
			return err
		}
		w.Material = resize(w.Material, len(w.Height))
		clear(w.Material)
		ground := newPlot(&c.info, r, w.Surface)
		ground.measure(&w.page)
		colour := w.page.colour[:r.Dx()*r.Dy()]
		if err := c.src.Painter.Paint(colour, r, w.Surface); err != nil {
			return err
		}
		c.decals.paint(&w.stencil, colour, &ground)
		if c.info.Water != nil {
			flood(colour, w.Surface, &c.info)
		}
		ground.vote(&w.page)
		normals := w.Normal
		if len(colour) < len(w.page.colour) {
			normals = w.normals[:]
			copy(normals, w.Normal)
			extend(normals, pageTexels, r.Dx(), r.Dx(), r.Dy())
			extend(w.page.colour[:], pageTexels, r.Dx(), r.Dx(), r.Dy())
		}
		halveNormals(w.page.normal[:], pageTilts, normals, pageTexels)
		return p.add(&w.page, assets.Address{X: x, Z: z}, w.slot[:0])
	})
}

// mortonAt returns the i-th place along the Z-shaped curve through a grid that fits into a square of side 2^levels.
func mortonAt(i, nx, nz, levels int) (x, z int) {
	for side := 1 << levels >> 1; side > 0; side /= 2 {
		for quarter := range 4 {
			qx, qz := x+quarter%2*side, z+quarter/2*side
			inside := clamp(nx-qx, 0, side) * clamp(nz-qz, 0, side)
			if i < inside {
				x, z = qx, qz
				break
			}
			i -= inside
		}
	}
	return x, z
}
