package policy

import (
	"fmt"
	"maps"
	"slices"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// MayReplace says why a new version must not take the place of the one that serves. It is judged against
// that one, because a plugin that has always lacked an export, or thrown in activate, must go on working.
func MayReplace(serving, next *workerhost.Plugin) error {
	var problems pluginsdk.Problems
	before, now := MissingTools(serving), MissingTools(next)
	for _, id := range slices.Sorted(maps.Keys(now)) {
		if _, always := before[id]; !always {
			problems = append(problems, now[id])
		}
	}
	if problems != nil {
		return problems
	}
	return KeepsActivating(serving, next)
}

// KeepsActivating is the part of MayReplace that a config can bear on.
func KeepsActivating(serving, next *workerhost.Plugin) error {
	if failure := next.Info().Warning; failure != "" && serving.Info().Warning == "" {
		return pluginsdk.Problems{{File: next.Manifest().Entry, Message: failure}}
	}
	return nil
}

// MissingTools has a problem for the id of each declared tool that the module does not export.
func MissingTools(plugin *workerhost.Plugin) map[string]pluginsdk.Problem {
	missing := map[string]pluginsdk.Problem{}
	for _, problem := range plugin.MissingExports() {
		var i int
		if _, err := fmt.Sscanf(problem.Field, "contributes.aiTools[%d]", &i); err == nil {
			missing[plugin.Manifest().Contributes.AITools[i].ID] = problem
		}
	}
	return missing
}
