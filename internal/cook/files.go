package cook

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

const temporaryPrefix = ".cooking-"

func temporaryName(dir string) string { return filepath.Join(dir, temporaryPrefix+rand.Text()) }

func isTemporary(path string) bool { return strings.HasPrefix(filepath.Base(path), temporaryPrefix) }

// Destination checks that a world can be written to path, and returns the file that it would replace or make:
// a symbolic link is followed, and stays.
func Destination(path string) (string, error) {
	if path == "" {
		return "", errors.New("the world's file has no name; name one, such as world.ffw")
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	if stat, err := os.Stat(target); err == nil && stat.IsDir() {
		return "", fmt.Errorf("%s is a folder; name a file, such as %s", path, filepath.Join(path, "world.ffw"))
	} else if err == nil && !stat.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file; name one, such as world.ffw", path)
	}
	probe, err := newScratch(filepath.Dir(target))
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s cannot be written: the folder %s does not exist; make it first", path, filepath.Dir(target))
	} else if err != nil {
		return "", fmt.Errorf("%s cannot be written: %w; choose another folder", path, errors.Unwrap(err))
	}
	probe.discard()
	return target, nil
}

// A scratch is a file that nobody needs after the cook.
type scratch struct{ *os.File }

func createTemporary(dir string) (*os.File, error) {
	return os.OpenFile(temporaryName(dir), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
}

func newScratch(dir string) (scratch, error) {
	file, err := createTemporary(dir)
	if err == nil {
		// A file without a name vanishes even if the process is killed. Windows refuses, and discard makes up for it.
		_ = os.Remove(file.Name())
	}
	return scratch{file}, err
}

// discard may be called twice. Nothing can be lost, so there is no error to report.
func (s scratch) discard() {
	_ = s.Close()
	_ = os.Remove(s.Name())
}

// Replace makes path hold what write writes, or leaves it as it was.
func Replace(path string, write func(io.WriterAt) error) error {
	file, name, err := createUnnamed(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer scratch{file}.discard()
	if old, err := os.Stat(path); err == nil {
		_ = file.Chmod(old.Mode().Perm()) // not every file system has modes
	}
	if err := write(file); err != nil {
		return err
	}
	// Without the sync, a power cut could keep the rename and lose the bytes.
	if err := file.Sync(); err != nil {
		return err
	}
	if err := name(); err != nil {
		return err
	}
	if err := file.Close(); err != nil {
		return err
	}
	if err := os.Rename(file.Name(), path); err != nil {
		return fmt.Errorf("%s cannot be replaced: %w; close the program that has it open, or choose another name", path, errors.Unwrap(err))
	}
	return nil
}

// SameFile reports whether two paths lead to one file that exists, by whatever links or spelling.
func SameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
