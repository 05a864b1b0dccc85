package chat

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/chat/model"
	"github.com/pluginhost/pluginhost/assistant/internal/simplify"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

const (
	// Past maxOffered tools, a request would be mostly their schemas, and OpenAI refuses more than 128.
	maxOffered = 64
	maxFound   = 10 // by one search
	findTools  = "find_tools"
)

var errNoQuery = errors.New(`give the words to search for, as in {"query":"thread pitch"}`)

// descriptions remembers how each tool is put to the model, because simplifying a schema takes time.
type descriptions struct {
	mu    sync.Mutex
	known map[*catalog.Tool]model.Tool
}

// offer describes all the tools or, if they are too many, the search and those that are wanted.
func (d *descriptions) offer(tools []*catalog.Tool, wanted wantedTools) (offered []model.Tool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(tools) > maxOffered {
		offered = append(offered, describeSearch(tools))
	}
	known := map[*catalog.Tool]model.Tool{}
	for _, tool := range tools {
		described, isKnown := d.known[tool]
		if len(tools) <= maxOffered || slices.Contains(wanted, tool.Name) {
			if !isKnown {
				described, isKnown = model.Tool{Name: tool.Alias(), Description: tool.Description, Parameters: simplify.Schema(tool.Parameters)}, true
			}
			offered = append(offered, described)
		}
		if isKnown {
			known[tool] = described
		}
	}
	d.known = known
	return offered
}

// wantedTools names the tools that a conversation has found or called, the latest last.
type wantedTools []string

func (w *wantedTools) add(name string) {
	names := append(slices.DeleteFunc(*w, func(other string) bool { return other == name }), name)
	*w = names[max(0, len(names)-(maxOffered-1)):] // the search takes one place
}

func describeSearch(tools []*catalog.Tool) model.Tool {
	var owners []string
	for _, tool := range tools {
		owners = append(owners, plaintext.Cut(tool.OwnerName, 40))
	}
	return model.Tool{
		Name: findTools,
		Description: fmt.Sprintf("Searches the user's %d tools by name and description, and makes the best matches available to call. "+
			"Search before you say that something cannot be done. The tools come from: %s", len(tools), plaintext.Cut(strings.Join(slices.Compact(owners), ", "), 2000)),
		Parameters: jsontext.Value(`{"type":"object","properties":{"query":{"type":"string","description":"A few keywords for what you need."}},"required":["query"]}`),
	}
}

// answerSearch runs a call of find_tools, and adds what it finds to wanted.
func answerSearch(tools []*catalog.Tool, arguments []byte, wanted *wantedTools) catalog.Result {
	var request struct {
		Query string `json:"query"`
	}
	if json.Unmarshal(arguments, &request, jsontext.AllowInvalidUTF8(true)) != nil || strings.TrimSpace(request.Query) == "" {
		return catalog.Failure(catalog.Invalid, errNoQuery)
	}
	matches := rank(tools, request.Query)
	type entry struct {
		Name        string `json:"name"`
		Description string `json:"description"`
	}
	answer := struct {
		Tools []entry `json:"tools"`
		Note  string  `json:"note"`
	}{Note: "You can call these now."}
	if len(matches) == 0 {
		answer.Note = "Nothing matches. Try other words, or a plugin's name."
	} else if len(matches) > maxFound {
		answer.Note += fmt.Sprintf(" %d more match less well: search with other words to get those.", len(matches)-maxFound)
	}
	for _, tool := range matches[:min(len(matches), maxFound)] {
		wanted.add(tool.Name)
		answer.Tools = append(answer.Tools, entry{tool.Alias(), plaintext.Cut(tool.Description, 200)})
	}
	encoded, _ := json.Marshal(answer, jsontext.AllowInvalidUTF8(true)) // strings always encode
	return catalog.Result{JSON: encoded, Outcome: catalog.OK}
}

// rank returns the tools that match any word, best first. A word counts for
// more when few tools have it, when it is whole, and when it is in the name.
func rank(tools []*catalog.Tool, query string) []*catalog.Tool {
	names, descriptions := make([]string, len(tools)), make([]string, len(tools))
	for i, tool := range tools {
		names[i], descriptions[i] = spaced(tool.Name), spaced(tool.OwnerName+" "+tool.Description)
	}
	scores := map[*catalog.Tool]float64{}
	for word := range strings.FieldsSeq(spaced(plaintext.Cut(query, 300))) {
		weights := map[*catalog.Tool]float64{}
		for i, tool := range tools {
			if weight := 2*presence(word, names[i]) + presence(word, descriptions[i]); weight > 0 {
				weights[tool] = weight
			}
		}
		for tool, weight := range weights {
			scores[tool] += weight * math.Log(float64(len(tools)+1)/float64(len(weights)))
		}
	}
	matches := slices.DeleteFunc(slices.Clone(tools), func(tool *catalog.Tool) bool { return scores[tool] == 0 })
	slices.SortStableFunc(matches, func(a, b *catalog.Tool) int { return cmp.Compare(scores[b], scores[a]) })
	return matches
}

// presence is 1 for a whole word, and less for a part of one, so that "holes" and "drilling" find "hole" and "drills".
func presence(word, text string) float64 {
	if strings.Contains(text, " "+word+" ") {
		return 1
	}
	for _, ending := range []string{"ing", "ed", "es", "s", ""} {
		if stem, ok := strings.CutSuffix(word, ending); ok && len(stem) >= 3 && strings.Contains(text, stem) {
			return 0.6
		}
	}
	return 0
}

// spaced is text in lower case, with a space before and after each word.
func spaced(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
	return " " + strings.Join(words, " ") + " "
}
