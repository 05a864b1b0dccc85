package main

import (
	"archive/zip"
	"bytes"
	_ "embed"
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"time"
)

//go:embed mcpb.json
var bundleManifest string

// mcpBundle returns what Claude Desktop installs: a ZIP of files and a manifest.
// A manifest cannot choose by processor, so each platform has a bundle of its own.
func mcpBundle(files fs.FS, version, system string) ([]byte, error) {
	program, platform := "sidecar", system
	if system == "windows" {
		program, platform = "sidecar.exe", "win32"
	}
	var out bytes.Buffer
	zipped := zip.NewWriter(&out)
	header := &zip.FileHeader{Name: "manifest.json", Method: zip.Deflate, Modified: time.Now()}
	header.SetMode(0o644)
	manifest, err := zipped.CreateHeader(header)
	if err != nil {
		return nil, err
	}
	_, err = strings.NewReplacer("VERSION", semantic(version), "PROGRAM", program, "PLATFORM", platform).WriteString(manifest, bundleManifest)
	err = errors.Join(err, zipped.AddFS(files), zipped.Close())
	return out.Bytes(), err
}

// semantic turns what "git describe" prints into the kind of version that a bundle must have.
func semantic(version string) string {
	if regexp.MustCompile(`^v?\d+\.\d+\.\d+($|[-+])`).MatchString(version) {
		return strings.TrimPrefix(version, "v")
	}
	return "0.0.0-g" + regexp.MustCompile(`[^0-9A-Za-z-]`).ReplaceAllString(version, "-")
}
