package browserplugin

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"deps.dev/util/semver"
	"github.com/go-json-experiment/json"
)

// dependencies maps a plugin's id to a range of its versions, in npm's notation.
type dependencies map[string]string

// UnmarshalJSON also takes a list of ids, which accepts any version of each.
func (d *dependencies) UnmarshalJSON(data []byte) error {
	var ids []string
	if json.Unmarshal(data, &ids) == nil {
		*d = dependencies{}
		for _, id := range ids {
			(*d)[id] = "*"
		}
		return nil
	}
	if json.Unmarshal(data, (*map[string]string)(d)) != nil {
		return errors.New(`it must map ids to version ranges, such as {"com.example.base": "^1.2.0"}`)
	}
	return nil
}

func satisfies(version, versions string) bool {
	constraint, err := semver.NPM.ParseConstraint(versions)
	return err == nil && constraint.Match(version)
}

// graph is the installed plugins by id. Its checks keep two things true: a
// plugin's dependencies are installed, and an enabled plugin's are enabled.
type graph map[string]Entry

func (m *Manager) graph() (graph, error) {
	entries, err := m.List()
	installed := graph{}
	for _, entry := range entries {
		installed[entry.ID] = entry
	}
	return installed, err
}

// checkNeeds refuses a manifest whose dependencies are missing, of the wrong version or circular.
func (g graph) checkNeeds(manifest *Manifest) error {
	var problems []string
	visited := map[string]bool{}
	for _, id := range slices.Sorted(maps.Keys(manifest.Dependencies)) {
		switch needed, installed := g[id]; {
		case g.reaches(id, manifest.ID, visited):
			problems = append(problems, fmt.Sprintf("the dependency %s makes a cycle", id))
		case !installed:
			problems = append(problems, fmt.Sprintf("missing dependency %s: install it first", id))
		case !satisfies(needed.Version, manifest.Dependencies[id]):
			problems = append(problems, fmt.Sprintf("missing dependency %s %s: version %s is installed", id, manifest.Dependencies[id], needed.Version))
		}
	}
	if problems != nil {
		return invalid("the plugin", problems)
	}
	return nil
}

func (g graph) reaches(from, to string, visited map[string]bool) bool {
	if from == to || visited[from] {
		return from == to
	}
	visited[from] = true
	for next := range g[from].Manifest.Dependencies {
		if g.reaches(next, to, visited) {
			return true
		}
	}
	return false
}

func (g graph) checkNeedsEnabled(id string) error {
	for _, needed := range slices.Sorted(maps.Keys(g[id].Manifest.Dependencies)) {
		if !g[needed].Enabled {
			return refuse(http.StatusConflict, "%s depends on %s: enable that first", id, needed)
		}
	}
	return nil
}

// checkDependents refuses a change to id that would break some of the plugins that depend on it.
func (g graph) checkDependents(id, fix string, breaks func(dependent Entry) bool) error {
	var broken []string
	for _, other := range slices.Sorted(maps.Keys(g)) {
		if _, depends := g[other].Manifest.Dependencies[id]; depends && breaks(g[other]) {
			broken = append(broken, other)
		}
	}
	if broken != nil {
		return refuse(http.StatusConflict, "another plugin depends on %s: first %s %s", id, fix, strings.Join(broken, ", "))
	}
	return nil
}

func isEnabled(entry Entry) bool { return entry.Enabled }
