package policy

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

const (
	maxGlobs      = 200
	maxGlobLength = 200
	maxSelection  = 8000
)

// Selection chooses tools by globs over their full names. The nil Selection chooses all.
type Selection []string

// Select checks globs, which may have *, ? and [a-z]. Only nil gives the nil
// Selection, so that an empty list can never come to mean every tool.
func Select(globs []string) (Selection, error) {
	if globs == nil {
		return nil, nil
	}
	if len(globs) == 0 {
		return nil, errors.New(`the list is empty: give a name or a glob, such as "plugin_com_example_*", or leave it out for all tools`)
	}
	if len(globs) > maxGlobs || len(strings.Join(globs, "")) > maxSelection {
		return nil, fmt.Errorf("there may be %d globs, with %d characters in all: use * to match many tools with one", maxGlobs, maxSelection)
	}
	selection := make(Selection, len(globs))
	for i, glob := range globs {
		glob = strings.TrimSpace(glob)
		if _, err := path.Match(glob, ""); err != nil || glob == "" || len(glob) > maxGlobLength || strings.ContainsFunc(glob, neverInGlob) {
			return nil, fmt.Errorf(`%q is not a glob over tool names: use letters, digits, _ and -, with *, ? or [a-z], as in "plugin_com_example_*"`, plaintext.Cut(glob, 100))
		}
		selection[i] = glob
	}
	return selection, nil
}

func neverInGlob(r rune) bool {
	return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-*?[]^", r)
}

// Includes reports whether a tool's full name is chosen.
func (s Selection) Includes(name string) bool {
	return s == nil || slices.ContainsFunc(s, func(glob string) bool {
		matched, _ := path.Match(glob, name) // a broken glob matches nothing
		return matched
	})
}
