// Package policy holds the assistant's rules for plugins: which it admits, what their
// tools are called, and when a new version may replace an old one. It does no I/O.
package policy

import (
	"fmt"
	"slices"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// Admit applies the assistant's rule: a plugin may ask for ai:tool and nothing else, and tools need it.
func Admit(manifest *pluginsdk.Manifest) error {
	refuse := func(message, suggestion string) error {
		return pluginsdk.Problems{{File: pluginsdk.ManifestFile, Field: "capabilities", Message: message, Suggestion: suggestion}}
	}
	if others := pluginsdk.MissingCapabilities(manifest.Capabilities, []pluginsdk.Capability{pluginsdk.CapAITool}); len(others) > 0 {
		return refuse(fmt.Sprintf("it asks for %q, and the assistant supports only %q", others, pluginsdk.CapAITool),
			`remove the rest, or run the plugin with "sidecar plugin run"`)
	}
	if len(manifest.Contributes.AITools) > 0 && !slices.Contains(manifest.Capabilities, pluginsdk.CapAITool) {
		return refuse(fmt.Sprintf("its aiTools need %q", pluginsdk.CapAITool), "add it to the list")
	}
	return nil
}
