package resolve

import (
	"bytes"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// ReadText returns a file as UTF-8 with no byte order mark. It also takes UTF-16. Any other
// encoding could only be guessed, so it is pluginsdk.Problems, unless it is confined to a script's comments.
func (f *Folder) ReadText(name string) ([]byte, error) {
	data, err := f.Read(name)
	data = jsonfile.UTF8(data)
	switch {
	case err != nil || utf8.Valid(data):
		return data, err
	case invalidOnlyInComments(name, data):
		return replaceInvalid(data), nil
	}
	offset := 0
	for char, size := utf8.DecodeRune(data); char != utf8.RuneError || size != 1; char, size = utf8.DecodeRune(data[offset:]) {
		offset += size
	}
	problem := pluginsdk.Problem{File: name, Message: "the text is not UTF-8", Suggestion: "save the file as UTF-8"}
	problem.Line, problem.Column = jsonfile.Position(data, offset)
	return nil, pluginsdk.Problems{problem}
}

// readSettings is ReadText for package.json and tsconfig.json, where an author's name in another encoding does no harm.
func (f *Folder) readSettings(name string) ([]byte, error) {
	data, err := f.Read(name)
	return replaceInvalid(jsonfile.UTF8(data)), err
}

func replaceInvalid(data []byte) []byte { return bytes.ToValidUTF8(data, []byte("\uFFFD")) }

// invalidOnlyInComments reads the bytes that are not UTF-8 as two different letters, and sees whether the code differs.
func invalidOnlyInComments(name string, data []byte) bool {
	options := api.TransformOptions{MinifyWhitespace: true, LegalComments: api.LegalCommentsNone}
	switch strings.ToLower(path.Ext(name)) {
	case ".js", ".mjs", ".cjs", ".jsx":
		options.Loader = api.LoaderJSX
	case ".ts", ".mts", ".cts":
		options.Loader = api.LoaderTS
	case ".tsx":
		options.Loader = api.LoaderTSX
	default:
		return false
	}
	one := api.Transform(strings.ToValidUTF8(string(data), "à"), options)
	other := api.Transform(strings.ToValidUTF8(string(data), "é"), options)
	return len(one.Errors) == 0 && bytes.Equal(one.Code, other.Code)
}
