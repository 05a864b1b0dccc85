package policy

import (
	"strings"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

const (
	toolPrefix = "plugin_"
	// A name has at most 80 characters, and a tool's id at most 40.
	slugAndID, shortestSlug = 71, 31
)

// ToolName is plugin_<slug>_<tool id>.
func ToolName(pluginID, toolID string) string {
	return toolPrefix + slug(pluginID, slugAndID-len(toolID)) + "_" + toolID
}

// MayOffer reports whether a plugin with this id could have a tool of this name.
func MayOffer(pluginID, toolName string) bool {
	return strings.HasPrefix(toolName, toolPrefix+stem(pluginID))
}

// MayClash reports whether two plugins could have a tool name in common.
func MayClash(id, otherID string) bool {
	a, b := stem(id), stem(otherID)
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// stem is what follows the prefix in the name of any tool of a plugin.
func stem(pluginID string) string {
	whole := slug(pluginID, shortestSlug) + "_"
	return whole[:min(len(whole), shortestSlug)]
}

func slug(pluginID string, length int) string {
	var out []byte
	for _, c := range []byte(pluginID) {
		switch {
		case c >= 'a' && c <= 'z', c >= '0' && c <= '9':
			out = append(out, c)
		case len(out) == 0 || out[len(out)-1] != '_':
			out = append(out, '_')
		}
	}
	return string(out[:min(len(out), length)])
}

// ToolNames are those of a manifest's tools, in its order.
func ToolNames(manifest *pluginsdk.Manifest) []string {
	names := make([]string, len(manifest.Contributes.AITools))
	for i, tool := range manifest.Contributes.AITools {
		names[i] = ToolName(manifest.ID, tool.ID)
	}
	return names
}
