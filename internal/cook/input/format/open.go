package format

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/input/tiff"
)

// MaxTiles bounds the rasters in one folder or archive.
const MaxTiles = 4096

var le = binary.LittleEndian

// errForeign marks a file that is sound as far as we can tell, but that only GDAL can read.
var errForeign = errors.New("it is in no format that Farfield reads itself")

// errHeaderApart marks plain samples that have a header in another file.
var errHeaderApart = errors.New("its size and type are in a .hdr file, which Farfield does not read itself")

// An Opener opens rasters, and remembers which files it read.
type Opener struct {
	Scratch *raster.Scratch
	Raw     Raw
	Say     func(string)
	Files   []string
}

func (o *Opener) sayf(format string, args ...any) { o.Say(fmt.Sprintf(format, args...)) }

// Open returns the rasters in files, archives and folders. They can be read until the Scratch is closed.
func (o *Opener) Open(ctx context.Context, paths ...string) ([]*raster.Raster, error) {
	var all []*raster.Raster
	for _, path := range o.expand(paths) {
		files, err := list(path)
		if err != nil {
			return nil, Named(path, err)
		}
		o.Files = append(o.Files, path) // a folder too, since a new tile changes it
		for _, name := range files {
			rasters, err := o.openFile(ctx, name)
			if err != nil {
				return nil, Named(name, err)
			}
			all = append(all, rasters...)
		}
	}
	return all, nil
}

// expand does for a pattern such as tiles/*.tif what a manifest, or Windows, has no shell to do.
func (o *Opener) expand(paths []string) (all []string) {
	for _, path := range paths {
		matches, _ := filepath.Glob(path) // what is no pattern is a name
		if _, err := os.Lstat(path); err == nil || matches == nil {
			matches = []string{path}
		} else {
			o.Files = append(o.Files, filepath.Dir(path)) // since a new tile changes it
		}
		all = append(all, matches...)
	}
	return all
}

// Named puts a file's name before an error, without repeating it.
func Named(name string, err error) error {
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // one that is wrapped is about another file
		if err = pathErr.Err; errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: %w; check the name and the folder", name, err)
		}
	}
	return fmt.Errorf("%s: %w", name, err)
}

// list returns path itself, or the tiles in it if it is a folder: those of the first kind of which it has any, so
// that the previews and notes that come with a download are left alone.
func list(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		if !info.Mode().IsRegular() {
			return nil, errors.New("it is a pipe or a device, and cannot be read twice; save it to a file first")
		}
		return []string{path}, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	for _, kind := range [][]string{
		{".hgt", ".hgt.zip", ".hgt.gz", ".tif", ".tiff", ".asc"}, {".zip", ".asc.gz", ".tif.gz"},
		{".img", ".bil", ".dem", ".flt", ".jp2", ".dt0", ".dt1", ".dt2"}, {".png", ".jpg", ".jpeg"},
	} {
		var files []string
		for _, e := range entries {
			if !e.IsDir() && isTile(e.Name(), kind) {
				files = append(files, filepath.Join(path, e.Name()))
			}
		}
		if len(files) > MaxTiles {
			return nil, fmt.Errorf("it holds %d tiles: the limit is %d; join them with gdalbuildvrt", len(files), MaxTiles)
		} else if files != nil {
			return files, nil
		}
	}
	return nil, errors.New("the folder holds no tiles (.hgt, .tif, .asc, .zip); give a file, or a folder that has some")
}

func isTile(name string, endings []string) bool {
	return !strings.HasPrefix(name, ".") && slices.ContainsFunc(endings, func(e string) bool { return strings.HasSuffix(strings.ToLower(name), e) })
}

// openSidecar opens a small file beside a raster, and remembers it.
func (o *Opener) openSidecar(name string) (fs.File, error) {
	f, err := os.Open(name)
	if err == nil {
		o.Files = append(o.Files, name)
	}
	return f, err
}

func (o *Opener) openFile(ctx context.Context, name string) ([]*raster.Raster, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	o.Scratch.Defer(f.Close)
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	o.Files = append(o.Files, name)
	if info.Size() > 256<<20 {
		o.sayf("%s: reading %d MiB", name, info.Size()>>20)
	}
	rasters, err := o.decode(ctx, name, io.NewSectionReader(f, 0, info.Size()))
	if needsGDAL(err) {
		rasters = make([]*raster.Raster, 1)
		rasters[0], err = o.translate(ctx, name, err)
	}
	if err != nil {
		return nil, err
	}
	for _, r := range rasters {
		r.Path = name
		if err := locate(r, strings.TrimSuffix(name, ".gz"), o.openSidecar); err != nil {
			return nil, err
		}
	}
	return rasters, nil
}

// decode returns the rasters in a file, which may be an archive.
func (o *Opener) decode(ctx context.Context, name string, file *io.SectionReader) ([]*raster.Raster, error) {
	read, head, ext := o.decodePlain, headOf(file), extension(name)
	switch _, raw := rawExtensions[ext]; {
	case slices.Contains([]string{".hdr", ".prj", ".tfw", ".pgw", ".jgw", ".wld", ".ovr"}, ext):
		return nil, errors.New("it only describes a raster; give the larger file of the same name beside it")
	case raw && o.Raw == Raw{} && o.hasHeaderApart(name):
		return nil, errHeaderApart
	case !raw && strings.HasPrefix(head, "PK\x03\x04"):
		return o.readZip(ctx, name, file)
	case ext == ".gz":
		read = o.readGzip
	}
	r, err := read(ctx, name, file)
	if err != nil {
		return nil, err
	}
	r.Name = name
	return []*raster.Raster{r}, nil
}

// hasHeaderApart reports whether an ENVI or ESRI header lies beside a file.
func (o *Opener) hasHeaderApart(name string) bool {
	text, _ := sidecar(o.openSidecar, strings.TrimSuffix(name, filepath.Ext(name)), ".hdr", filepath.Ext(name)+".hdr")
	return strings.HasPrefix(text, "ENVI") || strings.Contains(strings.ToLower(text), "ncols")
}

// decodePlain goes by the first bytes, since extensions lie; but a file without a header has only its name to go by.
func (o *Opener) decodePlain(ctx context.Context, name string, file *io.SectionReader) (*raster.Raster, error) {
	head, ext := headOf(file), extension(name)
	switch _, raw := rawExtensions[ext]; {
	case head == "":
		return nil, raster.Damaged(errors.New("it is empty"))
	case strings.HasPrefix(head, pngMagic):
		return readPNG(ctx, file, o.Scratch)
	case raw:
		return o.readRaw(name, file)
	case ext == ".hgt":
		return o.readHGT(name, file, file.Size())
	case strings.HasPrefix(head, "\xff\xd8\xff"):
		return readJPEG(file, o.Scratch)
	case tiff.Is(head):
		return tiff.Read(ctx, file, o.Scratch)
	case isASCIIGrid(head):
		return readASCIIGrid(ctx, file, o.Scratch)
	case o.Raw != Raw{}:
		return o.readRaw(name, file)
	}
	return nil, errForeign
}

func headOf(file *io.SectionReader) string {
	first := make([]byte, 4096)
	n, _ := file.ReadAt(first, 0) // a short file is for its reader to refuse
	return string(first[:n])
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }
