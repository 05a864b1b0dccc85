// Package token keeps the bridge tokens: credentials that expire, can be
// revoked, and are stored only as hashes.
package token

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// DefaultDays is the life of a token whose maker names none.
const DefaultDays = 30

const (
	maxDays       = 365
	maxNameLength = 100
	maxTokens     = 1000
	secretPrefix  = "scb_"
)

// The errors that are the caller's to fix. Any other is about the file.
var (
	ErrInvalid = errors.New("cannot make the bridge token")
	ErrUnknown = errors.New("no such bridge token: it may have expired or been revoked")
)

// Info describes a token without its secret.
type Info struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"createdAt"`
	ExpiresAt time.Time `json:"expiresAt"`
	Scope
}

type file struct {
	jsonfile.Version1
	Tokens []entry `json:"tokens"` // newest first
}

func (f file) live() []entry { return slices.DeleteFunc(f.Tokens, entry.expired) }

// index is the file as it was when stat was taken.
type index struct {
	stat   fs.FileInfo
	byHash map[string]Info
}

// Store is safe for concurrent use, also by several processes.
type Store struct {
	path  string
	index atomic.Pointer[index]
}

// New returns the store of a state directory. It touches no file.
func New(stateDir string) *Store {
	return &Store{path: filepath.Join(stateDir, "bridge-tokens.json")}
}

// Create makes a token that lasts 1 to 365 days. The secret cannot be had again.
func (s *Store) Create(name string, days int, scope Scope) (info Info, secret string, err error) {
	if name = strings.TrimSpace(name); name == "" {
		name = "bridge"
	}
	if utf8.RuneCountInString(name) > maxNameLength || plaintext.Line(name) != name {
		return Info{}, "", fmt.Errorf("%w: name must be one line of at most %d characters", ErrInvalid, maxNameLength)
	}
	if days < 1 || days > maxDays {
		return Info{}, "", fmt.Errorf("%w: days must be a whole number from 1 to %d", ErrInvalid, maxDays)
	}
	if scope, err = scope.checked(); err != nil {
		return Info{}, "", fmt.Errorf("%w: %w", ErrInvalid, err)
	}
	now := time.Now().UTC().Truncate(time.Millisecond)
	info = Info{ID: uuid.NewString(), Name: name, CreatedAt: now, ExpiresAt: now.AddDate(0, 0, days), Scope: scope}
	secret = secretPrefix + rand.Text()
	err = s.update(func(live []entry) ([]entry, error) {
		if len(live) >= maxTokens {
			return nil, fmt.Errorf("%w: there are %d already, so revoke one first", ErrInvalid, maxTokens)
		}
		return slices.Insert(live, 0, newEntry(info, secret)), nil
	})
	if err != nil {
		return Info{}, "", err
	}
	return info, secret, nil
}

// List returns the tokens that have not expired, newest first.
func (s *Store) List() ([]Info, error) {
	live, err := s.load()
	infos := make([]Info, len(live))
	for i, entry := range live {
		infos[i], _ = entry.read()
	}
	return infos, err
}

// Revoke ends a token at once, in every process. It may give ErrUnknown.
func (s *Store) Revoke(id string) error {
	return s.update(func(live []entry) ([]entry, error) {
		i := slices.IndexFunc(live, func(e entry) bool { return e.ID == id })
		if i < 0 {
			return nil, ErrUnknown
		}
		return slices.Delete(live, i, i+1), nil
	})
}

// Check returns the token that a secret belongs to, or ErrUnknown. It costs
// one stat while the file is unchanged.
func (s *Store) Check(secret string) (Info, error) {
	if !strings.HasPrefix(secret, secretPrefix) {
		return Info{}, ErrUnknown
	}
	stat, err := os.Stat(s.path)
	if errors.Is(err, fs.ErrNotExist) {
		return Info{}, ErrUnknown
	} else if err != nil {
		return Info{}, err
	}
	known := s.index.Load()
	if known == nil || !jsonfile.Unchanged(known.stat, stat) {
		live, err := s.load()
		if err != nil {
			return Info{}, err
		}
		known = &index{stat, make(map[string]Info, len(live))}
		for _, entry := range live {
			info, hash := entry.read()
			known.byHash[hash] = info
		}
		s.index.Store(known)
	}
	info, ok := known.byHash[hash(secret)]
	if !ok || !time.Now().Before(info.ExpiresAt) {
		return Info{}, ErrUnknown
	}
	return info, nil
}

func (s *Store) load() ([]entry, error) {
	var content file
	if err := jsonfile.Load(s.path, &content); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return content.live(), nil
}

func (s *Store) update(change func(live []entry) ([]entry, error)) error {
	defer s.index.Store(nil)
	return jsonfile.Update(s.path, 0o600, func(content *file) (err error) {
		content.Tokens, err = change(content.live())
		return err
	})
}

func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
