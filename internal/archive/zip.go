package archive

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const (
	// maxIndexBytes stops zip.NewReader from building a million entries before they can be counted.
	maxIndexBytes = 8 << 20
	flagEncrypted = 1
)

// ReadZip checks a whole archive, and writes nothing. It leaves out what file
// managers add, and a folder that wraps all the rest. The Tree reads from source.
func ReadZip(source io.ReaderAt, size int64) (*Tree, error) {
	if size > MaxPacked {
		return nil, ErrPackedSize
	}
	metered := &meteredReader{source, maxIndexBytes}
	index, err := zip.NewReader(metered, size)
	if errors.Is(err, ErrTooLarge) {
		return nil, err
	} else if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("the file is not a ZIP archive, or is truncated: get it again (%w)", err)
	}
	metered.room = math.MaxInt64

	files := map[string]*file{}
	for _, entry := range index.File {
		if err := addEntry(files, entry); err != nil {
			return nil, err
		}
	}
	return newTree(unwrap(files))
}

func addEntry(files map[string]*file, entry *zip.File) error {
	raw := entry.Name
	if !utf8.ValidString(raw) {
		// The format's older encoding, which Windows Explorer writes. Every byte has a meaning in it.
		raw, _ = charmap.CodePage437.NewDecoder().String(raw)
	}
	name, err := CleanName(raw)
	if err != nil {
		return err
	}
	if err := checkKind(name, entry.Mode()); err != nil {
		return err
	}
	switch {
	case entry.Mode().IsDir() || strings.HasSuffix(raw, `\`) || IsLitter(name):
		return nil
	case name == "":
		return errors.New("a file in the archive has no name: make the archive again")
	case entry.Flags&flagEncrypted != 0:
		return fmt.Errorf("%q is encrypted: make the archive without a password", name)
	case entry.Method != zip.Store && entry.Method != zip.Deflate:
		return fmt.Errorf("%q uses compression method %d: make the archive with Deflate", name, entry.Method)
	}
	return add(files, name, &file{size: int64(entry.UncompressedSize64), open: func() (io.ReadCloser, error) {
		content, err := entry.Open()
		return entryReader{content, name}, damaged(name, err)
	}})
}

// unwrap moves the files up if one folder holds them all.
func unwrap(files map[string]*file) map[string]*file {
	inner := make(map[string]*file, len(files))
	wrapper := ""
	for name, f := range files {
		top, rest, nested := strings.Cut(name, "/")
		if !nested || wrapper != "" && top != wrapper {
			return files
		}
		wrapper, inner[rest] = top, f
	}
	return inner
}

type entryReader struct {
	io.ReadCloser
	name string
}

func (r entryReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	if err == io.EOF {
		return n, err
	}
	return n, damaged(r.name, err)
}

func damaged(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the archive is damaged: %q does not match its stated size or checksum (%w)", name, err)
}

type meteredReader struct {
	source io.ReaderAt
	room   int64
}

func (m *meteredReader) ReadAt(p []byte, offset int64) (int, error) {
	if m.room -= int64(len(p)); m.room < 0 {
		return 0, errFileCount
	}
	return m.source.ReadAt(p, offset)
}

// Zip returns an archive that depends only on the files' names and content.
func (t *Tree) Zip() ([]byte, error) {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, name := range t.names() {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		out, err := writer.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if err := t.copyTo(out, name); err != nil {
			return nil, err
		}
		if packed.Len() > MaxPacked {
			return nil, ErrPackedSize
		}
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	if packed.Len() > MaxPacked {
		return nil, ErrPackedSize
	}
	return packed.Bytes(), nil
}
