package browserplugin

import (
	"bytes"
	"crypto/rand"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/archive"
	"github.com/pluginhost/pluginhost/internal/install"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// now has the precision of a JavaScript Date.
func now() time.Time { return time.Now().UTC().Truncate(time.Millisecond) }

func (m *Manager) log(action audit.Action, id, detail string, by catalog.Caller) {
	m.audit.Record(audit.Event{Action: action, Kind: "browser_plugin", Subject: id, Interface: by.Interface, Who: by.Who, Detail: detail})
}

// change runs apply under the lock if check passes. check also runs before the
// lock, so that a refusal writes nothing, and is the same in a read-only directory.
func (m *Manager) change(check func(graph) error, apply func(install.Tx[record]) error) error {
	checkNow := func() error {
		installed, err := m.graph()
		if err != nil {
			return err
		}
		return check(installed)
	}
	if err := checkNow(); err != nil {
		return err
	}
	return m.store.Change(func(tx install.Tx[record]) error {
		if err := checkNow(); err != nil {
			return err
		}
		return apply(tx)
	})
}

// edit saves what revise makes of a plugin's record.
func (m *Manager) edit(id string, revise func(*record, graph) error) (record, error) {
	var revised record
	err := m.change(func(installed graph) (err error) {
		if revised, err = m.record(id); err != nil {
			return err
		}
		revised.UpdatedAt = now()
		return revise(&revised, installed)
	}, func(tx install.Tx[record]) error { return tx.Save(id, revised) })
	return revised, err
}

func checkArchive(upload []byte) (*archive.Tree, *Manifest, error) {
	files, err := archive.ReadZip(bytes.NewReader(upload), int64(len(upload)))
	switch {
	case errors.Is(err, archive.ErrTooLarge):
		return nil, nil, refuse(http.StatusRequestEntityTooLarge, "%v", err)
	case err != nil:
		return nil, nil, refuse(http.StatusBadRequest, "%v", err)
	case !files.Has(manifestFile) && files.Has(pluginsdk.ManifestFile):
		return nil, nil, refuse(http.StatusBadRequest, `the archive holds a plugin.json and no manifest.json, so it is a worker plugin, which runs in the sidecar `+
			`and gives the assistant tools: install it with "sidecar plugin install". This route takes browser plugins, which run in a web page`)
	case !files.Has(manifestFile):
		return nil, nil, refuse(http.StatusBadRequest, "the archive has no manifest.json, at its root or in its one top-level folder")
	}
	source, err := files.ReadFile(manifestFile, maxJSON)
	if err != nil {
		return nil, nil, refuse(http.StatusBadRequest, "%v", err)
	}
	manifest, err := parseManifest(source)
	if err != nil {
		return nil, nil, err
	}
	if !files.Has(manifest.mainFile()) {
		return nil, nil, manifest.errNoMain()
	}
	return files, manifest, nil
}

func (m *Manager) install(upload []byte, by catalog.Caller) (Entry, error) {
	files, manifest, err := checkArchive(upload)
	if err != nil {
		return Entry{}, err
	}
	id, at := manifest.ID, now()
	fresh := record{Manifest: *manifest, State: Installed, InstalledAt: at, UpdatedAt: at, Config: jsontext.Value("{}")}
	err = m.change(func(installed graph) error {
		if _, taken := installed[id]; taken {
			return refuse(http.StatusConflict, "%s is already installed: delete it first", id)
		}
		return installed.checkNeeds(manifest)
	}, func(tx install.Tx[record]) error { return tx.Put(id, fresh, files.Extract) })
	if errors.Is(err, install.ErrOccupied) {
		return Entry{}, refuse(http.StatusConflict, "%v", err)
	} else if err != nil {
		return Entry{}, err
	}
	m.log(audit.Install, id, manifest.Version, by)
	return fresh.entry(), nil
}

// uninstall reports whether the folder was deleted: one that something else put there is kept.
func (m *Manager) uninstall(id string, by catalog.Caller) (deleted bool, err error) {
	err = m.change(func(installed graph) error {
		if _, err := m.entry(id); err != nil {
			return err
		}
		return installed.checkDependents(id, "delete", func(Entry) bool { return true })
	}, func(tx install.Tx[record]) (err error) {
		deleted, err = tx.Remove(id)
		return err
	})
	if err == nil {
		m.log(audit.Uninstall, id, "", by)
	}
	return deleted, err
}

// SetEnabled lets a plugin be served, or stops that. Doing it twice is safe.
// An unknown id, or a dependency in the way, is a *Refusal.
func (m *Manager) SetEnabled(id string, enabled bool, by catalog.Caller) error {
	state, action := Disabled, audit.Disable
	if enabled {
		state, action = Enabled, audit.Enable
	}
	if stored, err := m.record(id); err != nil || stored.State == state {
		return err
	}
	_, err := m.edit(id, func(r *record, installed graph) error {
		if !enabled {
			r.State, r.TicketKey = Disabled, ""
			return installed.checkDependents(id, "disable", isEnabled)
		}
		if r.State != Enabled {
			r.State, r.TicketKey = Enabled, rand.Text()
		}
		return installed.checkNeedsEnabled(id)
	})
	if err == nil {
		m.log(action, id, "", by)
	}
	return err
}

// update replaces the manifest, the config or both. Either may be nil.
func (m *Manager) update(id string, source, config jsontext.Value, by catalog.Caller) (record, error) {
	updated, err := m.edit(id, func(r *record, installed graph) error {
		if source != nil {
			manifest, err := m.checkNewManifest(id, source, installed)
			if err != nil {
				return err
			}
			r.Manifest, r.State, r.TicketKey = *manifest, Installed, ""
		}
		if config != nil {
			r.Config = config
		}
		return r.Manifest.checkConfig(r.Config)
	})
	if err == nil && source != nil {
		m.log(audit.Install, id, updated.Manifest.Version+", a new manifest", by)
	}
	if err == nil && config != nil {
		m.log(audit.Configure, id, "", by)
	}
	return updated, err
}

func (m *Manager) checkNewManifest(id string, source []byte, installed graph) (*Manifest, error) {
	manifest, err := parseManifest(source)
	if err != nil {
		return nil, err
	}
	if manifest.ID != id {
		return nil, invalid(manifestFile, []string{"id: must stay " + id})
	}
	if info, err := os.Stat(filepath.Join(m.store.Dir(id), manifest.mainFile())); err != nil || info.IsDir() {
		return nil, manifest.errNoMain()
	}
	if err := installed.checkNeeds(manifest); err != nil {
		return nil, err
	}
	if err := installed.checkDependents(id, "disable", isEnabled); err != nil {
		return nil, err
	}
	return manifest, installed.checkDependents(id, "widen the version range in", func(dependent Entry) bool {
		return !satisfies(manifest.Version, dependent.Manifest.Dependencies[id])
	})
}
