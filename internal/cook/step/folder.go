package step

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"github.com/farfield/farfield/internal/output"
)

// A Folder is a Store that any number of processes can share, also over a network.
//
// Each record is a file that takes its name by a rename, so a killed process loses only the steps that it was running. Records are not
// synced: after a power cut their checksums fail, and they are made again. Locks only save work, and keep Trim from running during a
// cook. On a file system that has none, a step may be run twice.
type Folder struct {
	Store
	dir string
	// inUse is locked, shared, for as long as the Folder is open.
	inUse *os.File
}

const (
	inUseName = "lock"
	// diskBlock is about the least that a file takes.
	diskBlock = 4096
)

// ownName matches the files that a Folder makes in its subfolders. It never removes others.
var ownName = regexp.MustCompile(`^([0-9a-f]{32}(\.lock)?|\.farfield-\w+)$`)

// OpenFolder opens a folder of steps, and creates it if it is missing.
func OpenFolder(ctx context.Context, dir string) (*Folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	inUse, err := os.OpenFile(filepath.Join(dir, inUseName), os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	if err := waitForLock(ctx, inUse, true); err != nil {
		return nil, errors.Join(err, inUse.Close())
	}
	f := &Folder{dir: dir, inUse: inUse}
	f.records = f
	return f, nil
}

func waitForLock(ctx context.Context, file *os.File, shared bool) error {
	for pause := time.Millisecond; HeldElsewhere(file, shared); pause = min(2*pause, 100*time.Millisecond) {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
	return nil
}

// Close may be called twice. Nothing can be lost, so there is no error to report.
func (f *Folder) Close() { _ = f.inUse.Close() }

func (f *Folder) path(key Key) string {
	name := key.String()
	return filepath.Join(f.dir, name[:1], name)
}

func (f *Folder) open(key Key) (*io.SectionReader, func(), error) {
	file, err := os.Open(f.path(key))
	if err != nil {
		return nil, nil, err
	}
	stat, err := file.Stat()
	if err != nil {
		return nil, nil, errors.Join(err, file.Close())
	}
	return io.NewSectionReader(file, 0, stat.Size()), func() { _ = file.Close() }, nil
}

func (f *Folder) touch(key Key) {
	_ = os.Chtimes(f.path(key), time.Time{}, time.Now()) // failing that, it is only removed sooner
}

func (f *Folder) claim(ctx context.Context, key Key) (func(), error) {
	path := f.path(key) + ".lock"
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, f.unwritable(err)
	}
	lock, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
	if err != nil {
		return nil, f.unwritable(err)
	}
	if err := waitForLock(ctx, lock, false); err != nil {
		return nil, errors.Join(err, lock.Close())
	}
	return func() { _, _ = lock.Close(), os.Remove(path) }, nil
}

func (f *Folder) put(key Key, record []byte) error {
	file, err := output.CreateTemporary(filepath.Dir(f.path(key)))
	if err != nil {
		return f.unwritable(err)
	}
	err = f.count(os.O_APPEND, int64(len(record))+diskBlock)
	if err == nil {
		_, err = file.Write(record)
	}
	if err = cmp.Or(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), f.path(key))
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return f.unwritable(err)
	}
	return nil
}

// A WriteError says that a Folder could not be written.
type WriteError struct {
	Dir   string
	Cause error
}

func (e WriteError) Error() string {
	return fmt.Sprintf("%s cannot be written: %v; make room on its drive, or choose another folder", e.Dir, e.Cause)
}

func (f *Folder) unwritable(err error) error {
	return WriteError{f.dir, cmp.Or(errors.Unwrap(err), err)}
}

// The tally lists the size of each record, so that finding out whether they take too much room does not need a look at them all.
func (f *Folder) tallyPath() string { return filepath.Join(f.dir, "tally") }

// count adds a size to the tally with os.O_APPEND, or makes it the whole tally with os.O_TRUNC.
func (f *Folder) count(flag int, size int64) error {
	tally, err := os.OpenFile(f.tallyPath(), os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err != nil {
		return err
	}
	_, err = tally.Write(le.AppendUint64(nil, uint64(size)))
	return cmp.Or(err, tally.Close())
}

// Trim closes the folder. If it then takes more than limit bytes, Trim removes the records that were used longest ago, until it takes
// three quarters of that, but none that this Folder has used. While another process has the folder open, it leaves the job to that one.
func (f *Folder) Trim(limit int64) {
	f.Close()
	tally, _ := os.ReadFile(f.tallyPath())
	var total uint64
	for size := range slices.Chunk(tally[:len(tally)&^7], 8) {
		total += le.Uint64(size)
	}
	if total <= uint64(limit) && len(tally)%8 == 0 {
		return
	}
	lock, err := os.OpenFile(f.inUse.Name(), os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer lock.Close()
	if HeldElsewhere(lock, false) {
		return
	}
	keep := map[string]bool{}
	for key := range f.used.Range {
		used, _ := key.(Key)
		keep[used.String()] = true
	}
	files, left := listFiles(f.dir)
	slices.SortFunc(files, func(a, b file) int { return a.ModTime().Compare(b.ModTime()) })
	for _, old := range files {
		if left > limit/4*3 && !keep[old.Name()] && os.Remove(old.path) == nil {
			left -= old.Size() + diskBlock
		}
	}
	_ = f.count(os.O_TRUNC, left) // failing that, the next Trim counts again
}

type file struct {
	fs.FileInfo
	path string
}

// listFiles returns the records in a folder, with what killed processes have left, and the room that they take.
func listFiles(dir string) (files []file, total int64) {
	for digit := range 16 {
		sub := filepath.Join(dir, fmt.Sprintf("%x", digit))
		entries, _ := os.ReadDir(sub)
		for _, entry := range entries {
			if stat, err := entry.Info(); err == nil && ownName.MatchString(entry.Name()) {
				files, total = append(files, file{stat, filepath.Join(sub, entry.Name())}), total+stat.Size()+diskBlock
			}
		}
	}
	return files, total
}

// RemoveFolder removes a folder of steps, unless it is open. Any other files in it stay.
func RemoveFolder(dir string) {
	lock, err := os.OpenFile(filepath.Join(dir, inUseName), os.O_RDWR, 0)
	if err != nil {
		return
	}
	defer lock.Close()
	if HeldElsewhere(lock, false) {
		return
	}
	files, _ := listFiles(dir)
	for _, f := range files {
		_ = os.Remove(f.path)
	}
	_ = lock.Close()
	for _, name := range []string{"0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "a", "b", "c", "d", "e", "f", "tally", inUseName, ""} {
		_ = os.Remove(filepath.Join(dir, name))
	}
}
