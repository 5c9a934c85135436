package format

import (
	"context"
	"fmt"
	"html"
	"image"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/farfield/farfield/internal/cook/input/raster"
)

// transform has GDAL take points from one system to another.
func transform(ctx context.Context, from, to string, points ...[3]float64) ([][3]float64, error) {
	var lines []byte
	for _, p := range points {
		lines = fmt.Appendln(lines, p[0], p[1], p[2])
	}
	out, err := runGDAL(ctx, string(lines), "gdaltransform", "-s_srs", from, "-t_srs", to)
	if err != nil {
		return nil, err
	}
	results, text := make([][3]float64, len(points)), strings.NewReader(string(out))
	for i := range results {
		if _, err := fmt.Fscan(text, &results[i][0], &results[i][1], &results[i][2]); err != nil {
			return nil, fmt.Errorf("GDAL cannot transform the point %g, %g, so check the file with gdalinfo", points[i][0], points[i][1])
		}
	}
	return results, nil
}

// TrueScale returns the map from steps in a projected system, around the point (x, y), to metres on the ground.
func TrueScale(ctx context.Context, crs raster.CRS, x, y float64) (raster.Affine, error) {
	geocentric := fmt.Sprintf("+proj=geocent +a=%f +b=%f", crs.Ellipsoid[0], crs.Ellipsoid[1])
	p, err := transform(ctx, crs.Definition, geocentric, [3]float64{x, y}, [3]float64{x + 1, y}, [3]float64{x, y + 1})
	if err != nil {
		return raster.Affine{}, err
	}
	var xx, xy, yy float64 // the dot products of the two steps
	for k := range 3 {
		alongX, alongY := p[1][k]-p[0][k], p[2][k]-p[0][k]
		xx, xy, yy = xx+alongX*alongX, xy+alongX*alongY, yy+alongY*alongY
	}
	return raster.Affine{0, math.Sqrt(xx), xy / math.Sqrt(xx), 0, 0, math.Sqrt(yy - xy*xy/xx)}, nil
}

// LiesIn reports whether a raster's coordinates hold in a system, to a tenth of a pixel. One system can be spelled in
// many ways, so where the spellings differ, GDAL transforms the raster's corners to see whether they move.
func (o *Opener) LiesIn(ctx context.Context, r *raster.Raster, crs raster.CRS) (bool, error) {
	pair := [2]raster.CRS{r.Geo.CRS, crs}
	if agrees := pair[0].Agrees(crs); agrees || pair[0].Definition == "" || crs.Definition == "" {
		return agrees, nil
	}
	if same, asked := o.agree[pair]; asked {
		return same, nil
	}
	low, high := r.Geo.ToMap.Box(0.5, 0.5, float64(r.Size.X)-0.5, float64(r.Size.Y)-0.5)
	corners := [][3]float64{{low[0], low[1]}, {high[0], high[1]}, {low[0], high[1]}}
	moved, err := transform(ctx, pair[0].Definition, crs.Definition, corners...)
	if needsInstalling(err) || ctx.Err() != nil {
		return false, err
	}
	same := err == nil
	for i, p := range moved {
		same = same && math.Hypot(p[0]-corners[i][0], p[1]-corners[i][1]) < r.Geo.ToMap.Steps()[0]/10
	}
	o.agree[pair] = same
	return same, nil
}

// Warp has GDAL bring a picture into the system of a map whose middle lies at x. GDAL gets the colours as they were
// read here, so sidecars, archives, band order and the white point need no second interpretation. If data is set, the
// four channels are unrelated numbers.
func (o *Opener) Warp(ctx context.Context, r *raster.Raster, to raster.CRS, x float64, data bool) (warped *raster.Raster, err error) {
	err = o.inTemporaryFolder(func(dir string) error {
		in, out := filepath.Join(dir, "in.vrt"), filepath.Join(dir, "out.tif")
		if err := writeColours(ctx, r, in, data); err != nil {
			return err
		}
		args := []string{"-q", "-of", "GTiff", "-co", "BIGTIFF=YES", "-co", "PHOTOMETRIC=MINISBLACK", "-r", "cubic", "-t_srs", to.Definition, in, out}
		if to.Angular { // so that a picture across the 180th meridian stays in one piece
			args = append(args, "--config", "CENTER_LONG", fmt.Sprint(x))
		}
		if _, err := runGDAL(ctx, "", "gdalwarp", args...); err != nil {
			return err
		}
		warped, err = o.readConverted(ctx, out)
		return err
	})
	if err != nil {
		return nil, err
	}
	warped.Name, warped.RGB, warped.Geo.CRS = r.Name, raster.InOrder, to
	if !data || r.Alpha > 0 || r.Palette != nil {
		warped.Alpha = 3
	}
	return warped, nil
}

// writeColours writes a picture as plain RGBA bytes, and beside them a VRT file that describes and places them.
func writeColours(ctx context.Context, r *raster.Raster, path string, data bool) error {
	f, err := os.Create(path + ".rgba")
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }() // it is closed below unless something else has failed
	pixels, row := make([][4]uint8, r.Size.X), make([]byte, 4*r.Size.X)
	for y := range r.Size.Y {
		if err := r.Colours(pixels, image.Rect(0, y, r.Size.X, y+1)); err != nil {
			return err
		}
		for x, c := range pixels {
			copy(row[4*x:], c[:])
		}
		if _, err := f.Write(row); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	if err := f.Close(); err != nil {
		return err
	}
	a := r.Geo.ToMap
	vrt := fmt.Sprintf(`<VRTDataset rasterXSize="%d" rasterYSize="%d"><SRS>%s</SRS><GeoTransform>%v,%v,%v,%v,%v,%v</GeoTransform>`,
		r.Size.X, r.Size.Y, html.EscapeString(r.Geo.CRS.Definition), a[0], a[1], a[2], a[3], a[4], a[5])
	for i, colour := range []string{"Red", "Green", "Blue", "Alpha"} {
		if data {
			colour = "Undefined"
		}
		vrt += fmt.Sprintf(`<VRTRasterBand dataType="Byte" band="%d" subClass="VRTRawRasterBand"><ColorInterp>%s</ColorInterp>
			<SourceFilename relativeToVRT="1">%s</SourceFilename><ImageOffset>%d</ImageOffset><PixelOffset>4</PixelOffset>
			<LineOffset>%d</LineOffset></VRTRasterBand>`, i+1, colour, filepath.Base(f.Name()), i, len(row))
	}
	return os.WriteFile(path, []byte(vrt+"</VRTDataset>"), 0o600)
}
