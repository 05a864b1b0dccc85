package author

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/internal/watch"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Dev syncs, checks and tests the plugin now and after every save, and offers
// the last version that passed its check. It blocks until ctx ends.
func (p *Project) Dev(ctx context.Context, preview *extensions.Preview) {
	d := &devLoop{Project: p, preview: preview}
	p.watcher = watch.New()
	defer p.watcher.Close()
	saves := make(chan string, 1)
	saved := func(path string) {
		select {
		case saves <- path:
		default: // a round is about to begin
		}
	}
	d.changed = saved
	go p.watcher.Follow(ctx, func(changed map[string]string) { saved(changed[p.Dir]) })
	defer d.retiring.Wait()
	defer func() { d.serving.close(ctx) }()
	for ctx.Err() == nil {
		p.watcher.Forget(p.Dir)
		p.watcher.Source(p.Dir, p.Dir)
		if d.offered != nil {
			p.watcher.Inputs(p.Dir, d.offered.Inputs()...)
		}
		// A save ends the round under way, so a slow test never holds up the next answer.
		roundCtx, cancel := context.WithCancel(ctx)
		var round sync.WaitGroup
		round.Go(func() {
			still := watch.AwaitStill(roundCtx, p.Dir)
			if passed := d.round(roundCtx, ctx); !passed && watch.AwaitChange(roundCtx, p.Dir, still) {
				saved(p.Dir)
			}
		})
		var changed string
		select {
		case changed = <-saves:
		case <-ctx.Done():
		}
		cancel()
		round.Wait()
		if changed != "" {
			p.say("")
			p.say("%s %s changed", time.Now().Format(time.TimeOnly), changed)
		}
	}
}

type devLoop struct {
	*Project
	preview  *extensions.Preview
	offered  *workerhost.Plugin
	serving  *scratchHost
	retiring sync.WaitGroup
	// changed starts another round.
	changed func(what string)
	last    lastSync
}

// round reports whether the plugin passed its check.
func (d *devLoop) round(ctx, lifetime context.Context) (passed bool) {
	c, err := d.check(ctx)
	if err != nil {
		d.preview.Refuse(err)
		d.say("FAIL  %v", err)
		return false
	}
	// The host that is not kept finishes its calls in the background.
	defer func() { d.retiring.Go(func() { c.host.close(lifetime) }) }()
	if ctx.Err() != nil || d.sync(c) {
		return false // a sync is a save, which begins the next round
	}
	var outcome []string
	var keepsServing bool
	if c.Problems == nil {
		outcome = d.offer(ctx, lifetime, c)
	}
	if c.Problems != nil {
		keepsServing = d.preview.Refuse(slices.Clone(c.Problems))
	}
	d.Print(c.report())
	for _, line := range outcome {
		d.say("      %s", line)
	}
	if c.Problems != nil {
		if keepsServing {
			d.say("      the last good version keeps serving")
		}
		return false
	}
	if _, err := d.Test(ctx, ""); err != nil && ctx.Err() == nil {
		d.say("%v", err)
	}
	return true
}
