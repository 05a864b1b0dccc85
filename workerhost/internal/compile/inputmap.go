package compile

import (
	"bytes"
	"encoding/base64"
	"net/url"
	"path"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/workerhost/internal/compile/resolve"
)

const mapComment = "//# sourceMappingURL="

// noMap is an address that esbuild ignores.
const noMap = "sidecar:none"

// withOwnMapComment ends a source with a comment of ours, because esbuild would
// open whatever file the last one names. Ours holds the source's map, if it has
// a usable one in the folder, so that a prebuilt plugin's errors lead to its sources.
// What follows the first written bytes is ours too.
func (s *sources) withOwnMapComment(name string, source []byte, written int) []byte {
	at := bytes.LastIndex(source[:written], []byte("sourceMappingURL="))
	if at < 0 {
		return source
	}
	address := noMap
	_, target, _ := strings.Cut(string(bytes.TrimSpace(source[at:written])), "=")
	if !resolve.InPackage(name) && !strings.ContainsAny(target, "\r\n") {
		if text, ok := s.inputMap(name, target, source); ok {
			address = "data:application/json;base64," + base64.StdEncoding.EncodeToString(text)
		}
	}
	return append(source, "\n"+mapComment+address...)
}

// inputMap returns the map that a file names, with sources that stay inside the folder.
func (s *sources) inputMap(name, target string, built []byte) (text []byte, ok bool) {
	var err error
	mapDir := path.Dir(name)
	if _, encoded, inline := strings.Cut(target, ";base64,"); inline {
		text, err = base64.StdEncoding.DecodeString(encoded)
	} else {
		file := path.Join(mapDir, target)
		mapDir = path.Dir(file)
		text, err = s.folder.ReadText(file)
	}
	var found sourceMap
	if err != nil || json.Unmarshal(text, &found) != nil || found.Version != 3 {
		return nil, false
	}
	// esbuild takes an inline map's sources to be URLs relative to the file.
	toFolder := strings.Repeat("../", strings.Count(name, "/"))
	names := make([]string, len(found.Sources))
	for i, source := range found.Sources {
		if _, rest, hasScheme := strings.Cut(source, "://"); hasScheme {
			source = rest
		}
		inside := path.Join("/", mapDir, strings.NewReplacer(`\`, "/", ":", "").Replace(source))
		found.Sources[i] = toFolder + (&url.URL{Path: inside[1:]}).EscapedPath()
		names[i] = inside[1:]
	}
	s.declared.notePrebuilt(built, &found, names)
	text, err = json.Marshal(found)
	return text, err == nil
}
