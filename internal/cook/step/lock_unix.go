//go:build unix

package step

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// HeldElsewhere takes a lock that lasts until the file is closed or the process ends, or reports that another has it.
func HeldElsewhere(file *os.File, shared bool) bool {
	how := unix.LOCK_EX
	if shared {
		how = unix.LOCK_SH
	}
	return errors.Is(unix.Flock(int(file.Fd()), how|unix.LOCK_NB), unix.EWOULDBLOCK)
}
