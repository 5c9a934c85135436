package block

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/farfield/farfield/assets"
	"github.com/farfield/farfield/streamer"
)

// A Source is a world's bytes in the form that streamer.New takes.
type Source interface {
	io.ReaderAt
	io.Closer
	Size() int64
}

// Open returns a world's file or server for a streamer. With cold, reads bypass the caches below the streamer's own.
// Closing it leaves the world open.
func Open(w *assets.World, cold bool) (Source, error) {
	if remote, ok := w.Source().(streamer.Remote); ok {
		return server{w.Source(), remote, w.FileBytes(), cold}, nil
	}
	file, err := streamer.OpenFile(w.Path(), cold)
	if err != nil {
		return nil, err
	}
	// The name may have passed to another file since the world was opened. Comparing the headers shows whether it has.
	var then, now [64]byte
	_, errThen := w.Source().ReadAt(then[:], 0)
	if _, errNow := file.ReadAt(now[:], 0); errThen != nil || errNow != nil || then != now {
		return nil, errors.Join(fmt.Errorf("%s was replaced while in use; start again to see the new one", w.Path()), file.Close())
	}
	file.Growing = w.Growing
	return file, nil
}

type server struct {
	io.ReaderAt
	remote streamer.Remote
	size   int64
	cold   bool
}

func (s server) Fetch(ctx context.Context, p []byte, offset int64, fresh bool) (int, error) {
	return s.remote.Fetch(ctx, p, offset, fresh || s.cold)
}

func (s server) Size() int64  { return s.size }
func (s server) Close() error { return nil }

// Explain turns an error of the streamer into a message for the user. It returns "" if the user cancelled the read.
func Explain(world string, err error) string {
	switch {
	case errors.Is(err, context.Canceled):
		return ""
	case errors.Is(err, streamer.ErrUnavailable):
		return fmt.Sprintf("%s is %v. Going on with what has been read, until it is back", world, err)
	}
	return fmt.Sprintf("%s: %v; `cook verify` checks the whole file", world, err)
}
