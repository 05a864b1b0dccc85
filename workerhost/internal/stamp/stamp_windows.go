package stamp

import "os"

// Of goes by the time of modification, which a program can set back.
func Of(path string) Stamp {
	info, err := os.Stat(path)
	if err != nil {
		return Stamp{}
	}
	s := Stamp{Size: info.Size(), modified: info.ModTime().UnixNano(), changed: info.ModTime().UnixNano()}
	switch {
	case info.Mode().IsRegular():
		s.Kind = File
	case info.IsDir():
		s.Kind = Directory
	}
	return s
}
