package grants

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// MaxSecret bounds a secret, in bytes.
const MaxSecret = 64 << 10

// Secret has a value, or the absolute path of a file that holds it.
type Secret struct {
	Value string `json:"value,omitzero"`
	File  string `json:"file,omitzero"`
}

type secretsFile struct {
	jsonfile.Version1
	Secrets map[string]Secret `json:"secrets"`
}

func (s Store) secretsDir() string { return filepath.Join(s.StateDir, "plugin-secrets") }

func (s Store) secretsPath(id string) string { return filepath.Join(s.secretsDir(), id+".json") }

// Secrets returns those of a plugin that the state directory has, by name.
func (s Store) Secrets(id string) (map[string]Secret, error) {
	var file secretsFile
	if err := jsonfile.Load(s.secretsPath(id), &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, withoutContent(err)
	}
	return file.Secrets, nil
}

// withoutContent drops a parser's message, which may quote a secret.
func withoutContent(err error) error {
	if damage, ok := errors.AsType[*jsonfile.Error](err); ok {
		return fmt.Errorf("%s is damaged at line %d: repair it, or delete it and set the secrets again", damage.File, damage.Line)
	}
	return err
}

// ChangeSecrets lets change edit a plugin's secrets, under the file's lock.
func (s Store) ChangeSecrets(id string, change func(map[string]Secret)) error {
	if err := os.MkdirAll(s.secretsDir(), 0o700); err != nil {
		return err
	}
	_ = os.Chmod(s.secretsPath(id), 0o600) // a rewrite keeps the mode, which a restored backup may have lost
	return withoutContent(jsonfile.Update(s.secretsPath(id), 0o600, func(file *secretsFile) error {
		if file.Secrets == nil {
			file.Secrets = map[string]Secret{}
		}
		change(file.Secrets)
		return nil
	}))
}

func (s Store) removeSecrets(id string) (had bool, err error) {
	path := s.secretsPath(id)
	if _, err := os.Lstat(path); err != nil || pluginsdk.CheckID(id) != nil {
		return false, nil //nolint:nilerr // there is nothing to remove
	}
	unlock, err := jsonfile.Lock(path)
	if err != nil {
		return true, err
	}
	defer unlock()
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return true, err
	}
	return true, nil
}

// Reveal returns the secret's value, or says why it cannot be used. No error holds any of the value.
func (s Store) Reveal(secret Secret) (string, error) {
	if secret.File == "" {
		return secret.Value, checkValue("it", secret.Value)
	}
	if !filepath.IsAbs(secret.File) {
		return "", fmt.Errorf("%s is not an absolute path", secret.File)
	}
	if isInside(secret.File, s.secretsDir()) || isInside(secret.File, filepath.Join(s.StateDir, "keys")) {
		return "", fmt.Errorf("%s is one of the sidecar's own files", secret.File)
	}
	if isInside(secret.File, filepath.Join(s.DataDir, "plugins")) {
		return "", fmt.Errorf("%s lies among the plugins' files, where a plugin could read it", secret.File)
	}
	content, err := jsonfile.ReadFile(secret.File, 1<<20)
	if err != nil {
		return "", err
	}
	value := strings.TrimSpace(string(jsonfile.UTF8(content)))
	return value, checkValue(secret.File, value)
}

func checkValue(what, value string) error {
	switch {
	case strings.TrimSpace(value) == "":
		return fmt.Errorf("%s is empty", what)
	case len(value) > MaxSecret:
		return fmt.Errorf("%s is over the limit of %d KiB", what, MaxSecret>>10)
	case !utf8.ValidString(value) || strings.ContainsRune(value, 0):
		return fmt.Errorf("%s is not text in UTF-8", what)
	}
	return nil
}

// isInside compares files and not their names, so that no link or spelling hides it.
func isInside(file, folder string) bool {
	outer, err := os.Stat(folder)
	if err != nil {
		return false
	}
	path, _ := filepath.EvalSymlinks(file) // a missing file is inside nothing
	for ; path != "" && path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, err := os.Stat(filepath.Dir(path)); err == nil && os.SameFile(info, outer) {
			return true
		}
	}
	return false
}
