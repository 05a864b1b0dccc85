package digest

import "os"

func stampOf(path string) stamp {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}
	}
	s := stamp{size: info.Size(), modified: info.ModTime().UnixNano(), changed: info.ModTime().UnixNano()}
	switch {
	case info.Mode().IsRegular():
		s.kind = file
	case info.IsDir():
		s.kind = directory
	}
	return s
}
