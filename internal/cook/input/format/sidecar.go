package format

import (
	"encoding/xml"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/farfield/farfield/internal/cook/input/raster"
	"github.com/farfield/farfield/internal/textio"
)

const maxSidecarBytes = 1 << 20

// An openFunc opens a file on the disk, or in an archive.
type openFunc func(name string) (fs.File, error)

// locate completes a raster's place from the small files beside its path, and turns a mirrored one the right way round.
func locate(r *raster.Raster, path string, open openFunc) error {
	ext := extension(path)
	stem := strings.TrimSuffix(path, filepath.Ext(path))
	if text, _ := sidecar(open, path, ".aux.xml"); text != "" {
		readAuxiliary(text, r)
	}
	if r.Geo == nil && len(ext) > 2 {
		if text, name := sidecar(open, stem, ext[:2]+ext[len(ext)-1:]+"w", ext+"w", ".wld"); name != "" {
			toMap, ok := readWorldFile(text)
			if !ok {
				return fmt.Errorf("its world file %s is not six numbers that place a picture; correct or remove it", name)
			}
			r.Geo = &raster.Geo{ToMap: toMap}
		}
	}
	if r.Geo == nil {
		return nil
	}
	if !r.Geo.CRS.Known() {
		text, _ := sidecar(open, stem, ".prj")
		readProjection(text, r)
	}
	if a := r.Geo.ToMap; a[1]*a[5]-a[2]*a[4] > 0 { // rows run north
		r.FlipRows()
		r.Geo.ToMap = raster.Scaling(1, -1, 0, float64(r.Size.Y)).Then(a)
	}
	return nil
}

// sidecar returns the text and the name of the first file that exists, in either letter case.
func sidecar(open openFunc, stem string, extensions ...string) (text, name string) {
	for _, ext := range extensions {
		for _, name := range []string{stem + ext, stem + strings.ToUpper(ext)} {
			f, err := open(name)
			if err != nil {
				continue
			}
			data, err := io.ReadAll(io.LimitReader(textio.NewReader(f), maxSidecarBytes))
			if f.Close() == nil && err == nil {
				return string(data), name
			}
		}
	}
	return "", ""
}

func sixNumbers(fields []string) (a raster.Affine, ok bool) {
	if len(fields) < len(a) {
		return a, false
	}
	for i := range a {
		var err error
		if a[i], err = strconv.ParseFloat(strings.TrimSpace(fields[i]), 64); err != nil {
			return a, false
		}
	}
	return a, true
}

// readWorldFile reads the steps of a column and of a row, and then the centre of the first pixel.
func readWorldFile(text string) (raster.Affine, bool) {
	n, ok := sixNumbers(strings.Fields(strings.ReplaceAll(text, ",", ".")))
	toMap := raster.Scaling(1, 1, -0.5, -0.5).Then(raster.Affine{n[4], n[0], n[2], n[5], n[1], n[3]})
	return toMap, ok && toMap.Valid()
}

// readAuxiliary reads what GDAL and ArcGIS note beside a format that has no room for it.
func readAuxiliary(text string, r *raster.Raster) {
	var notes struct {
		SRS, GeoTransform string
		Nodata            []string `xml:"PAMRasterBand>NoDataValue"`
	}
	if xml.Unmarshal([]byte(text), &notes) != nil {
		return
	}
	if toMap, ok := sixNumbers(strings.Split(notes.GeoTransform, ",")); ok && toMap.Valid() && r.Geo == nil {
		r.Geo = &raster.Geo{ToMap: toMap}
	}
	if r.Geo != nil && !r.Geo.CRS.Known() {
		readProjection(notes.SRS, r)
	}
	if len(notes.Nodata) > 0 && r.Nodata == nil {
		if mark, err := strconv.ParseFloat(strings.TrimSpace(notes.Nodata[0]), 64); err == nil {
			r.Nodata = []float32{float32(mark)}
		}
	}
}

var (
	wktVertical = regexp.MustCompile(`VERT_?CS\[|VERTCRS\[`)
	wktUnit     = regexp.MustCompile(`UNIT\["[^"]*",\s*([0-9.E+-]+)`)
	wktCode     = regexp.MustCompile(`(?:AUTHORITY|ID)\["EPSG",\s*"?(\d+)"?\]\][\],\s]*$`)
	wktUTM      = regexp.MustCompile(`UTM[_ ]ZONE[_ ](\d\d?)([NS])`)
	oldStyle    = regexp.MustCompile(`(?m)^(PROJECTION|UNITS|ZUNITS)\s+(\w+)`)
)

// readProjection picks the units, and the code if there is one, out of well-known text or an ArcInfo .prj.
func readProjection(text string, r *raster.Raster) {
	text = strings.ToUpper(text)
	crs := &r.Geo.CRS
	lastUnit := func(text string) (metres float64) {
		for _, m := range wktUnit.FindAllStringSubmatch(text, -1) {
			if v, err := strconv.ParseFloat(m[1], 64); err == nil && v > 0 && !math.IsInf(v, 0) {
				metres = v
			}
		}
		return metres
	}
	if at := wktVertical.FindStringIndex(text); at != nil {
		r.HeightUnit, text = lastUnit(text[at[0]:]), text[:at[0]]
	}
	switch {
	case strings.Contains(text, "PROJCS[") || strings.Contains(text, "PROJCRS["):
		crs.Unit = lastUnit(text)
	case strings.Contains(text, "GEOGCS[") || strings.Contains(text, "GEOGCRS["):
		crs.Degrees = true
	}
	if m := wktUTM.FindStringSubmatch(text); m != nil && crs.Unit == 1 {
		zone, _ := strconv.Atoi(m[1]) // the pattern lets only digits through
		crs.EPSG = map[string]int{"N": 32600, "S": 32700}[m[2]] + zone
	}
	if m := wktCode.FindStringSubmatch(text); m != nil {
		crs.EPSG, _ = strconv.Atoi(m[1]) // likewise
	}
	for _, m := range oldStyle.FindAllStringSubmatch(text, -1) {
		switch m[1] {
		case "PROJECTION":
			crs.Degrees = m[2] == "GEOGRAPHIC"
		case "UNITS":
			crs.Unit = raster.UnitNamed(m[2])
		default:
			r.HeightUnit = raster.UnitNamed(m[2])
		}
	}
}
