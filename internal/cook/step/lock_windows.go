package step

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// HeldElsewhere takes a lock that lasts until the file is closed or the process ends, or reports that another has it.
func HeldElsewhere(file *os.File, shared bool) bool {
	var flags uint32 = windows.LOCKFILE_FAIL_IMMEDIATELY
	if !shared {
		flags |= windows.LOCKFILE_EXCLUSIVE_LOCK
	}
	return errors.Is(windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped)), windows.ERROR_LOCK_VIOLATION)
}
