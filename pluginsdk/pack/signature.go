package pack

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
)

const (
	signatureFile    = "plugin.sig.json"
	maxSignatureSize = 4 << 10
	// signedPrefix keeps a signature that the same key made for another purpose from passing as a package's.
	signedPrefix = "sidecar-package-v1:"
)

// Why a package is not believed.
var (
	ErrUnsigned     = errors.New("the plugin is not signed")
	ErrBadSignature = errors.New("the package's signature is not valid")
	ErrUntrusted    = errors.New("the package's signer is not trusted")
)

type signature struct {
	jsonfile.Version1
	Digest    string      `json:"digest"`
	PublicKey keyring.Key `json:"publicKey"`
	Signature string      `json:"signature"`
}

// digest hashes the lines that sha256sum prints for the files, in byte order
// of their names. No name holds a line break, so the lines are unambiguous.
func digest(sums map[string]string) string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		fmt.Fprintf(hash, "%s  %s\n", sums[name], name)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

func sign(digest string, key ed25519.PrivateKey) ([]byte, error) {
	signed := base64.RawURLEncoding.EncodeToString(ed25519.Sign(key, []byte(signedPrefix+digest)))
	data, err := json.Marshal(signature{Digest: digest, PublicKey: keyring.Public(key), Signature: signed}, jsontext.WithIndent("  "))
	return append(data, '\n'), err
}

// verify returns the key that signed a digest. Whether to trust it is the caller's question.
func verify(data []byte, digest string) (keyring.Key, error) {
	var stated signature
	err := jsonfile.Decode(data, &stated)
	signed, _ := base64.RawURLEncoding.Strict().DecodeString(stated.Signature)
	switch _, newer := errors.AsType[*jsonfile.NewerError](err); {
	case newer:
	case err != nil:
		err = fmt.Errorf("%w: %s: %w", ErrBadSignature, signatureFile, err)
	case stated.Version != 1:
		err = fmt.Errorf("%w: %s has no version", ErrBadSignature, signatureFile)
	case stated.Digest != digest:
		err = fmt.Errorf("%w: its files changed after it was signed, so get it again from its author", ErrBadSignature)
	case !stated.PublicKey.Verify([]byte(signedPrefix+digest), signed):
		err = fmt.Errorf("%w: the key that it names did not sign these files, so get it again from its author", ErrBadSignature)
	}
	return stated.PublicKey, err
}
