package author

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/extensions"
)

// settle lets an editor finish a save, which may be several writes and a rename.
const settle = 30 * time.Millisecond

// Dev checks and tests the plugin now and after every save, and serves
// the last version that passed its check. It blocks until ctx ends.
func (b *Bench) Dev(ctx context.Context, served *extensions.Preview) error {
	d := &devLoop{Bench: b, served: served}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch %s: %w", b.Dir, err)
	}
	defer watcher.Close()
	defer d.retiring.Wait()
	defer func() { d.serving.close(ctx) }()
	for ctx.Err() == nil {
		b.watchFolders(watcher)
		// A save ends the round under way, so a slow test never holds up the next answer.
		roundCtx, cancel := context.WithCancel(ctx)
		var round sync.WaitGroup
		round.Go(func() { d.round(roundCtx, ctx) })
		changed := b.awaitSave(ctx, watcher)
		cancel()
		round.Wait()
		if changed != "" {
			b.say("")
			b.say("%s %s changed", time.Now().Format(time.TimeOnly), changed)
		}
	}
	return nil
}

type devLoop struct {
	*Bench
	served   *extensions.Preview
	serving  *scratchHost
	retiring sync.WaitGroup
}

func (d *devLoop) round(ctx, lifetime context.Context) {
	c, err := d.check(ctx)
	if err != nil {
		d.served.Refuse(err)
		d.say("FAIL  %v", err)
		return
	}
	// The host that is not kept finishes its calls in the background.
	defer func() { d.retiring.Go(func() { c.host.close(lifetime) }) }()
	if ctx.Err() != nil {
		return
	}
	var offered []*catalog.Tool
	if c.Problems == nil {
		offered = d.served.Offer(c.plugin)
		d.serving, c.host = c.host, d.serving
	} else {
		d.served.Refuse(slices.Clone(c.Problems))
	}
	d.Print(c.report())
	for _, tool := range offered {
		d.say("      serving %s", tool.Name)
	}
	if c.Problems != nil {
		if d.serving != nil {
			d.say("      the last good version keeps serving")
		}
		return
	}
	if _, err := d.Test(ctx, ""); err != nil && ctx.Err() == nil {
		d.say("%v", err)
	}
}

func (b *Bench) watchFolders(watcher *fsnotify.Watcher) {
	watch := func(dir string) {
		if err := watcher.Add(dir); err != nil && !errors.Is(err, os.ErrNotExist) {
			b.Logger.Warn(fmt.Sprintf("Saves in %s will be missed: %v", dir, err))
		}
	}
	watch(filepath.Join(b.Dir, ".."))          // to see the folder itself replaced
	_ = b.walk(func(name string, isDir bool) { // the check says why a folder cannot be read
		if isDir {
			watch(filepath.Join(b.Dir, name))
		}
	})
}

// awaitSave returns a file that changed, or "" when ctx ends.
func (b *Bench) awaitSave(ctx context.Context, watcher *fsnotify.Watcher) (changed string) {
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return ""
		case <-settled:
			return changed
		case <-watcher.Errors: //nolint:errcheck // whatever it says, events were lost
			changed, settled = b.Dir, time.After(settle)
		case event := <-watcher.Events:
			if name := filepath.Clean(event.Name); event.Op != fsnotify.Chmod && b.matters(name) {
				changed, settled = name, time.After(settle)
			}
		}
	}
}

// matters leaves out editors' own files, and logs, which would start a round for every line that one prints.
func (b *Bench) matters(name string) bool {
	inside, err := filepath.Rel(b.Dir, name)
	if _, compiled := b.compiled.Load(name); compiled || inside == "." {
		return true
	}
	if err != nil || !filepath.IsLocal(inside) || strings.HasPrefix(filepath.Base(name), ".") {
		return false
	}
	info, err := os.Stat(name)
	return err == nil && info.IsDir() || slices.Contains(strings.Fields(".js .mjs .cjs .jsx .ts .mts .cts .tsx .json .jsonc"), filepath.Ext(name))
}
