//go:build unix

package child

import "syscall"

// ownProcessGroup keeps the terminal's Ctrl-C from the workers, whose calls may still finish.
func ownProcessGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }
