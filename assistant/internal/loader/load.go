package loader

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/internal/grants"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/internal/watch"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

// errInMotion is a load that found its files changing or away, and is tried again.
var errInMotion = errors.New("its files are changing")

const (
	// maxRetries bounds the loads in a row that are dropped because a file changed while they read it.
	maxRetries = 5
	retryDelay = 40 * time.Millisecond
)

// attempt is one reading of a plugin's folder.
type attempt struct {
	*entry
	*task
	// old is the version that it must not be worse than, and still is when the folder was seen at rest.
	old   *workerhost.Plugin
	still time.Time
	// bound is the grant that it read, if the files ask for access.
	bound *grants.Resolution
}

func (l *Loader) load(ctx context.Context, e *entry, t *task) {
	a := &attempt{entry: e, task: t, still: time.Now()}
	_ = l.switchTools(e) // at once, whatever the load waits for. It reads them again, and fails if they do
	// An installed package changes in one step, and is checked against its hashes.
	if receipt, _ := l.packages.Receipt(e.id); t.watched && receipt == nil && isFolderName(e.id) {
		a.still = watch.AwaitStill(ctx, l.files.Folder(e.id))
	}
	plugin, err := l.install(ctx, a)
	if err != nil && a.old != nil && !l.files.isFolder(e.id) {
		err = l.folderIsAway(e, err)
	}
	if errors.Is(err, errInMotion) {
		time.Sleep(retryDelay)
	} else if err != nil {
		l.afterFailure(ctx, a, err)
		l.limitOldVersion(ctx, a)
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case !e.listed, err != nil && ctx.Err() != nil:
		return
	case errors.Is(err, errInMotion):
		if e.task == t {
			l.queue(e, &task{watched: true}, l.load)
		}
		return
	case err != nil:
		l.noteFailure(a, err)
	case e.held != nil && e.held.Need != nil: // revoked meanwhile, and the next load says so
		return
	default:
		l.noteVersion(e, plugin)
	}
	t.concluded, e.err, e.awaySince, e.retries = true, err, time.Time{}, 0
}

// folderIsAway stops the last good version once the folder has stayed away, since deleting a plugin is no failed edit.
func (l *Loader) folderIsAway(e *entry, err error) error {
	l.mu.Lock()
	if mayReturn(&e.awaySince) {
		l.mu.Unlock()
		return errInMotion
	}
	l.withdraw(e)
	l.mu.Unlock()
	l.disable(e.id)
	return err
}

// noteFailure and noteVersion are called with mu held.
func (l *Loader) noteFailure(a *attempt, err error) {
	if need, ok := errors.AsType[*grants.Need](err); ok {
		l.noteNeed(a.entry, need)
		return
	}
	if !sameError(err, a.err) {
		kept := ""
		if old := a.serving(); old != nil && old.State() == workerhost.Enabled {
			kept = "; its last good version keeps serving"
		}
		l.warn("Plugin %s was not loaded: %v%s", a.id, err, kept)
	}
	l.watchForFix(a, err)
}

func (l *Loader) noteVersion(e *entry, plugin *workerhost.Plugin) {
	replaces := e.plugin != nil
	if plugin != e.plugin {
		l.longestToolTimeout = max(l.longestToolTimeout, plugin.Limits().ToolTimeout)
		tools := catalog.ToolsOf(plugin)
		e.plugin, e.tools, e.warnings = plugin, tools, sync.OnceValue(func() []string { return warningsOf(plugin, tools) })
		l.report(e.id, e.warnings)
	}
	if replaces {
		l.publish() // until then, a call would start a worker for the old version
	} else {
		l.publishSoon()
	}
}

// report logs a new version's warnings. Finding them takes time that a server's first call should have instead.
func (l *Loader) report(id string, warnings func() []string) {
	l.tasks.Go(func() {
		select {
		case <-time.After(50 * time.Millisecond):
		case <-l.lifetime.Done():
		}
		for _, warning := range warnings() {
			l.warn("Plugin %s: %s", id, warning)
		}
	})
}

