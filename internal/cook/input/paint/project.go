package paint

import (
	"context"
	"image"
	"math"

	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/parallel"
)

// Project resamples a raster, at its own resolution, to the axes of a world of some size. toPixels is a smooth map from the world's x and z.
// There is no picture if the raster misses the world.
func Project(ctx context.Context, r *raster.Raster, data bool, size [2]float64, toPixels func(x, z float64) (column, row float64), scratch *raster.Scratch,
) ([]Picture, error) {
	// tangent returns the affine map that agrees with toPixels near a point.
	tangent := func(x, z float64) raster.Affine {
		column, row := toPixels(x, z)
		eastColumn, eastRow := toPixels(x+1, z)
		southColumn, southRow := toPixels(x, z+1)
		return raster.Scaling(1, 1, -x, -z).Then(raster.Affine{column, eastColumn - column, southColumn - column, row, eastRow - row, southRow - row})
	}
	low, high := [2]float64{math.Inf(1), math.Inf(1)}, [2]float64{math.Inf(-1), math.Inf(-1)}
	for i := range 9 { // Newton's method finds where its corners, its middle and those of its edges lie
		x, z := size[0]/2, size[1]/2
		for range 4 {
			x, z = tangent(min(max(x, 0), size[0]), min(max(z, 0), size[1])).Inverse().Apply(float64(i%3*r.Size.X)/2, float64(i/3*r.Size.Y)/2)
		}
		low, high = [2]float64{min(low[0], x), min(low[1], z)}, [2]float64{max(high[0], x), max(high[1], z)}
	}
	low, high = [2]float64{max(low[0], 0), max(low[1], 0)}, [2]float64{min(high[0], size[0]), min(high[1], size[1])}
	if !(low[0] < high[0] && low[1] < high[1]) {
		return nil, nil
	}
	canvas, density := Canvas{Size: [2]float64{high[0] - low[0], high[1] - low[1]}}, tangent((low[0]+high[0])/2, (low[1]+high[1])/2).Steps()
	for axis, span := range canvas.Size {
		canvas.Texels[axis] = int(min(math.Ceil(span*density[axis]), raster.MaxSide))
	}
	out, err := raster.New(int64(canvas.Texels[0]), int64(canvas.Texels[1]), 4, raster.U8)
	if err != nil {
		return nil, err
	}
	out.Name, out.RGB, out.Alpha = r.Name, raster.InOrder, 3
	store, err := scratch.Attach(out)
	if err != nil {
		return nil, err
	}
	const side = 64 // pixels of a square in which the map is taken to be affine
	fromCanvas, columns := raster.Scaling(1, 1, low[0], low[1]), (out.Size.X+side-1)/side
	err = parallel.Each(ctx, columns*((out.Size.Y+side-1)/side), func(i int) error {
		square := image.Rect(0, 0, side, side).Add(image.Pt(i%columns, i/columns).Mul(side)).Intersect(out.Bounds())
		middle := square.Min.Add(square.Max).Div(2)
		local := tangent(canvas.toMetres().Then(fromCanvas).Apply(float64(middle.X), float64(middle.Y)))
		pixels, err := Picture{Raster: r, ToPixels: fromCanvas.Then(local), Data: data}.sample(canvas, square)
		for y := 0; err == nil && pixels != nil && y < square.Dy(); y++ {
			row := make([]byte, 0, 4*side)
			for _, c := range pixels[y*square.Dx():][:square.Dx()] {
				row = append(row, c[:]...)
			}
			_, err = store.WriteAt(row, 4*(int64(square.Min.Y+y)*int64(out.Size.X)+int64(square.Min.X)))
		}
		return err
	})
	return []Picture{{Raster: out, ToPixels: fromCanvas.Inverse().Then(Stretched(out, canvas.Size).ToPixels)}}, err
}
