package format

import (
	"archive/zip"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/farfield/farfield/internal/cook/input/raster"
)

// maxHGTBytes is a tile at a third of an arc-second, nine times the largest that SRTM has.
const maxHGTBytes = 2 * 10801 * 10801

var hgtName = regexp.MustCompile(`(?i)([NS])(\d{1,2})[_ -]?([EW])(\d{1,3})`)

// readHGT reads an SRTM tile: one degree square with a sample on each edge, named after its south-west corner.
func (o *Opener) readHGT(name string, data io.ReaderAt, size int64) (*raster.Raster, error) {
	w := int64(math.Sqrt(float64(size / 2)))
	h := w
	if size == 2*1801*3601 { // beyond 50°, some sources keep every other column
		w, h = 1801, 3601
	}
	if w < 2 || 2*w*h != size {
		return nil, raster.Damaged(fmt.Errorf("it has %d bytes, where a tile has 2884802 (3 arc-seconds) or 25934402 (1)", size))
	}
	r, err := raster.New(w, h, 1, raster.I16)
	if err != nil {
		return nil, err
	}
	r.Data, r.BigEndian, r.Nodata, r.HeightUnit = data, true, []float32{-32768}, 1

	west, south := 0.0, -0.5
	if m := hgtName.FindStringSubmatch(strings.ToUpper(filepath.Base(name))); m != nil {
		south, _ = strconv.ParseFloat(m[2], 64) // the pattern lets only digits through
		west, _ = strconv.ParseFloat(m[4], 64)
		if m[1] == "S" {
			south = -south
		}
		if m[3] == "W" {
			west = -west
		}
	} else {
		o.sayf("%s: assuming that it lies on the equator, as its name does not say where; name it like N42E001.hgt, or set --spacing", name)
	}
	dx, dy := 1/float64(w-1), 1/float64(h-1)
	r.Geo = &raster.Geo{ToMap: raster.Scaling(dx, -dy, west-dx/2, south+1+dy/2), CRS: raster.CRS{Degrees: true, EPSG: 4326}}
	return r, nil
}

// readZip reads every SRTM tile in an archive.
func (o *Opener) readZip(ctx context.Context, name string, file *io.SectionReader) ([]*raster.Raster, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no entry's name is ever used as a path
		return nil, raster.Damaged(err)
	}
	var tiles []*raster.Raster
	for _, entry := range archive.File {
		base := path.Base(entry.Name)
		if extension(base) != ".hgt" || strings.HasPrefix(base, ".") {
			continue
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(tiles) == MaxTiles {
			return nil, fmt.Errorf("it holds more than the limit of %d tiles", MaxTiles)
		}
		in, err := entry.Open()
		if err != nil {
			return nil, raster.Damaged(err)
		}
		if !hgtName.MatchString(base) {
			base = name
		}
		tile, err := o.unpackHGT(base, in, entry.UncompressedSize64, file.Size())
		if err = errors.Join(err, in.Close()); err != nil {
			return nil, fmt.Errorf("%q: %w", entry.Name, err)
		}
		tile.Name = fmt.Sprintf("%s (%s)", name, filepath.Base(base))
		tiles = append(tiles, tile)
	}
	if tiles == nil {
		return nil, errors.New("the archive holds no .hgt tile; unzip it, and give the heightmap or its folder")
	}
	return tiles, nil
}

func (o *Opener) readGzippedHGT(name string, file *io.SectionReader) (*raster.Raster, error) {
	in, err := gzip.NewReader(io.NewSectionReader(file, 0, file.Size()))
	if err != nil {
		return nil, raster.Damaged(err)
	}
	var tail [4]byte // the unpacked size
	if _, err := file.ReadAt(tail[:], file.Size()-4); err != nil {
		return nil, raster.Damaged(err)
	}
	return o.unpackHGT(name, in, uint64(le.Uint32(tail[:])), file.Size())
}

func (o *Opener) unpackHGT(name string, in io.Reader, size uint64, packed int64) (*raster.Raster, error) {
	if size > uint64(min(maxHGTBytes, packed*maxDeflateRatio)) {
		return nil, raster.Damaged(fmt.Errorf("it claims to unpack to %d bytes, more than a tile has or the file can hold", size))
	}
	r, err := o.readHGT(name, nil, int64(size))
	if err != nil {
		return nil, err
	}
	store, err := o.Scratch.Attach(r)
	if err != nil {
		return nil, err
	}
	chunk := make([]byte, 1<<16)
	for at := int64(0); at < r.Bytes(); at += int64(len(chunk)) {
		chunk = chunk[:min(int64(len(chunk)), r.Bytes()-at)]
		if _, err := io.ReadFull(in, chunk); err != nil {
			return nil, raster.Damaged(err)
		}
		if _, err := store.WriteAt(chunk, at); err != nil {
			return nil, err
		}
	}
	if _, err := in.Read(chunk); err != nil && !errors.Is(err, io.EOF) { // the checksum comes last
		return nil, raster.Damaged(err)
	}
	return r, nil
}
