package browserplugin

import (
	"errors"
	"io"
	"net/http"

	"github.com/go-chi/chi/v5"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/archive"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// Handler answers a request whose credential was accepted. who names it in the audit log.
type Handler = func(w http.ResponseWriter, r *http.Request, who string)

// Mount adds the routes to guarded, each behind authenticate. Only the ticketed
// files go on public: a sandboxed iframe has neither a token nor an origin.
func (m *Manager) Mount(public, guarded chi.Router, authenticate func(Handler) http.HandlerFunc) {
	public.Get(filesPath+"{ticket}/*", m.serveTicketed)
	guarded.Get("/api/plugins/serve", authenticate(m.serveByQuery))
	guarded.Get("/api/plugins/bootstrap.js", authenticate(m.serveBootstrap))
	guarded.Post("/api/plugins/install", authenticate(answer(http.StatusCreated, m.postInstall)))

	route := func(path string, handle func(request) (any, error), methods ...string) {
		for _, method := range methods {
			guarded.Method(method, "/api/plugins"+path, authenticate(answer(http.StatusOK, handle)))
		}
	}
	route("", m.getEntries, http.MethodGet)
	route("/", m.getEntries, http.MethodGet)
	route("/registry", m.getRegistry, http.MethodGet)
	route("/registry/search", m.searchRegistry, http.MethodGet)
	route("/registry/{id}", m.getOffer, http.MethodGet)
	route("/{id}", m.getEntry, http.MethodGet)
	route("/{id}", m.deleteEntry, http.MethodDelete)
	route("/{id}/enable", m.postEnable, http.MethodPost)
	route("/{id}/disable", m.postDisable, http.MethodPost)
	route("/{id}/config", m.getConfig, http.MethodGet)
	route("/{id}/config", m.putConfig, http.MethodPost, http.MethodPut)
	route("/{id}/update", m.putUpdate, http.MethodPut, http.MethodPatch)
}

type request struct {
	*http.Request
	by catalog.Caller
}

func (r request) id() string { return chi.URLParam(r.Request, "id") }

func (r request) readJSON(v any) error {
	body, err := io.ReadAll(io.LimitReader(r.Body, maxJSON+1))
	if len(body) > maxJSON {
		return refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d MiB", maxJSON>>20)
	}
	if err == nil {
		err = jsonfile.Decode(body, v)
	}
	if err != nil {
		return invalid("the body", []string{err.Error()})
	}
	return nil
}

func answer(status int, handle func(request) (any, error)) Handler {
	return func(w http.ResponseWriter, r *http.Request, who string) {
		if body, err := handle(request{r, catalog.Caller{Interface: "http", Who: who}}); err != nil {
			writeError(w, err)
		} else {
			writeJSON(w, status, body)
		}
	}
}

func writeError(w http.ResponseWriter, err error) {
	refusal, ok := errors.AsType[*Refusal](err)
	if !ok {
		refusal = refuse(http.StatusInternalServerError, "%v", err)
	}
	writeJSON(w, refusal.Status, refusal)
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	confine(w, "application/json")
	w.WriteHeader(status)
	_ = json.MarshalWrite(w, body, jsontext.AllowInvalidUTF8(true)) // a client that has left needs no answer
}

type confirmation struct {
	Message string `json:"message"`
	Plugin  *Entry `json:"plugin,omitzero"`
}

func (m *Manager) postInstall(r request) (any, error) {
	upload, err := r.readUpload()
	if err != nil {
		return nil, err
	}
	entry, err := m.install(upload, r.by)
	return confirmation{entry.ID + " is installed, and not yet enabled", &entry}, err
}

func (r request) readUpload() ([]byte, error) {
	const maxForm = archive.MaxPacked + 1<<20
	tooLarge := refuse(http.StatusRequestEntityTooLarge, "%v", archive.ErrPackedSize)
	if r.ContentLength > maxForm {
		return nil, tooLarge
	}
	r.Body = http.MaxBytesReader(nil, r.Body, maxForm)
	upload, err := r.readField("file")
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	} else if err != nil {
		return nil, refuse(http.StatusBadRequest, `send the ZIP as the field "file" of a multipart form, as curl -F file=@plugin.zip does (%v)`, err)
	}
	return upload, nil
}

func (r request) readField(name string) ([]byte, error) {
	form, err := r.MultipartReader()
	if err != nil {
		return nil, err
	}
	for {
		field, err := form.NextPart()
		if err != nil {
			return nil, err
		}
		if field.FormName() == name {
			return io.ReadAll(field)
		}
	}
}

func (m *Manager) getEntries(request) (any, error) { return m.List() }

func (m *Manager) getEntry(r request) (any, error) { return m.entry(r.id()) }

func (m *Manager) deleteEntry(r request) (any, error) {
	deleted, err := m.uninstall(r.id(), r.by)
	if !deleted {
		return confirmation{Message: r.id() + " is uninstalled; its folder is not the one that was installed, and was left in place"}, err
	}
	return confirmation{Message: r.id() + " is uninstalled"}, err
}

func (m *Manager) postEnable(r request) (any, error) {
	return confirmation{Message: r.id() + " is enabled"}, m.SetEnabled(r.id(), true, r.by)
}

func (m *Manager) postDisable(r request) (any, error) {
	return confirmation{Message: r.id() + " is disabled"}, m.SetEnabled(r.id(), false, r.by)
}

func (m *Manager) getConfig(r request) (any, error) {
	stored, err := m.record(r.id())
	return stored.Config, err
}

func (m *Manager) putConfig(r request) (any, error) {
	if _, err := m.record(r.id()); err != nil {
		return nil, err
	}
	var config jsontext.Value
	if err := r.readJSON(&config); err != nil {
		return nil, err
	}
	updated, err := m.update(r.id(), nil, config, r.by)
	return updated.Config, err
}

func (m *Manager) putUpdate(r request) (any, error) {
	if _, err := m.record(r.id()); err != nil {
		return nil, err
	}
	var body struct {
		Manifest jsontext.Value `json:"manifest"`
		Config   jsontext.Value `json:"config"`
	}
	if err := r.readJSON(&body); err != nil {
		return nil, err
	}
	updated, err := m.update(r.id(), body.Manifest, body.Config, r.by)
	return updated.entry(), err
}
