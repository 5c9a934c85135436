package cook

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook/input"
)

// Build is Recipe.Cook for a heightmap, some georeferenced tiles or a manifest.
func Build(ctx context.Context, inputs []string, flags input.Flags, path string, stderr io.Writer, approve Approve) error {
	return Recipe{Inputs: inputs, Flags: flags}.Cook(ctx, path, stderr, approve)
}

// Cached is Sample for a heightmap or a manifest. It cooks again when a flag, or any file that was read, has changed,
// and the new world then takes the place of the old one. approve is also called when the world was cooked earlier.
func Cached(ctx context.Context, inputPath string, flags input.Flags, stderr io.Writer, approve Approve) (string, error) {
	cooked := false
	path, err := entry{
		folder: fmt.Sprintf("%.40s-%016x", portable(filepath.Base(absolute(inputPath))), xxh3.HashString(absolute(inputPath))),
		key:    fmt.Sprintf("%016x-v%d.%d", hashFlags(flags), assets.Version, Version),
		title:  inputPath,
		cook: func(path string, announce func()) (receipt, error) {
			cooked = true
			cache, err := userCache()
			if err != nil {
				return receipt{}, err
			}
			return Recipe{Inputs: []string{inputPath}, Flags: flags}.cook(ctx, cache, path, stderr, approve, announce)
		},
	}.fetch(ctx, stderr)
	if err != nil || cooked || approve == nil {
		return path, err
	}
	r, err := readReceipt(path)
	if err != nil {
		return "", err
	}
	return path, approve(r.files())
}

func hashFlags(flags input.Flags) uint64 {
	var text []byte
	if flags.Nodata != nil { // which may be NaN, and JSON has none
		text, flags.Nodata = fmt.Append(text, *flags.Nodata), nil
	}
	for _, file := range flags.Imagery {
		text = fmt.Appendf(text, "%q", absolute(file))
	}
	if flags.OSM != "" {
		flags.OSM = absolute(flags.OSM)
	}
	flags.Imagery = nil
	rest, _ := json.Marshal(flags) // this fails only for numbers that the importers refuse
	return xxh3.Hash(append(text, rest...))
}

// portable keeps of a name what every file system allows.
func portable(name string) []byte {
	return slices.DeleteFunc([]byte(name), func(c byte) bool {
		return (c < '0' || c > '9') && (c|' ' < 'a' || c|' ' > 'z') && c != '-' && c != '_'
	})
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
