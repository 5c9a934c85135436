package console

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/farfield/farfield/internal/output"
	"github.com/farfield/farfield/internal/textio"
	"github.com/farfield/farfield/scene"
)

// await does work that waits for the disk. A window goes on drawing meanwhile. A script must not, or how many frames
// pass would depend on the disk.
func (s *Session) await(ctx context.Context, work func() error) error {
	if !s.Live {
		return work()
	}
	result := make(chan error, 1)
	go func() { result <- work() }()
	for len(result) == 0 {
		if err := s.Step(ctx); err != nil {
			return errors.Join(err, <-result)
		}
	}
	return <-result
}

func (s *Session) save(ctx context.Context, _ *arguments) (result, error) {
	wait, durable := s.Engine.Scene().Save()
	if !durable {
		return nil, errors.New("this game is not being kept; start it with --save DIR")
	}
	return done{"saved"}, s.await(ctx, wait)
}

type exported struct {
	File    string `json:"file"`
	Edits   int    `json:"edits"`
	Objects int    `json:"objects"`
}

func (e exported) Lines() []string {
	return []string{fmt.Sprintf("%d placed objects and %d edits are in %s", e.Objects, e.Edits, e.File)}
}

var exportKind = &output.Kind{Name: "an export", Accumulates: true, Recognise: func(file *io.SectionReader) bool { return readExport(file) != nil }}

// readExport returns the text of an earlier export, or nil if the file holds anything else.
func readExport(file io.Reader) []byte {
	const limit = 256 << 20 // bytes, which hold some two million objects
	in := bufio.NewReader(textio.NewReader(file))
	if first, _ := in.Peek(1); string(first) != "#" {
		return nil
	}
	text, err := io.ReadAll(io.LimitReader(in, limit))
	if err != nil || len(text) == limit || !scene.IsExport(text) {
		return nil
	}
	return text
}

func (s *Session) export(ctx context.Context, args *arguments) (result, error) {
	e := exported{File: args.text()}
	if err := s.Guard.Allow(e.File, exportKind); err != nil {
		return nil, err
	}
	addTo := s.Engine.Scene().Export()
	err := s.await(ctx, func() (err error) {
		var text []byte // stays empty for another kind of file, which the guard lets through only with --force
		if info, err := os.Stat(e.File); err == nil && info.Mode().IsRegular() {
			file, err := os.Open(e.File)
			if err != nil {
				return err
			}
			text = readExport(file)
			_ = file.Close() // it was only read
		}
		text, e.Objects, err = addTo(text)
		if err != nil {
			return err
		}
		e.Edits = scene.CountEdits(text)
		return output.Write(e.File, func(w *bufio.Writer) error {
			_, err := w.Write(text)
			return err
		})
	})
	return e, err
}
