package server

import (
	"net/http"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func (s *Server) overview(w http.ResponseWriter, r *http.Request, _ string) {
	overview := struct {
		Version    string              `json:"version"`
		Model      string              `json:"model,omitzero"`
		Extensions []extensions.Status `json:"extensions"`
		// Problems are those of a whole list, such as a malformed enabled.json.
		Problems []string `json:"problems"`
	}{Version: s.config.Version}
	if s.config.Model != nil {
		overview.Model = s.config.Model.Name()
	}
	plugins, pluginsErr := s.plugins()
	addons, addonsErr := s.addons()
	browserPlugins, browserErr := s.browserPlugins()
	overview.Extensions = slices.Concat(plugins, addons, browserPlugins)
	for _, err := range []error{pluginsErr, addonsErr, browserErr} {
		if err != nil {
			overview.Problems = append(overview.Problems, err.Error())
		}
	}
	writeTagged(w, r, encodeJSON(overview))
}

func (s *Server) browserPlugins() ([]extensions.Status, error) {
	if s.config.BrowserPlugins == nil {
		return nil, nil
	}
	entries, err := s.config.BrowserPlugins.List()
	listed := make([]extensions.Status, len(entries))
	for i, entry := range entries {
		listed[i] = extensions.Status{
			Kind: extensions.BrowserPlugin, ID: entry.ID, Name: entry.Manifest.Name, Version: entry.Version,
			Enabled: entry.Enabled, State: extensions.State(entry.State), Error: entry.LastError, Sandbox: "iframe",
		}
	}
	return listed, err
}

func (s *Server) listTools(w http.ResponseWriter, r *http.Request, _ string) {
	type tool struct {
		Name        string             `json:"name"`
		Description string             `json:"description"`
		Kind        pluginsdk.ToolKind `json:"kind"`
		Origin      catalog.Origin     `json:"origin"`
		Owner       string             `json:"owner"`
		OwnerName   string             `json:"ownerName"`
		Parameters  jsontext.Value     `json:"parameters"`
	}
	var tools []tool
	for _, t := range s.config.Catalog.All() {
		tools = append(tools, tool{t.Name, t.Description, t.Kind, t.Origin, t.Owner, t.OwnerName, jsontext.Value(t.Parameters)})
	}
	writeTagged(w, r, encodeJSON(map[string]any{"tools": tools}))
}

func (s *Server) listCalls(w http.ResponseWriter, r *http.Request, _ string) {
	type call struct {
		Time       time.Time       `json:"time"`
		Tool       string          `json:"tool"`
		Interface  string          `json:"interface"`
		Who        string          `json:"who"`
		Outcome    catalog.Outcome `json:"outcome"`
		DurationMs float64         `json:"durationMs"`
	}
	var calls []call
	for _, c := range s.config.Usage.Latest() {
		calls = append(calls, call{c.Began.UTC(), c.Tool.Name, c.Interface, c.Who, c.Outcome, float64(c.Duration.Microseconds()) / 1000})
	}
	writeTagged(w, r, encodeJSON(map[string]any{"calls": calls}))
}
