package loader

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// warningsOf lists what is wrong with a plugin that loaded all the same. It compiles the schemas.
func warningsOf(plugin *workerhost.Plugin, tools []*catalog.Tool) (warnings []string) {
	if warning := plugin.Info().Warning; warning != "" {
		warnings = append(warnings, warning+"; its tools stay available")
	}
	if stale := plugin.StaleTools(); len(stale) > 0 {
		warnings = append(warnings, fmt.Sprintf(`plugin.json differs from the code's definition of %.200s, and calls are checked against plugin.json: its author must run "sidecar plugin sync"`, strings.Join(stale, ", ")))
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
	warnOf := func(field string, compiled *schema.Schema, unusable string) {
		if err := compiled.Err(); err != nil {
			warn(field, unusable+": "+err.Error())
		}
		for _, fault := range compiled.Faults() {
			if fault.Kind != schema.OddName {
				warn(field+"."+fault.Field, fault.Explain())
			}
		}
	}
	for i, tool := range tools {
		field := fmt.Sprintf("contributes.aiTools[%d].", i)
		warnOf(field+"parameters", tool.Schema, "the schema of "+tool.Name+" cannot be used, so the tool accepts any object")
		if tool.OutputSchema != nil {
			warnOf(field+"output", tool.OutputSchema, "the output schema of "+tool.Name+" cannot be used, so its results are not checked")
		}
	}
	return warnings
}
