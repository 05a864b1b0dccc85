package loader

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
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

// readManifest returns the manifest whenever it parses, even with the reason that it is refused.
func (f Files) readManifest(id string) (*pluginsdk.Manifest, error) {
	if !isFolderName(id) {
		return nil, pluginsdk.CheckID(id)
	}
	manifest, err := pluginsdk.ReadManifest(f.Folder(id))
	if err != nil {
		if missing := f.Exists(id); missing != nil {
			return nil, missing
		}
		return nil, err
	}
	if manifest.ID != id {
		return manifest, pluginsdk.Problems{{
			File: pluginsdk.ManifestFile, Field: "id", Message: fmt.Sprintf("%s is not the name of its folder", manifest.ID),
			Suggestion: "rename the folder to that, and list it so in " + enabledFile,
		}}
	}
	return manifest, Admit(manifest)
}

func isFolderName(name string) bool {
	return name != "" && name[0] != '.' && !strings.ContainsAny(name, `/\:`)
}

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
	return strings.HasPrefix(toolName, toolPrefix+slug(pluginID, shortestSlug))
}

// MayClash reports whether two plugins could have a tool name in common.
func MayClash(id, otherID string) bool {
	a, b := slug(id, shortestSlug), slug(otherID, shortestSlug)
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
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

// Tools are the catalog's entries for one version of a plugin, in the manifest's order.
func Tools(plugin *workerhost.Plugin) []*catalog.Tool {
	manifest := plugin.Manifest()
	tools := make([]*catalog.Tool, len(manifest.Contributes.AITools))
	for i, declared := range manifest.Contributes.AITools {
		tools[i] = &catalog.Tool{
			Name:        ToolName(manifest.ID, declared.ID),
			Description: "[Plugin: " + manifest.Name + "] " + declared.Description,
			Kind:        declared.Kind, Parameters: declared.Parameters, Schema: schema.New(declared.Parameters),
			Hints:  catalog.Hints{Destructive: declared.Kind == pluginsdk.Write, Idempotent: declared.Kind == pluginsdk.Read},
			Origin: catalog.Plugin, Owner: manifest.ID, OwnerName: manifest.Name, Digest: plugin.Digest(),
			Run: func(ctx context.Context, arguments []byte) (catalog.Result, error) {
				value, err := plugin.CallTool(ctx, declared.ID, arguments)
				if err != nil {
					return catalog.Result{}, err
				}
				return catalog.ResultOf(value), nil
			},
		}
	}
	return tools
}

// warningsOf lists what is wrong with a plugin that loaded all the same. It compiles the schemas.
func warningsOf(plugin *workerhost.Plugin, tools []*catalog.Tool) (warnings []string) {
	if warning := plugin.Info().Warning; warning != "" {
		warnings = append(warnings, warning+"; its tools stay available")
	}
	for i, tool := range tools {
		err := tool.Schema.Err()
		if err == nil {
			continue
		}
		field := fmt.Sprintf("contributes.aiTools[%d].parameters", i)
		problem := pluginsdk.Problem{File: pluginsdk.ManifestFile, Field: field}
		if inspection, err := pluginsdk.InspectManifest(plugin.Dir()); err == nil {
			problem = inspection.At(field, "")
		}
		problem.Message = fmt.Sprintf("the schema of %s cannot be used, so the tool accepts any object: %v", tool.Name, err)
		warnings = append(warnings, problem.String())
	}
	return warnings
}
