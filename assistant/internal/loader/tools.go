package loader

import (
	"fmt"
	"sync"
	"maps"
	"slices"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Tools are the catalog's entries for one version of a plugin, in the manifest's order.
func Tools(plugin *workerhost.Plugin) []*catalog.Tool {
	manifest := plugin.Manifest()
	tools := make([]*catalog.Tool, len(manifest.Contributes.AITools))
	for i, declared := range manifest.Contributes.AITools {
		tools[i] = &catalog.Tool{
			Name:        policy.ToolName(manifest.ID, declared.ID),
			Description: "[Plugin: " + manifest.Name + "] " + declared.Description,
			Kind:        declared.Kind, Parameters: declared.Parameters, Schema: schema.ForWorker(declared.Parameters),
			Hints:  catalog.Hints{Destructive: declared.Kind == pluginsdk.Write, Idempotent: declared.Kind == pluginsdk.Read},
			Origin: catalog.Plugin, Owner: manifest.ID, OwnerName: manifest.Name, Digest: plugin.Digest(),
			Worker: plugin, WorkerTool: declared.ID,
		}
	}
	return tools
}

// warningsOf lists what is wrong with a plugin that loaded all the same. It compiles the schemas.
func warningsOf(plugin *workerhost.Plugin, tools []*catalog.Tool) (warnings []string) {
	if warning := plugin.Info().Warning; warning != "" {
		warnings = append(warnings, warning+"; its tools stay available")
	}
	missing := policy.MissingTools(plugin)
	for _, id := range slices.Sorted(maps.Keys(missing)) {
		warnings = append(warnings, missing[id].String())
	}
	inspect := sync.OnceValues(func() (*pluginsdk.Inspection, error) { return pluginsdk.InspectManifest(plugin.Dir()) })
	warn := func(field, message string) {
		problem := pluginsdk.Problem{File: pluginsdk.ManifestFile, Field: field, Message: message}
		if inspection, err := inspect(); err == nil {
			problem = inspection.At(field, message)
		}
		warnings = append(warnings, problem.String())
	}
	for i, tool := range tools {
		field := fmt.Sprintf("contributes.aiTools[%d].parameters", i)
		if err := tool.Schema.Err(); err != nil {
			warn(field, fmt.Sprintf("the schema of %s cannot be used, so the tool accepts any object: %v", tool.Name, err))
		}
		for _, fault := range tool.Schema.Faults() {
			if fault.Kind != schema.OddName {
				warn(field+"."+fault.Field, fault.Explain())
			}
		}
	}
	return warnings
}
