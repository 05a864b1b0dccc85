package loader

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/pluginhost/pluginhost/assistant/internal/grants"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

func (l *Loader) resolve(manifest *pluginsdk.Manifest, receipt *pack.Receipt) grants.Resolution {
	return l.grants.Resolve(policy.Request{ID: manifest.ID, Signer: grants.SignerOf(receipt), Access: manifest.Access})
}

// bindAccess gives a load its grant, or fails with a *grants.Need.
func (l *Loader) bindAccess(a *attempt, options *workerhost.Options, receipt *pack.Receipt) error {
	var resolved *grants.Resolution
	if !options.Manifest.Access.IsZero() {
		resolved = new(l.resolve(options.Manifest, receipt))
		l.following.Do(func() { l.tasks.Go(l.followGrants) })
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	a.tried, a.bound = resolved, resolved
	if resolved == nil {
		return nil
	}
	if resolved.Need != nil {
		return resolved.Need
	}
	options.Access = resolved.Access
	return nil
}

// hold notes what the host's newest version was installed with. The grant may have changed during the load, so it is read again.
func (l *Loader) hold(e *entry, installedWith *grants.Resolution) {
	l.regranting.Lock()
	defer l.regranting.Unlock()
	l.mu.Lock()
	e.held = installedWith
	l.mu.Unlock()
	if installedWith != nil {
		l.renew(e, new(l.grants.Read()), true)
	}
}

// reassert follows anything but a load that may have given the host an older grant.
func (l *Loader) reassert(id string) {
	l.regranting.Lock()
	defer l.regranting.Unlock()
	l.mu.Lock()
	e := l.entries[id]
	holds := e != nil && e.held != nil
	l.mu.Unlock()
	if holds {
		l.renew(e, new(l.grants.Read()), true)
	}
}

// followGrants runs from the first plugin that asks for access, whether or not other changes on disk are followed.
func (l *Loader) followGrants() {
	ticker := time.NewTicker(grants.Interval)
	defer ticker.Stop()
	for {
		select {
		case <-l.closed: // and not at the start of Close, which waits for calls
			return
		case <-ticker.C:
			l.renewAll()
		}
	}
}

func (l *Loader) renewAll() {
	l.regranting.Lock()
	defer l.regranting.Unlock()
	l.mu.Lock()
	asking := slices.DeleteFunc(slices.Collect(maps.Values(l.entries)), func(e *entry) bool { return e.held == nil && e.tried == nil })
	l.mu.Unlock()
	snapshot := l.grants.Read()
	for _, e := range asking {
		l.renew(e, &snapshot, false)
	}
}

// ApplyGrant brings a change of a plugin's grant or secrets into force, and blocks for the load that it may take.
func (l *Loader) ApplyGrant(ctx context.Context, id string) {
	l.reassert(id)
	l.Apply(ctx, id)
}

// renew holds an entry to the grant as it is now. The caller holds regranting.
func (l *Loader) renew(e *entry, snapshot *grants.Snapshot, always bool) {
	l.mu.Lock()
	held, tried := e.held, e.tried
	l.mu.Unlock()
	var nowHeld, nowTried grants.Resolution
	if held != nil {
		nowHeld = snapshot.Renew(*held)
		if plugin := l.host.Get(e.id); plugin != nil && (always || !nowHeld.Equal(*held)) {
			nowHeld.Enforce(plugin)
		}
	}
	nowTried = nowHeld
	if tried != nil && tried != held {
		nowTried = snapshot.Renew(*tried)
	}

	l.mu.Lock()
	defer l.mu.Unlock()
	reload := false
	if held != nil {
		reload = !nowHeld.LoadsAlike(*held)
		if nowHeld.Need != nil && e.plugin != nil {
			l.withdraw(e)
			l.noteNeed(e, nowHeld.Need)
		}
		*held = nowHeld
	}
	if tried != nil && tried != held {
		reload = reload || !nowTried.LoadsAlike(*tried)
		*tried = nowTried
	}
	if reload && e.listed && l.lifetime.Err() == nil {
		l.startNow(e, l.load)
	}
}

// withdraw takes a plugin's tools out of the catalog. The caller holds mu.
func (l *Loader) withdraw(e *entry) {
	e.plugin, e.tools, e.warnings = nil, nil, nil
	l.publish()
}

// noteNeed is called with mu held.
func (l *Loader) noteNeed(e *entry, need *grants.Need) {
	if !sameError(need, e.err) {
		l.warn("Plugin %s needs a grant: %v", e.id, need)
	}
	e.err = need
}

// afterFailure decides what becomes of the version that serves. One whose successor needs a grant
// stops, as it would in the next process. Any other goes on, and must learn of new origins.
func (l *Loader) afterFailure(ctx context.Context, a *attempt, err error) {
	_, needsGrant := errors.AsType[*grants.Need](err)
	l.mu.Lock()
	serving, held := a.plugin, a.held
	if needsGrant && serving != nil {
		l.withdraw(a.entry)
	}
	var access workerhost.Access
	if held != nil {
		access = held.Access
	}
	l.mu.Unlock()
	if needsGrant {
		l.disable(a.id)
	}
	if needsGrant || serving == nil || len(access.Hosts) == 0 || ctx.Err() != nil {
		return
	}
	next, err := serving.SetAccess(ctx, access)
	l.reassert(a.id)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil && a.plugin == serving {
		l.noteVersion(a.entry, next)
	}
}
