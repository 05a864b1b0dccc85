package inventory

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Each error starts with the code that it has in JavaScript.
var (
	errNoEntry   = errors.New("ENOENT: no such file or directory")
	errHidden    = errors.New("ENOENT: no such file or directory (a plugin does not see hidden files)")
	errNotFolder = errors.New("ENOTDIR: not a directory")
	errIsFolder  = errors.New("EISDIR: illegal operation on a directory")
	errNoAccess  = errors.New("EACCES: permission denied")
	errFileSize  = fmt.Errorf("EFBIG: the file is over the limit of %d MiB", MaxFileSize>>20)
	errChanged   = errors.New("ESTALE: the file has changed since this version of the plugin was loaded")
	errNotTaken  = errors.New(`EACCES: permission denied (set "platform": "node" in plugin.json, and import "node:fs")`)
)

// status is an entry as JavaScript gets it.
type status struct {
	Name string `json:"name"`
	Kind Kind   `json:"kind"`
	Size int64  `json:"size,omitzero"`
}

// Answer does what a plugin's fs asks: "stat", "lstat" and "list" give JSON, and "read" gives data.
// The name may be anything. A nil Inventory refuses. No error holds a path of the host.
func (v *Inventory) Answer(dir, verb, name string) (value, data []byte, err error) {
	if v == nil {
		return nil, nil, errNotTaken
	}
	name, entry, err := v.find(name, verb != "lstat")
	if err != nil {
		return nil, nil, err
	}
	var answer any = status{name, entry.Kind, entry.Size}
	switch verb {
	case "read":
		data, err = read(dir, name, entry)
		return nil, data, err
	case "list":
		if entry.Kind != Folder {
			return nil, nil, errNotFolder
		}
		children := make([]status, len(entry.Children))
		for i, child := range entry.Children {
			children[i] = status{Name: child, Kind: v.Entries[path.Join(name, child)].Kind}
		}
		answer = children
	}
	value, err = json.Marshal(answer, jsontext.AllowInvalidUTF8(true))
	return value, nil, err
}

// find follows the links on the way to a name, and returns the real name. For a last link that it does not follow, that is its target.
func (v *Inventory) find(name string, followLast bool) (found string, entry Entry, err error) {
	found, entry = ".", v.Entries["."]
	follow := func() {
		if entry.Kind == Link {
			entry = v.Entries[found]
		}
	}
	for step := range strings.SplitSeq(name, "/") {
		if follow(); entry.Kind == File {
			return "", entry, errNotFolder
		}
		found = path.Join(found, step)
		switch entry = v.Entries[found]; {
		case entry.Kind == Link:
			found = entry.Target
		case entry.Kind == "" && strings.HasPrefix(step, "."):
			return "", entry, errHidden
		case entry.Kind == "":
			return "", entry, errNoEntry
		}
	}
	if followLast {
		follow()
	}
	if entry.Kind == "" {
		return "", entry, errNoEntry
	}
	return found, entry, nil
}

func read(dir, name string, entry Entry) ([]byte, error) {
	switch {
	case entry.Kind == Folder:
		return nil, errIsFolder
	case entry.Size > MaxFileSize:
		return nil, errFileSize
	case entry.Sum == "":
		return nil, errNoAccess
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, errChanged
	}
	defer root.Close()
	file, err := open(root, name)
	if err != nil {
		return nil, errChanged
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() || info.Size() != entry.Size {
		return nil, errChanged
	}
	data := make([]byte, entry.Size)
	_, err = io.ReadFull(file, data)
	if sum := sha256.Sum256(data); err != nil || hex.EncodeToString(sum[:]) != entry.Sum {
		return nil, errChanged
	}
	return data, nil
}
