package access

import "golang.org/x/sys/windows"

// Package syscall has Unix's names here too, but Windows never returns them.
const (
	connectionRefused = windows.WSAECONNREFUSED
	diskFull          = windows.ERROR_DISK_FULL
	fileBusy          = windows.ERROR_SHARING_VIOLATION
	folderNotEmpty    = windows.ERROR_DIR_NOT_EMPTY
	quotaUsedUp       = windows.ERROR_DISK_QUOTA_EXCEEDED
	readOnlyDisk      = windows.ERROR_WRITE_PROTECT
)
