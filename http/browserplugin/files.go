package browserplugin

import (
	"cmp"
	"crypto/hmac"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/archive"
	"github.com/pluginhost/pluginhost/internal/install"
)

const (
	filesPath      = "/api/plugins/files/"
	ticketLifetime = 15 * time.Minute
)

//go:embed bootstrap.js
var bootstrap string

// confine keeps a plugin's bytes from acting with our origin if someone opens
// them as a page, and from outliving the plugin in a cache.
func confine(w http.ResponseWriter, contentType string) {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Security-Policy", "sandbox")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-store")
}

func (m *Manager) enabledRecord(id string) (record, error) {
	stored, err := m.record(id)
	if err == nil && stored.State != Enabled {
		err = refuse(http.StatusNotFound, "%s is not served, because it is not enabled: POST /api/plugins/%[1]s/enable", id)
	}
	return stored, err
}

func (m *Manager) serveByQuery(w http.ResponseWriter, r *http.Request, _ string) {
	id, file := r.URL.Query().Get("id"), r.URL.Query().Get("file")
	_, idErr := archive.CleanName(id)
	name, err := archive.CleanName(file)
	if err = cmp.Or(idErr, err); err != nil {
		err = refuse(http.StatusBadRequest, "%v", err)
	} else if id == "" || file == "" {
		err = refuse(http.StatusBadRequest, "name a plugin and one of its files with ?id= and &file=")
	} else if _, err = m.enabledRecord(id); err == nil {
		err = m.serveFile(w, r, id, name)
	}
	if err != nil {
		writeError(w, err)
	}
}

// serveTicketed gives the same answer for every failure, since anyone may ask.
func (m *Manager) serveTicketed(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Access-Control-Allow-Origin", "*")
	w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
	ticket := chi.URLParam(r, "ticket")
	id, valid := m.redeem(ticket)
	name, err := archive.CleanName(strings.TrimPrefix(r.URL.Path, filesPath+ticket+"/"))
	if !valid || err != nil || m.serveFile(w, r, id, name) != nil {
		writeError(w, refuse(http.StatusNotFound, "there is no such file, or the ticket has expired: load bootstrap.js again"))
	}
}

// serveFile has written nothing if it fails.
func (m *Manager) serveFile(w http.ResponseWriter, r *http.Request, id, name string) error {
	missing := refuse(http.StatusNotFound, "%s has no file %q", id, name)
	file, err := os.OpenInRoot(m.store.Dir(id), name)
	if err != nil {
		return missing
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.IsDir() || name == install.SerialFile {
		return missing
	}
	confine(w, cmp.Or(mime.TypeByExtension(path.Ext(name)), "application/octet-stream"))
	http.ServeContent(w, r, name, time.Time{}, file)
	return nil
}

// ticket is "ID~EXPIRY~MAC". Nothing is stored for it, so every process that shares the data directory honours it.
func (r record) ticket(expiry int64) string {
	claim := fmt.Sprintf("%s~%d~", r.Manifest.ID, expiry)
	mac := hmac.New(sha256.New, []byte(r.TicketKey))
	mac.Write([]byte(claim))
	return claim + base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

func (m *Manager) redeem(ticket string) (id string, valid bool) {
	id, rest, _ := strings.Cut(ticket, "~")
	seconds, _, _ := strings.Cut(rest, "~")
	expiry, _ := strconv.ParseInt(seconds, 10, 64)
	if time.Now().Unix() >= expiry {
		return "", false
	}
	stored, err := m.enabledRecord(id)
	return id, err == nil && stored.TicketKey != "" && hmac.Equal([]byte(ticket), []byte(stored.ticket(expiry)))
}

func (m *Manager) serveBootstrap(w http.ResponseWriter, r *http.Request, _ string) {
	id := r.URL.Query().Get("id")
	stored, err := m.enabledRecord(id)
	if id == "" {
		err = refuse(http.StatusBadRequest, "name a plugin with ?id=")
	}
	if err != nil {
		writeError(w, err)
		return
	}
	// The address is absolute because the page that inlines the script may have another origin.
	ticket := stored.ticket(time.Now().Add(ticketLifetime).Unix())
	main := url.URL{Scheme: "http", Host: r.Host, Path: filesPath + ticket + "/" + stored.Manifest.mainFile()}
	if r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" {
		main.Scheme = "https"
	}
	settings, _ := json.Marshal(map[string]string{"pluginId": id, "mainUrl": main.String()}, json.Deterministic(true), jsontext.EscapeForHTML(true))
	confine(w, "text/javascript; charset=utf-8")
	fmt.Fprintf(w, "%s\nstartPlugin(%s);\n", bootstrap, settings)
}
