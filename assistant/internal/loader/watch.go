package loader

import (
	"os"
	"path/filepath"

	"github.com/pluginhost/pluginhost/internal/watch"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// Among the watcher's keys, these stand for every plugin and for none. Neither is a folder's name.
const everything, onlyList = "/", ""

// Watch applies changes on disk until Close. Call it once, before any load.
func (l *Loader) Watch() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.watcher = watch.New()
	_ = os.MkdirAll(l.files.Root(), 0o755) // so that there is something to watch
	l.tasks.Go(func() {
		l.watcher.Follow(l.lifetime, func(changed map[string]string) {
			_, all := changed[everything]
			l.refresh(none, func(id string) bool { _, own := changed[id]; return own || all })
		})
	})
}

// watchRoot is called at each change, which is how a replaced folder is followed.
func (l *Loader) watchRoot() {
	root := l.files.Root()
	l.watcher.Poll(onlyList, l.files.enabledPath())
	l.watcher.Poll(everything, root)
	l.watcher.File(everything, filepath.Join(root, configDir))
	l.watcher.File(everything, filepath.Join(root, "..data")) // Kubernetes swaps a volume's files through it
}

// watchPlugin comes before any read, so that no change is missed.
func (l *Loader) watchPlugin(id string) {
	if !isFolderName(id) {
		return
	}
	l.watcher.Source(id, l.files.Folder(id))
	l.watcher.AnyFile(id)
	l.watcher.File(id, filepath.Join(l.files.Folder(id), pluginsdk.ManifestFile))
	l.watcher.File(id, l.files.configPath(id))
	if old := l.host.Get(id); old != nil {
		l.watcher.Inputs(id, old.Inputs()...)
	}
}

func (l *Loader) unwatchPlugin(id string) {
	if isFolderName(id) {
		l.watcher.Forget(id)
	}
}
