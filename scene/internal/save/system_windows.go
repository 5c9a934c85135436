package save

import (
	"errors"
	"os"

	"golang.org/x/sys/windows"
)

// heldElsewhere takes a lock that lasts until the file is closed or the process ends, or reports that another has it.
func heldElsewhere(file *os.File) bool {
	const flags = windows.LOCKFILE_EXCLUSIVE_LOCK | windows.LOCKFILE_FAIL_IMMEDIATELY
	return errors.Is(windows.LockFileEx(windows.Handle(file.Fd()), flags, 0, 1, 0, new(windows.Overlapped)), windows.ERROR_LOCK_VIOLATION)
}

// syncFolder does nothing: Windows cannot sync a folder, and NTFS logs renames in order.
func syncFolder(string) error { return nil }
