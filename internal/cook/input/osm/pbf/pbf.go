// Package pbf lets package osm read PBF files, once it is imported.
//
// It stands apart for the sake of programs that import the engine. They do not get the replace directive that internal/czlib explains,
// so with this package they would need the system's zlib in order to build.
package pbf

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	library "github.com/paulmach/osm"
	"github.com/paulmach/osm/osmpbf"

	"github.com/farfield/farfield/internal/cook/input/osm"
	"github.com/farfield/farfield/internal/cook/input/raster"
)

func init() { osm.OpenPBF = open }

func open(ctx context.Context, r io.Reader) (library.Scanner, *library.Bounds, error) {
	// The library panics on nodes that are not dense, and it starts to decode them as soon as it has the header. So it first gets that alone.
	var start bytes.Buffer
	first := osmpbf.New(ctx, &headerOnly{r: io.TeeReader(r, &start)}, 1)
	header, err := first.Header()
	_ = first.Close() // it only stops its goroutines
	switch {
	case err != nil:
		return nil, nil, raster.Damaged(err)
	case header == nil || !slices.Contains(header.RequiredFeatures, "DenseNodes"):
		return nil, nil, errors.New("its nodes are not in the usual dense form; rewrite it with `osmium cat`")
	case slices.Contains(header.RequiredFeatures, "HistoricalInformation"):
		return nil, nil, errors.New("it holds the map's whole history; make a snapshot with `osmium time-filter`")
	}
	return osmpbf.New(ctx, io.MultiReader(&start, r), 1), header.Bounds, nil
}

// headerOnly ends after the first block of a file, which the library takes in three reads: a length, the block's header and its data.
type headerOnly struct {
	r     io.Reader
	reads int
}

func (h *headerOnly) Read(p []byte) (int, error) {
	if h.reads == 3 {
		return 0, io.EOF
	}
	h.reads++
	return io.ReadFull(h.r, p)
}
