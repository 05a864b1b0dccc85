package server

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

type listedTool struct {
	ID          string             `json:"id"`
	Description string             `json:"description"`
	Kind        pluginsdk.ToolKind `json:"kind"`
	Actions     [1]listedAction    `json:"actions"`
	Parameters  jsontext.Value     `json:"parameters"`
}

type listedAction struct {
	ID   string             `json:"id"`
	Name string             `json:"name"`
	Kind pluginsdk.ToolKind `json:"kind"`
}

func (s *Server) listActions(w http.ResponseWriter, r *http.Request, by credential) {
	tools, _ := s.config.Catalog.List(by.caller())
	query := r.URL.Query()
	owner, words := query.Get("plugin"), strings.Fields(strings.ToLower(query.Get("q")))
	listed := make([]listedTool, 0, len(tools))
	for _, tool := range tools {
		if (owner == "" || owner == tool.Owner) && mentions(tool, words) {
			listed = append(listed, listedTool{
				ID: tool.Name, Description: tool.Description, Kind: tool.Kind, Parameters: jsontext.Value(tool.Parameters),
				Actions: [1]listedAction{{ID: tool.Name + ".run", Name: "run", Kind: tool.Kind}},
			})
		}
	}
	writeTagged(w, r, encodeJSON(map[string]any{"tools": listed}))
}

// mentions reports whether each word is in the tool's name or description.
func mentions(tool *catalog.Tool, words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(tool.Name + " " + tool.Description)
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// writeTagged honours If-None-Match. The tag follows from the content alone, so every copy of the sidecar agrees on it.
func writeTagged(w http.ResponseWriter, r *http.Request, body []byte) {
	sum := sha256.Sum256(body)
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sum[:16]))
	w.Header().Set("Cache-Control", "private, no-cache")
	w.Header()["Content-Type"] = jsonType
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}
