//go:build unix

package save

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// heldElsewhere takes a lock that lasts until the file is closed or the process ends, or reports that another has it.
func heldElsewhere(file *os.File) bool {
	return errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}

// syncFolder makes the renames in a folder durable.
func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if err != nil {
		return err
	}
	if err = folder.Sync(); errors.Is(err, unix.EINVAL) || errors.Is(err, unix.ENOTSUP) {
		err = nil // some network file systems have no such thing
	}
	return errors.Join(err, folder.Close())
}
