package workerhost

import (
	"fmt"
	"slices"

	"github.com/pluginhost/pluginhost/internal/suggest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// MissingExports lists what the manifest declares and the module lacks. Each
// would fail when it is called. A command counts as present if the running
// worker has registered it, or if there is none and the plugin could.
func (p *Plugin) MissingExports() pluginsdk.Problems {
	var problems pluginsdk.Problems
	check := func(field, wanted, name string, present []string) {
		if !slices.Contains(present, name) {
			problems = append(problems, pluginsdk.Problem{
				File: pluginsdk.ManifestFile, Field: "contributes." + field, Suggestion: suggest.DidYouMean(name, present),
				Message: fmt.Sprintf("%s exports no %s %q", p.manifest.Entry, wanted, name),
			})
		}
	}
	declared, exports := p.manifest.Contributes, p.snapshot.Loaded.Exports
	for i, tool := range declared.AITools {
		check(fmt.Sprintf("aiTools[%d].entry", i), "aiTools function", tool.Entry, exports.Tools)
	}
	if registered, known := p.registeredCommands(); known {
		for i, command := range declared.Commands {
			check(fmt.Sprintf("commands[%d].id", i), "commands function, and registers no command,", command.ID, slices.Concat(exports.Commands, registered))
		}
	}
	for i, panel := range declared.Panels {
		check(fmt.Sprintf("panels[%d].entry", i), "panel", panel.Entry, exports.Values)
	}
	for i, post := range declared.PostProcessors {
		check(fmt.Sprintf("postProcessors[%d].entry", i), "function", post.Entry, exports.Functions)
	}
	for i, operation := range declared.Operations {
		check(fmt.Sprintf("operations[%d].entry", i), "operation (an object with a generate function)", operation.Entry, exports.Operations)
	}
	return problems
}

func (p *Plugin) registeredCommands() (ids []string, known bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.worker == nil || !p.worker.started {
		return nil, !p.exports("activate") || !pluginsdk.HasCapability(p.manifest.Capabilities, pluginsdk.CapUIPanel)
	}
	for _, command := range p.worker.registered.commands {
		ids = append(ids, command.ID)
	}
	return ids, true
}
