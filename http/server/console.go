package server

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func (s *Server) overview(w http.ResponseWriter, r *http.Request, _ string) {
	overview := struct {
		Version    string              `json:"version"`
		Model      string              `json:"model,omitzero"`
		DataDir    string              `json:"dataDir"`
		StateDir   string              `json:"stateDir"`
		Extensions []extensions.Status `json:"extensions"`
		// Problems are those of a whole list, such as a malformed enabled.json.
		Problems []string `json:"problems"`
	}{Version: s.config.Version, DataDir: s.config.DataDir, StateDir: s.config.StateDir}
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
		ID          string             `json:"id,omitzero"`
	}
	var tools []tool
	for _, t := range s.config.Catalog.All() {
		tools = append(tools, tool{t.Name, t.Description, t.Kind, t.Origin, t.Owner, t.OwnerName, jsontext.Value(t.Parameters), t.WorkerTool})
	}
	writeTagged(w, r, encodeJSON(map[string]any{"tools": tools}))
}

// listCalls reads the audit log, which also has the calls of other processes, such as "sidecar mcp".
func (s *Server) listCalls(w http.ResponseWriter, r *http.Request, _ string) {
	type call struct {
		audit.LoggedCall
		WhoName string `json:"whoName,omitzero"`
	}
	var answer struct {
		Calls   []call `json:"calls"`
		Problem string `json:"problem,omitzero"`
	}
	names := map[string]string{}
	tokens, _ := s.config.BridgeTokens.List() // without their names, the ids stand
	for _, info := range tokens {
		names["bridge:"+info.ID] = info.Name
	}
	logged, err := s.config.Audit.RecentCalls(200)
	for _, c := range logged {
		answer.Calls = append(answer.Calls, call{c, names[c.Who]})
	}
	if lost := s.config.Audit.Lost(); err != nil {
		answer.Problem = "The audit log cannot be read, so calls may be missing here: " + err.Error()
	} else if lost > 0 {
		answer.Problem = fmt.Sprintf("The audit log could not take %d lines, so calls may be missing here. Free some space, or name a writable --state-dir.", lost)
	}
	writeTagged(w, r, encodeJSON(answer))
}
