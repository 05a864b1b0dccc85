package inuse

import (
	"strings"

	"golang.org/x/sys/windows"
)

// Is reports whether an error may mean that another program has the file open. For a rename, Windows then says only "access is denied".
func Is(err error) bool {
	// By the text, which is all that natefinch/atomic keeps of an error.
	return err != nil && (strings.HasSuffix(err.Error(), windows.ERROR_SHARING_VIOLATION.Error()) || strings.HasSuffix(err.Error(), windows.ERROR_ACCESS_DENIED.Error()))
}
