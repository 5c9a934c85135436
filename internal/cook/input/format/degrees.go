package format

import (
	"context"
	"errors"

	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/geo"
)

// FromDegrees takes longitudes and latitudes on WGS 84 into a system, in place. Only the systems that are not built in need GDAL.
func FromDegrees(ctx context.Context, crs raster.CRS, points [][2]float64) error {
	return convert(ctx, crs, points, geo.Projection.Forward, "EPSG:4326", crs.Definition)
}

// ToDegrees undoes FromDegrees.
func ToDegrees(ctx context.Context, crs raster.CRS, points [][2]float64) error {
	return convert(ctx, crs, points, geo.Projection.Inverse, crs.Definition, "EPSG:4326")
}

func convert(ctx context.Context, crs raster.CRS, points [][2]float64, utm func(geo.Projection, float64, float64) (float64, float64), from, to string) error {
	switch zone := raster.BuiltinOf(crs.EPSG).Zone; {
	case zone != 0:
		for i, p := range points {
			points[i][0], points[i][1] = utm(geo.UTM(zone), p[0], p[1])
		}
		return nil
	case crs.Angular && (crs.EPSG != 0 || crs.Definition == ""):
		return nil
	case crs.Definition == "":
		return errors.New("it does not name its coordinate system; give it one with `gdal_translate -a_srs`")
	}
	in := make([][3]float64, len(points))
	for i, p := range points {
		in[i] = [3]float64{p[0], p[1]}
	}
	out, err := transform(ctx, from, to, in...)
	for i, p := range out {
		points[i] = [2]float64{p[0], p[1]}
	}
	return err
}
