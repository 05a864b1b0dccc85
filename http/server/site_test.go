package server

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"mime/multipart"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/usage"
	"github.com/pluginhost/pluginhost/http/browserplugin"
	"github.com/pluginhost/pluginhost/internal/archive/archivetest"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost/workertest"
)

func TestMain(m *testing.M) { workertest.Main(m) }

var must = archivetest.Must

// site is a server with every part, and real workers, over testdata/site.txtar.
type site struct {
	*running
	dataDir string
}

func startSite(t *testing.T, config Config) *site {
	t.Helper()
	dir, silent := t.TempDir(), slog.New(slog.DiscardHandler)
	archive, err := txtar.ParseFile("testdata/site.txtar")
	must(t, err)
	must(t, txtar.Write(archive, dir))
	dataDir := filepath.Join(dir, "data")
	t.Setenv("AAMIO_ADDONS", filepath.Join(dir, "addon"))

	config.Audit, config.Usage = audit.Open(dataDir, silent), new(usage.Meter)
	t.Cleanup(config.Audit.Flush)
	config.Catalog = catalog.New(func(record catalog.Record) {
		config.Usage.Record(record)
		config.Audit.Call(record)
	})
	config.BrowserPlugins = browserplugin.Open(dataDir, config.Audit, silent)
	config.Extensions, err = extensions.New(extensions.Config{
		DataDir: dataDir, StateDir: dataDir, Catalog: config.Catalog, Audit: config.Audit, Logger: silent, WorkerCommand: workertest.Command(),
	})
	must(t, err)
	t.Cleanup(func() { config.Extensions.Close(context.Background()) })
	must(t, config.Extensions.Load(t.Context()))
	return &site{start(t, config), dataDir}
}

// add writes more files into the site.
func (s *site) add(archivePath string) {
	archive, err := txtar.ParseFile(archivePath)
	must(s.t, err)
	must(s.t, txtar.Write(archive, filepath.Dir(s.dataDir)))
}

// addonDir is the folder of one of the site's add-ons, which is also its package.
func (s *site) addonDir(name string) string { return filepath.Join(filepath.Dir(s.dataDir), name) }

// rulerUpload is the form that installs the site's browser plugin.
func (s *site) rulerUpload() (body, contentType string) {
	return formWithFile(s.t, string(archivetest.Read(s.t, os.DirFS(filepath.Join(s.dataDir, "plugins-registry", "ruler"))).Zip(s.t)))
}

func formWithFile(t testing.TB, content string) (body, contentType string) {
	var buffer bytes.Buffer
	form := multipart.NewWriter(&buffer)
	field, _ := form.CreateFormFile("file", "plugin.zip")
	_, _ = io.WriteString(field, content)
	must(t, form.Close())
	return buffer.String(), form.FormDataContentType()
}

// gearPackage is the site's folder "gear" with another version and entry, signed with the key of a state directory.
func (s *site) gearPackage(version, entry, signer string) string {
	files := archivetest.Read(s.t, os.DirFS(filepath.Join(s.dataDir, "..", "gear")))
	files["plugin.json"] = strings.NewReplacer("VERSION", version, "ENTRY", entry).Replace(files["plugin.json"])
	p, err := pack.ReadFolder(files.Write(s.t, s.t.TempDir()))
	must(s.t, err)
	key, err := keyring.Open(signer).Own()
	must(s.t, err)
	zip, err := p.Archive(key)
	must(s.t, err)
	return string(zip)
}

// auditTrail is the text of all the audit files.
func (s *site) auditTrail() (trail string) {
	s.config.Audit.Flush()
	for _, content := range archivetest.Read(s.t, os.DirFS(filepath.Join(s.dataDir, "audit"))) {
		trail += content
	}
	return trail
}
