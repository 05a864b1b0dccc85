//go:build unix

package access

import "syscall"

const (
	connectionRefused = syscall.ECONNREFUSED
	diskFull          = syscall.ENOSPC
	fileBusy          = syscall.EBUSY
	folderNotEmpty    = syscall.ENOTEMPTY
	quotaUsedUp       = syscall.EDQUOT
	readOnlyDisk      = syscall.EROFS
)
