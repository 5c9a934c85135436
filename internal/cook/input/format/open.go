package format

import (
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/cook/input/tiff"
)

// maxTiles bounds the rasters in one folder or archive.
const maxTiles = 4096

var le = binary.LittleEndian

// errUnknownFormat marks a file that no built-in reader recognises, which is left to GDAL.
var errUnknownFormat = errors.New("it is in no format that Farfield reads itself")

// An Opener opens rasters, and remembers which files it read and looked for.
type Opener struct {
	Scratch  *raster.Scratch
	Raw      Raw
	Say      func(string)
	Files    []string
	Searches Searches

	held    heldFiles
	folders folders
	systems map[string]system      // by the text that describes them
	agree   map[[2]raster.CRS]bool // whether GDAL found two systems to be the same
}

// NewOpener returns an Opener that unpacks into scratch, and passes each assumption and warning to say.
func NewOpener(scratch *raster.Scratch, say func(string)) *Opener {
	return &Opener{Scratch: scratch, Say: say, folders: folders{}, systems: map[string]system{}, agree: map[[2]raster.CRS]bool{}}
}

func (o *Opener) sayf(format string, args ...any) { o.Say(fmt.Sprintf(format, args...)) }

// Open returns the rasters in files, archives, folders and patterns. They can be read until the Scratch is closed.
func (o *Opener) Open(ctx context.Context, paths ...string) ([]*raster.Raster, error) {
	var all []*raster.Raster
	for _, path := range paths {
		files, err := findTiles(path)
		if err != nil {
			return nil, err
		}
		o.Searches.Tiles = append(o.Searches.Tiles, path)
		for _, name := range files {
			rasters, err := o.openFile(ctx, name)
			if err != nil {
				return nil, Named(name, err)
			}
			for _, r := range rasters {
				r.Discovered = r.Discovered || name != path
			}
			all = append(all, rasters...)
		}
	}
	return all, nil
}

// Named puts a file's name before an error, without repeating it.
func Named(name string, err error) error {
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // one that is wrapped is about another file
		err = pathErr.Err
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s: %w; check the name and the folder", name, err)
		}
	}
	return fmt.Errorf("%s: %w", name, err)
}

// A source is one raster's file, on the disk or unpacked from an archive, and the sidecars that lie beside it.
type source struct {
	name     string // its path, which for an unpacked file is not one on the disk
	unpacked bool
	file     *io.SectionReader
	sidecars map[string]string // their paths, by the endings that sidecarsOf gives
	open     func(sidecar string) (fs.File, error)
}

// findSidecars returns the sidecars of a path on the disk, and notes that it was searched for them.
func (o *Opener) findSidecars(path string) map[string]string {
	sidecars := o.folders.sidecars(path)
	o.Searches.Sidecars = append(o.Searches.Sidecars, path)
	o.Files = slices.AppendSeq(o.Files, maps.Values(sidecars))
	return sidecars
}

// openUntilClose opens a file until the Scratch is closed.
func (o *Opener) openUntilClose(name string) (*io.SectionReader, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	o.Scratch.Defer(f.Close)
	return o.hold(f)
}

func (o *Opener) openFile(ctx context.Context, name string) ([]*raster.Raster, error) {
	file, err := o.openUntilClose(name)
	if err != nil {
		return nil, err
	}
	o.Files = append(o.Files, name)
	if file.Size() > 256<<20 {
		o.sayf("%s: reading %d MiB", name, file.Size()>>20)
	}
	return o.decode(ctx, name, file)
}

// decode returns the rasters in a file, which may be an archive.
func (o *Opener) decode(ctx context.Context, name string, file *io.SectionReader) (_ []*raster.Raster, err error) {
	src := source{name: name, file: file, open: func(name string) (fs.File, error) { return os.Open(name) }}
	ext := extension(name)
	switch _, raw := rawExtensions[ext]; {
	case slices.Contains([]string{".hdr", ".prj", ".tfw", ".pgw", ".jgw", ".wld", ".ovr", ".msk"}, ext):
		return nil, errors.New("it only describes a raster; give the larger file of the same name beside it")
	case !raw && strings.HasPrefix(headOf(file), "PK\x03\x04"):
		return o.readZip(ctx, name, file)
	case ext == ".gz":
		src.name, src.unpacked = name[:len(name)-len(ext)], true
		if src.file, err = o.gunzip(ctx, src.name, file); err != nil {
			return nil, err
		}
	}
	src.sidecars = o.findSidecars(src.name)
	r, err := o.read(ctx, src)
	if err != nil {
		return nil, err
	}
	r.Name = name
	return []*raster.Raster{r}, nil
}

// read uses a built-in reader if that understands all that the file and its sidecars state, and GDAL if not.
func (o *Opener) read(ctx context.Context, src source) (*raster.Raster, error) {
	aux, err := src.auxiliary()
	if err != nil {
		return nil, err
	}
	var r *raster.Raster
	err = cmp.Or(src.checkSidecars(o.Raw), aux.check())
	if err == nil {
		r, err = o.decodeBuiltin(ctx, src)
	}
	if err == nil && aux.overrides(r, src) {
		err = raster.UnsupportedError("an .aux.xml that overrides the file")
	}
	if needsGDAL(err) {
		reason := err
		if r, err = o.translate(ctx, src); err != nil {
			err = fmt.Errorf("%w; %w", reason, err)
		}
	}
	if err != nil {
		return nil, err
	}
	return r, o.georeference(ctx, r, src, aux)
}

func needsGDAL(err error) bool {
	_, unsupported := errors.AsType[raster.UnsupportedError](err)
	return unsupported || errors.Is(err, errUnknownFormat)
}

// decodeBuiltin chooses a reader by the first bytes, since an extension can be wrong. A file without a header goes by its name.
func (o *Opener) decodeBuiltin(ctx context.Context, src source) (*raster.Raster, error) {
	name, file := src.name, src.file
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
	case strings.HasPrefix(head, jpegMagic):
		return readJPEG(file, o.Scratch)
	case tiff.Is(head):
		return tiff.Read(ctx, file, o.Scratch)
	case strings.HasPrefix(head, exrMagic):
		return o.readEXR(ctx, src)
	case isASCIIGrid(head):
		return readASCIIGrid(ctx, file, o.Scratch)
	case o.Raw != Raw{}:
		return o.readRaw(name, file)
	}
	return nil, errUnknownFormat
}

// ReadPicture unpacks a PNG or a JPEG into scratch. Any other is a raster.UnsupportedError.
func ReadPicture(ctx context.Context, data []byte, scratch *raster.Scratch) (*raster.Raster, error) {
	file := io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))
	switch head := headOf(file); {
	case strings.HasPrefix(head, pngMagic):
		return readPNG(ctx, file, scratch)
	case strings.HasPrefix(head, jpegMagic):
		return readJPEG(file, scratch)
	}
	return nil, raster.UnsupportedError("a picture that is neither PNG nor JPEG")
}

func headOf(file *io.SectionReader) string {
	first := make([]byte, 4096)
	n, _ := file.ReadAt(first, 0) // a short file is for its reader to refuse
	return string(first[:n])
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }
