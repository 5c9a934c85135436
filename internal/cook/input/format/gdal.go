package format

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/input/tiff"
)

// translate has GDAL read a file that we cannot, for the given reason.
func (o *Opener) translate(ctx context.Context, name string, reason error) (*raster.Raster, error) {
	r, err := o.gdal(ctx, "gdal_translate", name)
	if err != nil {
		return nil, fmt.Errorf("%w; %w", reason, err)
	}
	o.sayf("%s: read through gdal_translate", name)
	return r, nil
}

// Warp has GDAL bring a picture into another coordinate system.
func (o *Opener) Warp(ctx context.Context, r *raster.Raster, to raster.CRS) (*raster.Raster, error) {
	reason := fmt.Sprintf("%s: it is in %v, but the terrain is in %v", r.Name, r.Geo.CRS, to)
	if to.EPSG == 0 && !to.Degrees {
		return nil, fmt.Errorf("%s; bring both into one system with `gdalwarp -t_srs`", reason)
	}
	args := []string{"-t_srs", to.String(), "-dstalpha"}
	if r.Palette == nil { // whose indices cannot be blended
		args = append(args, "-r", "cubic")
	}
	warped, err := o.gdal(ctx, "gdalwarp", r.Path, args...)
	if err == nil && warped.Geo == nil {
		err = errors.New("gdalwarp left it without a place")
	}
	if err != nil {
		return nil, fmt.Errorf("%s; %w", reason, err)
	}
	o.sayf("%s, so it went through gdalwarp", reason)
	warped.RGB, warped.White = r.RGB && warped.Bands >= 3, r.White
	return warped, nil
}

// gdal runs a program that writes a plain TIFF, and reads that.
func (o *Opener) gdal(ctx context.Context, program, name string, args ...string) (*raster.Raster, error) {
	if _, err := exec.LookPath(program); err != nil {
		converted := strings.TrimSuffix(name, filepath.Ext(name)) + "-converted.tif"
		return nil, fmt.Errorf("install GDAL (gdal-bin), or convert it elsewhere:\n%s %q %q",
			strings.Join(slices.Concat([]string{program, "-of", "GTiff"}, args), " "), name, converted)
	}
	from, err := filepath.Abs(name) // which also keeps it from looking like an option
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(o.Scratch.Dir, ".farfield-gdal-*")
	if err != nil {
		return nil, err
	}
	remove := func() error { return os.RemoveAll(dir) }
	defer func() {
		if remove() != nil { // as on Windows, while the file is open
			o.Scratch.Defer(remove)
		}
	}()
	to := filepath.Join(dir, "out.tif")
	keepMask := []string{"--config", "GDAL_TIFF_INTERNAL_MASK", "YES"}
	args = slices.Concat([]string{"-q", "-of", "GTiff", "-co", "BIGTIFF=YES", "--config", "GDAL_CACHEMAX", "256"}, keepMask, args, []string{from, to})
	if out, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil && strings.Contains(string(out), "not recognized as") {
		return nil, errors.New("GDAL does not know it either\nExport it as GeoTIFF or PNG; if it has no header, set --raw-size and --raw-type")
	} else if err != nil {
		line, _, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")
		return nil, fmt.Errorf("%s failed too (%w: %.200s)\nExport it as GeoTIFF or PNG; if it has no header, set --raw-size and --raw-type",
			program, err, strings.TrimSpace(line))
	}
	f, err := os.Open(to)
	if err != nil {
		return nil, err
	}
	o.Scratch.Defer(f.Close)
	size, err := f.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, err
	}
	r, err := tiff.Read(ctx, io.NewSectionReader(f, 0, size), o.Scratch)
	if err != nil {
		return nil, fmt.Errorf("after %s, %w", program, err)
	}
	r.Name, r.Path = name, name
	return r, nil
}
