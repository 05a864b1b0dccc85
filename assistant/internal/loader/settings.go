package loader

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

const settingsDir = "settings" // like configDir, no plugin's id

// Settings are what an operator has decided about one plugin, besides its config and its grants.
type Settings struct {
	Limits policy.Limits `json:"limits,omitzero"`
	// DisabledTools are ids from its manifest. One that a later version lacks stays, in case it comes back.
	DisabledTools []string `json:"disabledTools,omitempty"`
}

// SettingsPath is the file of a plugin's settings.
func (f Files) SettingsPath(id string) string {
	return filepath.Join(f.Root(), settingsDir, id+".json")
}

// Settings are zero for a plugin that has no file of them.
func (f Files) Settings(id string) (Settings, error) {
	settings, _, err := f.readSettings(id)
	return settings, err
}

func (f Files) readSettings(id string) (settings Settings, found bool, err error) {
	if !isFolderName(id) {
		return settings, false, nil
	}
	path := f.SettingsPath(id)
	var stored struct {
		jsonfile.Version1
		Limits        map[string]jsontext.Value `json:"limits"`
		DisabledTools []string                  `json:"disabledTools"`
	}
	var members map[string]jsontext.Value
	if err = jsonfile.Load(path, &stored); errors.Is(err, fs.ErrNotExist) {
		return settings, false, nil
	}
	if err = cmp.Or(err, jsonfile.Load(path, &members)); err != nil {
		return settings, true, err
	}
	for _, key := range slices.Sorted(maps.Keys(members)) { // a misspelt one would leave a tool on
		if key != "version" && key != "limits" && key != "disabledTools" {
			return settings, true, fmt.Errorf(`%s: there is no setting %.40q, only "limits" and "disabledTools"`, path, key)
		}
	}
	if settings.Limits, err = policy.ParseLimits(stored.Limits); err != nil {
		return settings, true, fmt.Errorf("%s: %v", path, err) //nolint:errorlint // the fault is the file's, and not a request's
	}
	settings.DisabledTools = stored.DisabledTools
	return settings, true, nil
}

// UpdateSettings lets change edit them under the file's lock. A malformed file is an error, and stays as it is.
func (f Files) UpdateSettings(id string, change func(*Settings)) (Settings, error) {
	unlock, err := jsonfile.Lock(f.SettingsPath(id))
	if err != nil {
		return Settings{}, err
	}
	defer unlock()
	settings, err := f.Settings(id)
	if err != nil {
		return settings, err
	}
	change(&settings)
	return settings, jsonfile.Save(f.SettingsPath(id), struct {
		jsonfile.Version1
		Settings
	}{Settings: settings}, 0o644)
}

// RemoveSettings deletes a plugin's settings, if it has any.
func (f Files) RemoveSettings(id string) error {
	if err := os.Remove(f.SettingsPath(id)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// switchTools brings a plugin's disabled tools into force. It needs no load, so it also reaches a last good version whose files are broken.
func (l *Loader) switchTools(e *entry) error {
	settings, found, err := l.files.readSettings(e.id)
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case err != nil:
		return err
	case !found && e.hadSettings && mayReturn(&e.settingsAwaySince):
		return errInMotion
	}
	e.hadSettings, e.settingsAwaySince = found, time.Time{}
	if !slices.Equal(e.disabledTools, settings.DisabledTools) {
		e.disabledTools = settings.DisabledTools
		if e.plugin != nil {
			l.publish()
		}
	}
	return nil
}

// limitOldVersion holds a last good version to the limits as they are now, since its files did not load.
func (l *Loader) limitOldVersion(ctx context.Context, a *attempt) {
	l.mu.Lock()
	serving := a.plugin
	l.mu.Unlock()
	settings, err := l.files.Settings(a.id)
	if serving == nil || err != nil || ctx.Err() != nil {
		return
	}
	next, err := serving.SetLimits(ctx, workerhost.Limits(settings.Limits))
	l.mu.Lock()
	defer l.mu.Unlock()
	if err != nil {
		l.warn("Plugin %s keeps its old limits: %v", a.id, err)
	} else if a.plugin == serving {
		l.noteVersion(a.entry, next)
	}
}

// offered are the tools of its version that are not switched off.
func (e *entry) offered() []*catalog.Tool {
	if e.disabledTools == nil {
		return e.tools
	}
	return slices.DeleteFunc(slices.Clone(e.tools), func(tool *catalog.Tool) bool { return slices.Contains(e.disabledTools, tool.WorkerTool) })
}

// TryLimits says how limits would break the version that serves, if there is one.
func (l *Loader) TryLimits(ctx context.Context, id string, limits policy.Limits) error {
	serving := l.loadForTrial(ctx, id)
	if serving == nil || l.Entry(id).Err != nil { // the limits may be the very cure
		return nil
	}
	defer l.reassert(id) // with the same limits, this is an install of the version that serves
	_, err := l.installChecked(ctx, id, func(options *workerhost.Options, receipt *pack.Receipt) error {
		options.Config, options.Limits, options.Access = serving.Config(), workerhost.Limits(limits), l.trialAccess(options.Manifest, receipt)
		options.Accept = func(next *workerhost.Plugin) error {
			return cmp.Or(policy.KeepsActivating(serving, next), errTrialOver)
		}
		return nil
	})
	if errors.Is(err, errTrialOver) {
		return nil
	}
	return err
}

// LongestToolTimeout is that of any version that has served, since a call may still be under way on an old one.
func (l *Loader) LongestToolTimeout() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.longestToolTimeout
}
