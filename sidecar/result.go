package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/content"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// printResult writes a result to stdout: text as it is, and JSON without the bytes of images and files.
func printResult(result catalog.Result) error {
	parts := result.Content
	switch {
	case parts == nil || parts.FromMCP:
		return printRawJSON(result.JSON)
	case !parts.Bare || !slices.ContainsFunc(parts.Items, isText):
		return printRawJSON(parts.JSON)
	}
	text := parts.Text()
	if term.IsTerminal(int(os.Stdout.Fd())) {
		text = strings.TrimSuffix(plaintext.Block(strings.ReplaceAll(text, "\r\n", "\n")), "\n") + "\n"
	}
	_, err := os.Stdout.WriteString(text)
	return err
}

func isText(item content.Item) bool { return item.Type == content.Text }

// attachmentsOf returns a result's images and files.
func attachmentsOf(result catalog.Result) []content.Item {
	if result.Content == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(result.Content.Items), isText)
}

// saveAll writes images and files into a folder, and says where each went.
func saveAll(dir string, items []content.Item) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var failures []error
	for _, item := range items {
		name, err := save(root, item)
		if err != nil {
			failures = append(failures, fmt.Errorf("cannot save %s in %s: %w", item.Name, dir, err))
			continue
		}
		say("Saved %s", filepath.Join(dir, name))
	}
	return errors.Join(failures...)
}

// save never replaces a file, since the plugin chose the name. If another
// has it, this one becomes "name-2.ext", and so on.
func save(root *os.Root, item content.Item) (name string, err error) {
	data, extension := item.Bytes(), plaintext.Cut(filepath.Ext(item.Name), 20)
	stem := strings.TrimSuffix(item.Name, extension)
	stem = strings.ToValidUTF8(stem[:min(len(stem), 160)], "") // leaves room for the number
	name = item.Name
	for number := 2; ; number++ {
		file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err == nil {
			_, err = file.Write(data)
			if err = errors.Join(err, file.Close()); err != nil {
				_ = root.Remove(name) // half a program is worse than none
			}
			return name, err
		}
		if !errors.Is(err, fs.ErrExist) {
			return name, err
		}
		if holds(root, name, data) {
			return name, nil
		}
		name = fmt.Sprintf("%s-%d%s", stem, number, extension)
	}
}

func holds(root *os.Root, name string, data []byte) bool {
	if info, err := root.Lstat(name); err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(data)) {
		return false
	}
	present, err := root.ReadFile(name)
	return err == nil && bytes.Equal(present, data)
}
