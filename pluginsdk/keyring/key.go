package keyring

import (
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"strings"
)

// Key is a public Ed25519 key. As text it is 43 characters of base64url.
type Key [ed25519.PublicKeySize]byte

var errNotAKey = errors.New(`not a public key: expected the 43 characters that "sidecar key show" prints`)

// ParseKey reads a key's text. Surrounding white space and padding are ignored.
func ParseKey(text string) (Key, error) {
	raw, err := base64.RawURLEncoding.Strict().DecodeString(strings.TrimSuffix(strings.TrimSpace(text), "="))
	if err != nil || len(raw) != len(Key{}) {
		return Key{}, errNotAKey
	}
	return Key(raw), nil
}

// Public returns the public half of a private key.
func Public(private ed25519.PrivateKey) Key { return Key(private.Public().(ed25519.PublicKey)) }

// Verify reports whether signature is this key's signature of message.
func (k Key) Verify(message, signature []byte) bool { return ed25519.Verify(k[:], message, signature) }

func (k Key) String() string { return base64.RawURLEncoding.EncodeToString(k[:]) }

// MarshalText gives the text of String.
func (k Key) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText reads what ParseKey does.
func (k *Key) UnmarshalText(text []byte) (err error) {
	*k, err = ParseKey(string(text))
	return err
}
