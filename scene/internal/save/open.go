package save

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
)

// ErrOtherWorld continues a sentence that begins with a folder's name.
var ErrOtherWorld = errors.New("is a save of another world; open that world, or choose another folder")

// Open takes hold of a folder, making it if need be. One that belongs to another world, or that another process holds,
// is refused untouched. Opening writes nothing that could fail on a full disk.
func Open(dir string, belongs func(*World) (bool, error)) (*Store, error) {
	s := InMemory()
	s.folder.dir, s.folder.report, s.folder.write = dir, s.Report, writeDurably
	if err := s.open(belongs); err != nil {
		if s.lock != nil {
			_ = s.lock.Close() // it is empty
		}
		return nil, fmt.Errorf("%s %w", dir, err)
	}
	s.wake = make(chan struct{}, 1)
	s.writer.Go(s.write)
	return s, nil
}

func unusable(err error) error {
	return fmt.Errorf("cannot be used for a save: %w; choose another folder", cause(err))
}

func (s *Store) open(belongs func(*World) (bool, error)) (err error) {
	// This look comes before the lock, whose file would be a change to the folder.
	if err := Check(s.folder.dir, belongs); err != nil {
		return err
	}
	if err := os.MkdirAll(s.folder.dir, 0o777); err != nil {
		return unusable(err)
	}
	s.lock, err = os.OpenFile(s.folder.path(lockFile), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return unusable(err)
	}
	if heldElsewhere(s.lock) {
		return errors.New("is a save that another process is using; close that one, or choose another folder")
	}
	if err := Check(s.folder.dir, belongs); err != nil {
		return err
	}
	if err := s.load(); err != nil {
		return unusable(err)
	}
	return nil
}

func parseJSON[T any](into **T) func([]byte) error {
	return func(payload []byte) error {
		value := new(T)
		if json.Unmarshal(payload, value) != nil {
			return errDamaged
		}
		*into = value
		return nil
	}
}

// Check refuses a save of another world or a newer format, and changes nothing.
func Check(dir string, belongs func(*World) (bool, error)) error {
	f := folder{dir: dir}
	var was *World
	worldErr := f.peek(worldFile, parseJSON(&was))
	journalErr := f.peek(journalFile, func(payload []byte) error {
		entries, err := decodeJournal(payload)
		if len(entries) > 0 && entries[0].name == worldFile {
			return parseJSON(&was)(entries[0].payload)
		}
		return err
	})
	for _, err := range []error{worldErr, journalErr} {
		if err != nil && !errors.Is(err, errDamaged) {
			return unusable(err)
		}
	}
	if was == nil {
		return nil
	}
	same, err := belongs(was)
	if err != nil {
		return fmt.Errorf("cannot be compared with the world: %w", err)
	}
	if !same {
		return ErrOtherWorld
	}
	return nil
}

// load reads all but the cells, and stages what a journal holds.
func (s *Store) load() error {
	world := new(World)
	files, err := os.ReadDir(s.folder.dir)
	if err != nil {
		return err
	}
	for _, file := range files {
		if key, ok := keyOf(file.Name()); ok {
			s.cells[key] = true
		}
	}
	keep := func(payload []byte) error {
		s.application = payload
		return nil
	}
	if err := errors.Join(s.folder.read(worldFile, parseJSON(&world)), s.folder.read(playerFile, keep)); err != nil {
		return err
	}
	err = s.folder.read(journalFile, func(payload []byte) error {
		b, err := decodeBatch(payload)
		if err == nil {
			s.Stage(b.cells, nil)
			if b.application != nil {
				s.Stage(nil, *b.application)
			}
			s.pending.world = b.world
		}
		return err
	})
	if s.pending.world != nil {
		world = s.pending.world
	}
	s.world = *world
	return err
}

func decodeBatch(journal []byte) (b batch, err error) {
	entries, err := decodeJournal(journal)
	b.cells = map[Key]*Record{}
	for _, e := range entries {
		switch key, isCell := keyOf(e.name); {
		case e.name == worldFile:
			err = parseJSON(&b.world)(e.payload)
		case e.name == playerFile:
			b.application = &e.payload
		case !isCell:
			err = errDamaged
		default:
			b.cells[key] = new(Record)
			if len(e.payload) > 0 {
				*b.cells[key], err = decodeRecord(e.payload)
			}
		}
		if err != nil {
			break
		}
	}
	return b, err
}
