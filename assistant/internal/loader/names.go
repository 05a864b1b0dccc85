package loader

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Two plugins can come to one tool name: gear_size of com.acme, and size of com.acme.gear. The one that
// serves it keeps it, and a file tells later processes who that is. If none does, the one listed first gets it.

// namesFile has the id of the plugin that last served each name.
type namesFile struct {
	jsonfile.Version1
	Holders map[string]string `json:"holders"`
}

type nameTakenError struct{ name, holder string }

func (e *nameTakenError) Error() string {
	return fmt.Sprintf("its tool name %s is taken by %s: rename one of the two tools", e.name, e.holder)
}

// publish offers the tools of the running plugins. The caller holds mu.
func (l *Loader) publish() {
	if l.publisher != nil {
		l.publisher.Stop()
		l.publisher = nil
	}
	var offered []*catalog.Tool
	claimed := map[string]string{}
	for _, id := range l.enabled {
		e := l.entries[id]
		if e == nil {
			continue
		}
		clash := l.claim(claimed, e)
		if clash != nil && !sameError(clash, e.clash) {
			l.warn("Plugin %s was not loaded: %v", id, clash)
		}
		e.clash = clash
		if plugin := e.serving(); plugin != nil && plugin.State() == workerhost.Enabled {
			offered = append(offered, e.offered()...)
		}
		if taken, ok := errors.AsType[*nameTakenError](e.err); ok && e.task.concluded && !l.stillHolds(taken.holder, taken.name) {
			l.reloadSoon(e)
		}
	}
	l.catalog.Set(catalog.Plugin, offered)
	if len(claimed) > 0 && l.firstLoads == 0 && l.lifetime.Err() == nil {
		l.recordHolders(claimed)
	}
}

// publishSoon lets many loads share one change of the catalog. The caller holds mu.
func (l *Loader) publishSoon() {
	if l.publisher == nil {
		l.publisher = time.AfterFunc(25*time.Millisecond, func() {
			if l.lifetime.Err() == nil {
				l.Publish()
			}
		})
	}
}

// claim takes all of a plugin's tool names, or none.
func (l *Loader) claim(claimed map[string]string, e *entry) error {
	for _, tool := range e.tools {
		if holder := cmp.Or(l.otherHolder(e.id, tool.Name), claimed[tool.Name]); holder != "" {
			return &nameTakenError{tool.Name, holder}
		}
	}
	for i, tool := range e.tools {
		if claimed[tool.Name] != "" { // two of its own, cut to one length
			for _, own := range e.tools[:i] {
				delete(claimed, own.Name)
			}
			return &nameTakenError{tool.Name, e.id}
		}
		claimed[tool.Name] = e.id
	}
	return nil
}

// checkNames refuses a new version before it replaces the old one, which would leave its plugin with no tools.
func (l *Loader) checkNames(manifest *pluginsdk.Manifest) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, name := range policy.ToolNames(manifest) {
		if holder := l.otherHolder(manifest.ID, name); holder != "" {
			return &nameTakenError{name, holder}
		}
	}
	return nil
}

func (l *Loader) otherHolder(id, name string) string {
	if holder := l.holders()[name]; holder != id && l.stillHolds(holder, name) {
		return holder
	}
	return ""
}

// stillHolds lets a listed plugin keep its name while it is loading, or broken for now.
func (l *Loader) stillHolds(holder, name string) bool {
	if !l.isEnabled[holder] {
		return false
	}
	if e := l.entries[holder]; e != nil && e.plugin != nil {
		return slices.ContainsFunc(e.tools, func(tool *catalog.Tool) bool { return tool.Name == name })
	}
	if manifest, _ := l.files.Manifest(holder); manifest != nil {
		return slices.Contains(policy.ToolNames(manifest), name)
	}
	return l.files.Exists(holder) == nil
}

func (l *Loader) readHolders() map[string]string {
	stored := namesFile{Holders: map[string]string{}}
	if err := jsonfile.Load(l.namesPath, &stored); err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.warn("Where two plugins have one tool name, the one listed first gets it, until this file is repaired or deleted: %v", err)
		return map[string]string{}
	}
	if stored.Holders == nil {
		return map[string]string{}
	}
	return stored.Holders
}

// recordHolders saves the names that have a new holder. Other processes may have loaded other plugins, whose names stay.
func (l *Loader) recordHolders(claimed map[string]string) {
	holders, news := l.holders(), false
	for name, id := range claimed {
		news = news || holders[name] != id
	}
	if !news {
		return
	}
	maps.Copy(holders, claimed)
	isEnabled, previous, saved := l.isEnabled, l.namesSaved, make(chan struct{})
	l.namesSaved = saved
	l.tasks.Go(func() {
		defer close(saved)
		if previous != nil {
			<-previous
		}
		// In a read-only state directory, the names hold for this process only.
		_ = jsonfile.Update(l.namesPath, 0o644, func(stored *namesFile) error {
			for name, id := range stored.Holders {
				if isEnabled[id] && claimed[name] == "" {
					claimed[name] = id
				}
			}
			stored.Holders = claimed
			return nil
		})
	})
}
