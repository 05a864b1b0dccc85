package loader

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pluginhost/pluginhost/internal/watch"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Among the watcher's keys, these stand for every plugin and for none. Neither is a folder's name.
const everything, onlyList = "/", ""

// Watch applies changes on disk until Close. Call it once, before any load.
func (l *Loader) Watch() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watcher = watch.New()
	_ = os.MkdirAll(l.files.Root(), 0o755) // so that there is something to watch
	l.tasks.Go(func() { l.watcher.Follow(l.lifetime, l.applyChanges) })
}

// applyChanges takes the watcher's keys. The list itself is read at any change.
func (l *Loader) applyChanges(changed map[string]string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.refresh(none, true)
	_, all := changed[everything]
	for id, e := range l.entries {
		if _, own := changed[id]; e.listed && (own || all) {
			l.reloadSoon(e)
		}
	}
}

// watchRoot is called at each change, which is how a replaced folder is followed.
func (l *Loader) watchRoot() {
	root := l.files.Root()
	l.watcher.Poll(onlyList, l.files.enabledPath())
	l.watcher.Poll(everything, root)
	l.watcher.File(everything, filepath.Join(root, configDir))
	l.watcher.File(everything, filepath.Join(root, settingsDir))
	l.watcher.File(everything, filepath.Join(root, "..data")) // Kubernetes swaps a volume's files through it
}

// watchPlugin comes before any read, so that no change is missed.
func (l *Loader) watchPlugin(id string) {
	if l.watcher == nil || !isFolderName(id) {
		return
	}
	l.watcher.Forget(id)
	l.watcher.Source(id, l.files.Folder(id))
	l.watcher.File(id, filepath.Join(l.files.Folder(id), pluginsdk.ManifestFile))
	l.watcher.File(id, l.files.configPath(id))
	l.watcher.File(id, l.files.SettingsPath(id))
	if old := l.host.Get(id); old != nil {
		l.watcher.Inputs(id, old.Inputs()...)
	}
}

// watchInputs watches the files that the compiler reads. If one of them changed meanwhile, the code may mix two versions.
func (l *Loader) watchInputs(a *attempt, options *workerhost.Options, installed bool) {
	if l.watcher == nil {
		return
	}
	l.watcher.Inputs(a.id, options.Manifest.Entry) // it may be in a hidden folder
	checkReceipt, compiled := options.Verify, false
	options.Verify = func(inputs map[string]string) error {
		names := append(slices.Collect(maps.Keys(inputs)), pluginsdk.ManifestFile)
		if compiled { // a second call has all the files that it can read through fs
			l.watcher.AnyFile(a.id)
			names = slices.DeleteFunc(names, watch.IsScratch)
		} else {
			l.watcher.Inputs(a.id, names...)
		}
		compiled = true
		if installed {
			return checkReceipt(inputs)
		}
		if !watch.Changed(l.files.Folder(a.id), names, a.still) {
			return nil
		}
		l.mu.Lock()
		defer l.mu.Unlock()
		if a.retries++; a.watched && a.retries <= maxRetries {
			return errInMotion
		}
		if a.listed {
			l.reloadSoon(a.entry)
		}
		return nil
	}
}

// watchForFix follows the whole folder of a plugin that did not load, until its next load. The caller holds mu.
func (l *Loader) watchForFix(a *attempt, err error) {
	if l.watcher == nil || !isFolderName(a.id) || a.entry.task != a.task {
		return
	}
	problems, _ := errors.AsType[pluginsdk.Problems](err)
	for _, problem := range problems {
		l.watcher.Inputs(a.id, problem.File)
	}
	ctx, cancel := context.WithCancel(l.lifetime)
	a.stopPolling = cancel
	id, still := a.id, a.still
	l.tasks.Go(func() {
		if watch.AwaitChange(ctx, l.files.Folder(id), still) {
			l.applyChanges(map[string]string{id: ""})
		}
	})
}
