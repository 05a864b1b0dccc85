package child

import "syscall"

// ownProcessGroup keeps the terminal's Ctrl-C from the workers, whose calls may still finish.
func ownProcessGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}
