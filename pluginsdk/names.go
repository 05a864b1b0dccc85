package pluginsdk

import (
	"errors"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

const (
	digits = "0123456789"
	lower  = "abcdefghijklmnopqrstuvwxyz"
	upper  = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
)

// madeOf reports whether s is one or more of the given characters.
func madeOf(s, characters string) bool { return s != "" && strings.Trim(s, characters) == "" }

// quote shows a value in a message, short and harmless.
func quote(s string) string { return strconv.Quote(plaintext.Cut(s, 60)) }

// MaxIDLength is the most characters in a plugin's id.
const MaxIDLength = 128

// CheckID says why id is not a plugin id. One that passes is also a safe name for a file.
func CheckID(id string) error {
	valid := strings.Contains(id, ".")
	for label := range strings.SplitSeq(id, ".") {
		valid = valid && madeOf(label, lower+digits+"-") && label[0] != '-'
	}
	switch {
	case !valid:
		return fmt.Errorf(`%s is not a plugin id: use reverse DNS such as "com.example.gear", two or more labels of a-z, 0-9 and "-", each starting with a letter or digit`, quote(id))
	case len(id) > MaxIDLength:
		return fmt.Errorf("a plugin id has at most %d characters, and this one has %d", MaxIDLength, len(id))
	}
	return nil
}

func checkToolID(id string) error {
	switch {
	case !madeOf(id, lower+digits+"_") || !madeOf(id[:1], lower):
		return fmt.Errorf(`%s is not a tool id: use a lower-case letter, then a-z, 0-9 and "_"`, quote(id))
	case len(id) > 40:
		return fmt.Errorf("a tool id has at most 40 characters, and this one has %d", len(id))
	}
	return nil
}

func checkVersion(version string) error {
	release, prerelease, hasPrerelease := strings.Cut(version, "-")
	valid := strings.Count(release, ".") == 2 && (!hasPrerelease || madeOf(prerelease, lower+upper+digits+".-"))
	for number := range strings.SplitSeq(release, ".") {
		valid = valid && madeOf(number, digits)
	}
	if !valid {
		return fmt.Errorf(`%s is not a version: use major.minor.patch, such as "1.0.0" or "1.1.0-beta.1"`, quote(version))
	}
	return nil
}

// cleanEntry gives the same answer on every system, so a plugin that loads on one loads on all.
func cleanEntry(entry string) (string, error) {
	slashed := strings.ReplaceAll(entry, `\`, "/")
	clean := path.Clean(slashed)
	hasDrive := len(clean) > 1 && clean[1] == ':' && madeOf(clean[:1], lower+upper)
	switch {
	case path.IsAbs(clean) || hasDrive:
		return "", fmt.Errorf("%s is an absolute path: give a path inside the plugin's folder", quote(entry))
	case strings.Contains("/"+slashed+"/", "/../"):
		return "", fmt.Errorf(`%s holds "..": give a path inside the plugin's folder`, quote(entry))
	case clean == "." || strings.HasSuffix(slashed, "/") || strings.ContainsRune(entry, 0):
		return "", errors.New(`must name a file, such as "index.js"`)
	}
	return clean, nil
}

// respell rewrites a name in lower case with separator between its words: boltCircle gives bolt_circle.
func respell(name string, separator rune) string {
	var out strings.Builder
	afterLower := false
	for _, r := range strings.TrimSpace(name) {
		if afterLower && strings.ContainsRune(upper, r) {
			out.WriteRune(separator)
		}
		afterLower = strings.ContainsRune(lower, r)
		if strings.ContainsRune(" _-", r) {
			r = separator
		}
		out.WriteRune(r)
	}
	return strings.ToLower(out.String())
}
