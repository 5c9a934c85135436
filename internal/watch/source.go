package watch

import (
	"context"
	"io"
	"os"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/internal/cook"
	"github.com/farfield/farfield/internal/cook/input"
	"github.com/farfield/farfield/internal/remote"
)

func sourceOf(name string, flags input.Flags) source {
	if cook.NeedsCooking(name) {
		return cooked{cook.NewLive(name, flags)}
	}
	return &finished{name: name}
}

// A cooked source is a manifest or a heightmap. Each version is appended to one file.
type cooked struct{ *cook.Live }

func (c cooked) Open(ctx context.Context, stderr io.Writer, approve func(read []string) error) (*assets.World, error) {
	path, err := c.Cook(ctx, stderr, approve)
	if err != nil {
		return nil, err
	}
	w, err := assets.Open(path)
	if err == nil {
		w.Growing = true
	}
	return w, err
}

// A finished source is a world file, a URL or a sample. Only the first can be seen to change.
type finished struct {
	name string
	info os.FileInfo // nil if there is no such file
}

func (f *finished) Open(ctx context.Context, stderr io.Writer, _ func([]string) error) (*assets.World, error) {
	f.info, _ = os.Stat(f.name)
	file, err := cook.WorldFile(ctx, f.name, input.Flags{}, stderr, nil)
	if err != nil {
		return nil, err
	}
	return remote.OpenAny(ctx, file, remote.Options{})
}

func (f *finished) Changed() bool {
	now, _ := os.Stat(f.name)
	if now == nil || f.info == nil {
		return now != f.info
	}
	return !os.SameFile(now, f.info) || now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime())
}

func (*finished) Close() {}

func (*finished) TooLarge(context.Context) bool { return false }
