package jsonfile

import (
	"cmp"
	"fmt"

	"github.com/go-json-experiment/json"
)

// Version1 makes a struct that embeds it a format that we own. It is written
// with "version": 1, and decoding a later version gives a *NewerError, so
// Update never replaces such a file. One without a version is version 1.
type Version1 struct {
	Version one `json:"version"`
}

type one int

func (one) MarshalJSON() ([]byte, error) { return []byte("1"), nil }

type versioned interface{ version() one }

func (v Version1) version() one { return v.Version }

// NewerError is a document that a later sidecar wrote.
type NewerError struct {
	File    string
	Version int
}

func (e *NewerError) Error() string {
	return fmt.Sprintf("%s has format version %d, and this sidecar reads version 1: upgrade the sidecar", cmp.Or(e.File, "it"), e.Version)
}

// checkVersion comes before any other complaint, since a later version may have another shape.
func checkVersion(data []byte, decoded any, whole bool) error {
	format, ours := decoded.(versioned)
	if !ours {
		return nil
	}
	if !whole {
		var alone Version1
		_ = json.Unmarshal(data, &alone) // the caller reports what is not JSON
		format = alone
	}
	if format.version() > 1 {
		return &NewerError{Version: int(format.version())}
	}
	return nil
}
