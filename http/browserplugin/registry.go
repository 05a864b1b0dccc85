package browserplugin

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// registry returns the manifests on offer, sorted by id. One that is not valid is logged and left out.
func (m *Manager) registry() ([]*Manifest, error) {
	folders, err := os.ReadDir(m.registryDir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var offers []*Manifest
	for _, folder := range folders {
		source, err := jsonfile.ReadFile(filepath.Join(m.registryDir, folder.Name(), manifestFile), maxJSON)
		if folder.Type().IsRegular() || errors.Is(err, fs.ErrNotExist) {
			continue
		}
		var manifest *Manifest
		if err == nil {
			manifest, err = parseManifest(source)
		}
		if err != nil {
			m.logger.Warn(plaintext.Line(fmt.Sprintf("The registry leaves out %s: %v", folder.Name(), err)))
			continue
		}
		offers = append(offers, manifest)
	}
	slices.SortStableFunc(offers, func(a, b *Manifest) int { return cmp.Compare(a.ID, b.ID) })
	return offers, nil
}

func (m *Manager) getRegistry(request) (any, error) { return m.registry() }

func (m *Manager) getOffer(r request) (any, error) {
	offers, err := m.registry()
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(offers, func(offer *Manifest) bool { return offer.ID == r.id() }); at >= 0 {
		return offers[at], nil
	}
	return nil, refuse(http.StatusNotFound, "the registry has no plugin %.130q", r.id())
}

func (m *Manager) searchRegistry(r request) (any, error) {
	query := strings.ToLower(strings.TrimSpace(r.URL.Query().Get("q")))
	if query == "" {
		return nil, refuse(http.StatusBadRequest, "say what to look for with ?q=")
	}
	matches := func(text string) bool { return strings.Contains(strings.ToLower(text), query) }
	offers, err := m.registry()
	return slices.DeleteFunc(offers, func(offer *Manifest) bool {
		return !slices.ContainsFunc([]string{offer.ID, offer.Name, offer.Description, offer.Author}, matches)
	}), err
}
