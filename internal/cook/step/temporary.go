package step

import (
	"context"
	"io"
	"io/fs"
	"sync"
)

// A File is a temporary file, or an Output for a store in memory.
type File interface {
	io.ReaderAt
	io.WriterAt
}

// Temporary returns a store that appends to a file, and that only this process can read.
func Temporary(file File) *Store {
	return &Store{records: &temporary{file: file, places: map[Key][2]int64{}, running: map[Key]chan struct{}{}}}
}

// IsTemporary reports whether the store came from Temporary, so that no other cook will ever look for its keys.
func (s *Store) IsTemporary() bool {
	_, is := s.records.(*temporary)
	return is
}

type temporary struct {
	file File

	mu      sync.Mutex
	places  map[Key][2]int64 // offset and size
	running map[Key]chan struct{}
	end     int64
}

func (t *temporary) open(key Key) (*io.SectionReader, func(), error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	place, ok := t.places[key]
	if !ok {
		return nil, nil, fs.ErrNotExist
	}
	return io.NewSectionReader(t.file, place[0], place[1]), func() {}, nil
}

func (t *temporary) touch(Key) {}

func (t *temporary) put(key Key, record []byte) error {
	t.mu.Lock()
	place := [2]int64{t.end, int64(len(record))}
	t.end += place[1]
	t.mu.Unlock()
	if _, err := t.file.WriteAt(record, place[0]); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.places[key] = place
	return nil
}

func (t *temporary) claim(ctx context.Context, key Key) (func(), error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for t.running[key] != nil {
		finished := t.running[key]
		t.mu.Unlock()
		<-finished
		t.mu.Lock()
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t.running[key] = make(chan struct{})
	return func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		close(t.running[key])
		delete(t.running, key)
	}, nil
}
