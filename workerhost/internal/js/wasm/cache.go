package wasm

import (
	"bytes"
	"errors"
	"io"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// smallestCached is the size of a module that compiles in a few milliseconds.
const smallestCached = 4 << 10

// cacheUse is what the compilation under way does about stored machine code.
type cacheUse int

const (
	skipCache cacheUse = iota
	readCache
	replaceCache
	// stopAtCache only validates. wazero has no call for that, but it asks the cache between validating and compiling.
	stopAtCache
)

var errStopped = errors.New("the module is valid")

// codeCache stands in for wazero's cache directory.
type codeCache struct {
	store realm.Machine // may be nil
	use   cacheUse
	hit   bool
}

func (c *codeCache) Get(key [32]byte) (io.ReadCloser, bool, error) {
	if c.use == stopAtCache {
		return nil, false, errStopped
	}
	if c.use != readCache || c.store == nil {
		return nil, false, nil
	}
	code := c.store.LoadCode(key)
	c.hit = len(code) > 0
	return io.NopCloser(bytes.NewReader(code)), c.hit, nil
}

func (c *codeCache) Add(key [32]byte, content io.Reader) error {
	if c.use == skipCache || c.store == nil {
		return nil
	}
	var code bytes.Buffer
	_, err := io.Copy(&code, content)
	c.store.StoreCode(key, code.Bytes())
	return err
}

// Delete has nothing to do, because Add follows it.
func (*codeCache) Delete([32]byte) error { return nil }
