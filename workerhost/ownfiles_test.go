package workerhost_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

func TestAVersionReadsTheFilesThatItWasLoadedWith(t *testing.T) {
	dir, config := t.TempDir(), workerhost.Config{CacheDir: t.TempDir()}
	save := func(content string) { must(t, os.WriteFile(filepath.Join(dir, "data.txt"), []byte(content), 0o644)) }
	must(t, os.CopyFS(dir, os.DirFS("testdata/ownfiles")))
	save("old")
	options := toolOptions(t, "com.example.files", dir, "index.js")
	options.Manifest.Platform = pluginsdk.PlatformNode
	host := newHost(t, config)
	old := enable(t, host, dir, options)
	equal(t, call(t, old, "read", "{}"), `["old","old"]`)

	save("new")
	failsWith(t, callError(t, old, "read", "{}"), nil, "ESTALE: the file has changed since this version of the plugin was loaded")
	save("old")
	equal(t, enable(t, host, dir, options), old)
	configured, err := old.SetConfig(t.Context(), []byte(`{"a":1}`))
	must(t, err)
	equal(t, call(t, configured, "read", "{}"), `["old","old"]`)

	save("new")
	next := enable(t, host, dir, options)
	equal(t, next.Digest() != old.Digest(), true)
	equal(t, call(t, next, "read", "{}"), `["new","new"]`)

	// From the cache too, Verify sees each file that can be read, and the top-level code is proved with them.
	refused := errors.New("refused")
	options.Verify = func(sums map[string]string) error {
		if sums["data.txt"] != "" {
			return refused
		}
		return nil
	}
	_, err = newHost(t, config).Install(t.Context(), dir, options)
	failsWith(t, err, refused, "")
	options.Verify = nil
	save("bad")
	_, err = newHost(t, config).Install(t.Context(), dir, options)
	failsWith(t, err, nil, "bad data")
}
