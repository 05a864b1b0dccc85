package audit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/pluginhost/pluginhost/internal/inuse"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// olderFiles is how many full files a stream keeps beside the current one.
const olderFiles = 3

// stream is STEM.jsonl, then STEM.1.jsonl and so on, the oldest last. Rotation
// libraries assume one writer, and these files have one for each process.
type stream struct {
	stem     string
	fileSize int64
	// gap counts the lines lost since the last write that succeeded.
	gap int
}

func (s *stream) path(age int) string {
	if age == 0 {
		return s.stem + ".jsonl"
	}
	return fmt.Sprintf("%s.%d.jsonl", s.stem, age)
}

// append writes whole lines or nothing. The file is opened each time, because another process may have rotated it.
func (s *stream) append(lines []byte) error {
	unlock, err := jsonfile.Lock(s.path(0))
	if err != nil {
		return err
	}
	defer unlock()
	var size int64
	if info, err := os.Stat(s.path(0)); err == nil {
		size = info.Size()
	}
	if size > 0 && size+int64(len(lines)) > s.fileSize {
		if err := s.rotate(); err != nil {
			return err
		}
		size = 0
	}
	file, err := os.OpenFile(s.path(0), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	// A power cut can leave half a line, which must not swallow the next one.
	last := []byte{0}
	if _, err := file.ReadAt(last, size-1); err == nil && last[0] != '\n' {
		lines = append([]byte{'\n'}, lines...)
	}
	if _, err := file.Write(lines); err != nil {
		_ = os.Truncate(s.path(0), size) // the write's error is the one to report
		return err
	}
	return nil
}

func (s *stream) rotate() error {
	for age := olderFiles; age > 0; age-- {
		if err := inuse.Rename(s.path(age-1), s.path(age)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