func (l *Loader) install(ctx context.Context, a *attempt) (*workerhost.Plugin, error) {
	release, err := l.slots.acquire(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	l.mu.Lock()
	a.began, a.old = time.Now(), a.plugin
	serving := a.serving()
	l.mu.Unlock()

	l.watchPlugin(a.id)
	if err := l.switchTools(a.entry); err != nil {
		return nil, err
	}
	manifest, _ := os.Stat(filepath.Join(l.files.Folder(a.id), pluginsdk.ManifestFile))
	plugin, err := l.installChecked(ctx, a.id, func(options *workerhost.Options, receipt *pack.Receipt) error {
		l.watchInputs(a, options, receipt != nil)
		if err := l.bindAccess(a, options, receipt); err != nil {
			return err
		}
		if err := l.readConfig(a, options); err != nil || serving == nil {
			return err
		}
		options.Accept = func(next *workerhost.Plugin) error { return policy.MayReplace(serving, next) }
		return l.checkNames(options.Manifest)
	})
	if err != nil {
		return nil, err
	}
	l.hold(a.entry, a.bound)

	l.mu.Lock()
	forgive := a.forgive || !jsonfile.Unchanged(a.manifest, manifest)
	a.forgive, a.manifest = false, manifest
	l.mu.Unlock()
	if state := plugin.State(); state == workerhost.Enabled || state == workerhost.Faulted && !forgive {
		return plugin, nil
	}
	return plugin, plugin.Enable(ctx)
}

func (l *Loader) readConfig(a *attempt, options *workerhost.Options) error {
	config, found, err := l.files.readConfig(a.id)
	options.Config = config
	if err != nil || found || a.old == nil || string(a.old.Config()) == noConfig {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if mayReturn(&a.awaySince) {
		return errInMotion
	}
	return nil
}

// installChecked gives the host a plugin's folder, holding it to its receipt if it has one. complete adds to the options.
func (l *Loader) installChecked(ctx context.Context, id string, complete func(*workerhost.Options, *pack.Receipt) error) (*workerhost.Plugin, error) {
	for {
		receipt, err := l.packages.Receipt(id)
		if err != nil {
			return nil, err
		}
		var plugin *workerhost.Plugin
		options, err := l.readOptions(id, receipt)
		if err == nil {
			err = complete(&options, receipt)
		}
		if err == nil {
			plugin, err = l.host.Install(ctx, l.files.Folder(id), options)
		}
		if err == nil || receipt == nil {
			return plugin, err
		}
		// Readers take no lock, so an upgrade may have landed halfway through.
		if now, _ := l.packages.Receipt(id); now == nil || now.Digest == receipt.Digest {
			return nil, err
		}
	}
}

func (l *Loader) readOptions(id string, receipt *pack.Receipt) (workerhost.Options, error) {
	if receipt == nil {
		manifest, err := l.files.Manifest(id)
		if err != nil {
			return workerhost.Options{}, err
		}
		return l.optionsFor(manifest)
	}
	l.watcher.AnyFile(id)
	manifest, err := receipt.CheckFolder(l.files.Folder(id))
	if err != nil {
		return workerhost.Options{}, err
	}
	options, err := l.optionsFor(manifest)
	options.Verify = receipt.CheckInputs
	return options, err
}

// optionsFor says what a version is given besides its config, in a load and in a trial alike.
func (l *Loader) optionsFor(manifest *pluginsdk.Manifest) (workerhost.Options, error) {
	settings, err := l.files.Settings(manifest.ID)
	options := workerhost.Options{Manifest: manifest, Grant: manifest.Capabilities, OnDemand: true, Limits: workerhost.Limits(settings.Limits)}
	return options, cmp.Or(policy.Admit(manifest), err)
}
