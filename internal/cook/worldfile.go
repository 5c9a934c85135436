package cook

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cli"
	"github.com/farfield/farfield/internal/cook/input"
)

// WorldFile returns the file or URL of the world that a user has named. A sample, a heightmap or a manifest is cooked into the
// cache if it is not there. Before any cooking, approve is given the files that the world comes from, unless it is nil.
func WorldFile(ctx context.Context, name string, flags input.Flags, progress io.Writer, approve func(read []string) error) (string, error) {
	if approve == nil {
		approve = func([]string) error { return nil }
	}
	size, isSample := strings.CutPrefix(name+":", "sample:")
	switch {
	case !isSample && NeedsCooking(name):
		return Cached(ctx, name, flags, progress, approve)
	case !reflect.ValueOf(flags).IsZero():
		return "", cli.Usagef("%s is not a heightmap or a world.toml, so the flags of `cook build` do not apply to it", name)
	case isSample:
		if err := approve(nil); err != nil {
			return "", err
		}
		return Sample(ctx, strings.TrimSuffix(size, ":"), progress)
	}
	return name, nil
}

// NeedsCooking reports whether something is there that is neither a world nor named like one.
func NeedsCooking(name string) bool {
	if _, err := os.Stat(name); err != nil || strings.EqualFold(filepath.Ext(name), ".ffw") {
		return false
	}
	w, err := assets.Open(name)
	if err == nil {
		_ = w.Close() // it was only read
	}
	return err != nil
}
