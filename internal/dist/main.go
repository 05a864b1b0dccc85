// Command dist builds the release archives and MCP bundles into dist/. Run it with "make dist":
// its arguments are the version, and then each platform as OS/ARCH.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

func main() {
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}

func run(version string, platforms []string) error {
	if err := errors.Join(os.RemoveAll("dist"), os.Mkdir("dist", 0o755)); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		system, architecture, _ := strings.Cut(platform, "/")
		files, err := release(version, system, architecture)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		for _, name := range slices.Sorted(maps.Keys(files)) {
			if err := os.WriteFile(filepath.Join("dist", name), files[name], 0o644); err != nil {
				return err
			}
			sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(files[name]), name)
			fmt.Println(filepath.Join("dist", name))
		}
	}
	return os.WriteFile("dist/SHA256SUMS", sums, 0o644)
}

// release returns one platform's files, by name.
func release(version, system, architecture string) (map[string][]byte, error) {
	stage, err := os.MkdirTemp("", "dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(stage)
	name := fmt.Sprintf("sidecar-%s-%s-%s", version, system, architecture)
	dir, target := filepath.Join(stage, name), []string{"GOOS=" + system, "GOARCH=" + architecture, "CGO_ENABLED=0"}
	if _, err := goCommand(target, "build", "-trimpath", "-ldflags=-s -w -X main.release="+version, "-o", dir+"/", "./sidecar"); err != nil {
		return nil, err
	}
	notices, err := licences(target)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(dir, "THIRD_PARTY_LICENSES.txt"), notices, 0o644); err != nil {
		return nil, err
	}
	bundle, err := mcpBundle(os.DirFS(dir), version, system)
	if err != nil {
		return nil, err
	}
	err = errors.Join(
		os.CopyFS(filepath.Join(dir, "docs"), os.DirFS("docs")),
		os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("pluginsdk/examples")),
		copyFile("README.md", dir), copyFile("CHANGELOG.md", dir),
	)
	if err != nil {
		return nil, err
	}
	extension, archive, err := pack(os.DirFS(stage), system)
	return map[string][]byte{name + extension: archive, name + ".mcpb": bundle}, err
}

func pack(files fs.FS, system string) (extension string, archive []byte, err error) {
	var out bytes.Buffer
	if system == "windows" {
		zipped := zip.NewWriter(&out)
		err = errors.Join(zipped.AddFS(files), zipped.Close())
		return ".zip", out.Bytes(), err
	}
	compressed := gzip.NewWriter(&out)
	tarred := tar.NewWriter(compressed)
	err = errors.Join(tarred.AddFS(files), tarred.Close(), compressed.Close())
	return ".tar.gz", out.Bytes(), err
}

func copyFile(name, dir string) error {
	data, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), data, 0o644)
}

func goCommand(environment []string, arguments ...string) (string, error) {
	command := exec.Command("go", arguments...)
	command.Env, command.Stderr = append(os.Environ(), environment...), os.Stderr
	output, err := command.Output()
	return strings.TrimSpace(string(output)), err
}
