//go:build unix

package cook

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// heldElsewhere takes a lock that lasts until the file is closed or the process ends, or reports that another has it.
func heldElsewhere(file *os.File) bool {
	return errors.Is(unix.Flock(int(file.Fd()), unix.LOCK_EX|unix.LOCK_NB), unix.EWOULDBLOCK)
}
