package cook

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/farfield/farfield/internal/cook/source"
	"github.com/farfield/farfield/internal/cook/step"
	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/units"
)

const (
	// defaultStepBytes bounds the steps in the cache, unless $FARFIELD_CACHE_SIZE does.
	defaultStepBytes = 10 << 30
	// stepsSuffix follows the name of a world in that of the folder of its own steps.
	stepsSuffix = ".steps"
)

// A stepCache says where cooks keep their steps. The zero stepCache keeps none.
type stepCache struct {
	dir   string
	limit int64 // bytes
}

// untilDone has room for no world, so each keeps its steps only until it is whole.
var untilDone = stepCache{limit: 1}

// userCache returns the one in the user's cache folder.
func userCache() (stepCache, error) {
	limit := units.Size(defaultStepBytes)
	if text := os.Getenv("FARFIELD_CACHE_SIZE"); text != "" {
		if err := limit.UnmarshalText([]byte(text)); err != nil {
			return stepCache{}, fmt.Errorf("FARFIELD_CACHE_SIZE: %w", err)
		}
	}
	dir, err := output.CacheFolder()
	if err != nil || limit == 0 {
		return stepCache{}, nil //nolint:nilerr // a user without a home folder can still cook
	}
	return stepCache{filepath.Join(dir, "steps"), int64(limit)}, nil
}

// holds reports whether the cache has room for the steps of a world.
func (c stepCache) holds(src *source.World) bool {
	return estimateOf(src).stepBytes <= float64(c.limit)
}

func (c stepCache) trim(ctx context.Context) {
	if c.dir == "" {
		return
	}
	if folder, err := step.OpenFolder(ctx, c.dir); err == nil {
		folder.Trim(c.limit)
	}
}

// cook writes src to path. Steps that the cache cannot hold lie beside path, where there must be room for the world anyway; the system's
// temporary folder is often memory.
func (c stepCache) cook(ctx context.Context, src *source.World, path string, progress Progress) (r result, err error) {
	target, err := output.Destination(path)
	if err != nil {
		return r, err
	}
	if c.limit > 0 && !c.holds(src) {
		defer c.trim(ctx) // the imported models lie there all the same
		folder, err := step.OpenFolder(ctx, target+stepsSuffix)
		if err != nil {
			return r, err
		}
		r, err = writeWorld(ctx, src, &folder.Store, path, progress)
		folder.Close()
		if ran, reused := folder.Counts(); err == nil || ran+reused == 0 {
			step.RemoveFolder(target + stepsSuffix)
		} else if c != untilDone {
			r.note = fmt.Sprintf("The finished steps stay in %s, and the same command goes on from them.", target+stepsSuffix)
		}
		return r, err
	}
	var unusable error
	if c.limit > 0 {
		var folder *step.Folder
		if folder, unusable = step.OpenFolder(ctx, c.dir); unusable == nil {
			r, unusable = writeWorld(ctx, src, &folder.Store, path, progress)
			folder.Trim(c.limit)
			if _, full := errors.AsType[step.WriteError](unusable); !full {
				return r, unusable
			}
		}
	}
	file, err := newScratch(filepath.Dir(target))
	if err != nil {
		return r, err
	}
	defer file.discard()
	r, err = writeWorld(ctx, src, step.Temporary(file), path, progress)
	if unusable != nil && err == nil {
		r.note = fmt.Sprintf("The next cook cannot reuse this one, since the cache cannot be used (%v); set FARFIELD_CACHE to another folder.", unusable)
	}
	return r, err
}
