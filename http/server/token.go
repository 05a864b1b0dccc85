package server

import (
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// tokenVariable names the environment variable that may hold the token.
const tokenVariable = "SIDECAR_TOKEN"

// Token is the owner's credential, which opens every route.
type Token struct {
	Secret string
	// File holds the secret. It is empty when the secret came from tokenVariable.
	File string
}

// LoadToken takes the token from file if one is named, else from
// tokenVariable, else from <stateDir>/token, which it makes on first use.
func LoadToken(file, stateDir string) (Token, error) {
	if file != "" {
		return readToken(file)
	}
	if secret := os.Getenv(tokenVariable); secret != "" {
		return checkToken(Token{Secret: secret})
	}
	file = filepath.Join(stateDir, "token")
	if token, err := readToken(file); !errors.Is(err, fs.ErrNotExist) {
		return token, err
	}
	if err := generateToken(file); err != nil {
		return Token{}, fmt.Errorf("cannot store a token (%w): set %s, or name a writable --state-dir", err, tokenVariable)
	}
	return readToken(file)
}

// generateToken leaves alone a token that another process has just made.
func generateToken(file string) error {
	unlock, err := jsonfile.Lock(file)
	if err != nil {
		return err
	}
	defer unlock()
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return jsonfile.WriteFile(file, []byte(rand.Text()+rand.Text()+"\n"), 0o600)
}

func readToken(file string) (Token, error) {
	content, err := jsonfile.ReadFile(file, 1<<20)
	if err != nil {
		return Token{}, fmt.Errorf("cannot read the token: %w", err)
	}
	return checkToken(Token{Secret: string(jsonfile.UTF8(content)), File: file})
}

func checkToken(token Token) (Token, error) {
	token.Secret = strings.TrimSpace(token.Secret)
	if token.Secret == "" || strings.ContainsFunc(token.Secret, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return Token{}, fmt.Errorf("%s must hold the token alone: one word of printable ASCII", token.Where())
	}
	return token, nil
}

func (t Token) matches(secret string) bool {
	return secret != "" && subtle.ConstantTimeCompare([]byte(secret), []byte(t.Secret)) == 1
}

// Where tells a person where to find the token.
func (t Token) Where() string {
	if t.File == "" {
		return "the sidecar's " + tokenVariable + " variable"
	}
	return "the file " + t.File
}
