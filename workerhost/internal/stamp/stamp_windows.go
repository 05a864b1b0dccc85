package stamp

import (
	"os"

	"github.com/pluginhost/pluginhost/internal/filetime"
)

// Of includes the change time, which copying or unzipping a file does not set back.
func Of(path string) Stamp {
	info, err := os.Stat(path)
	changed, changedErr := filetime.Changed(path)
	if err != nil || changedErr != nil {
		return Stamp{}
	}
	s := Stamp{Size: info.Size(), modified: info.ModTime().UnixNano(), changed: changed.UnixNano()}
	switch {
	case info.Mode().IsRegular():
		s.Kind = File
	case info.IsDir():
		s.Kind = Directory
	}
	return s
}
