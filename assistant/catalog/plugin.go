package catalog

import (
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// ToolsOf makes the entries for one version of a plugin, in the manifest's order.
// They always run that version, so make them again for the next one.
func ToolsOf(plugin *workerhost.Plugin) []*Tool {
	manifest := plugin.Manifest()
	tools := make([]*Tool, len(manifest.Contributes.AITools))
	for i, declared := range manifest.Contributes.AITools {
		tools[i] = &Tool{
			Name:        policy.ToolName(manifest.ID, declared.ID),
			Description: "[Plugin: " + manifest.Name + "] " + declared.Description,
			Kind:        declared.Kind, Parameters: declared.Parameters, Schema: schema.ForWorker(declared.Parameters),
			Hints:  Hints{Destructive: declared.Kind == pluginsdk.Write, Idempotent: declared.Kind == pluginsdk.Read, OpenWorld: len(manifest.Access.Hosts) > 0},
			Origin: Plugin, Owner: manifest.ID, OwnerName: manifest.Name, Digest: plugin.Digest(),
			Worker: plugin, WorkerTool: declared.ID,
		}
		if declared.Output != nil {
			tools[i].Output, tools[i].OutputSchema = declared.Output, schema.ForResult(declared.Output)
		}
	}
	return tools
}
