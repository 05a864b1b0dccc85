package author

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
	"github.com/pluginhost/pluginhost/workerhost/boltstore"
)

// scratchHost is a host for one plugin, which leaves nothing behind.
type scratchHost struct {
	*workerhost.Host
	storageDir string
	// stopFollowing is set while the host is kept to a real grant.
	stopFollowing func()
	// inputs has the hash of each file that was compiled.
	inputs map[string]string
}

// newHost fills in what config lacks: the project's limits, an empty drawing, and empty storage if it is needed.
func (p *Project) newHost(logName string, config workerhost.Config, needsStorage bool) (h *scratchHost, err error) {
	h = &scratchHost{}
	config.Limits, config.WorkerCommand = cmp.Or(config.Limits, p.Limits), p.WorkerCommand
	if p.Manager != nil {
		config.PrivateDirs = p.Manager.HostConfig().PrivateDirs
	}
	if config.Drawing == nil {
		config.Drawing, config.Toolpaths = pluginsdk.EmptyDrawing("drawing", "Untitled"), &pluginsdk.Program{}
	}
	if config.Storage == nil && needsStorage {
		if h.storageDir, err = os.MkdirTemp("", "sidecar-storage"); err != nil {
			return nil, err
		}
		config.Storage = boltstore.New(h.storageDir)
	}
	config.OnEvent = func(event workerhost.Event) {
		if event.Kind == workerhost.EventLogged {
			extensions.LogTo(p.Logger, logName, event.Entry)
		} else {
			p.Logger.Warn(logName + ": " + event.Err.Error())
		}
	}
	h.Host, err = workerhost.New(config)
	return h, err
}

// close waits for calls and cleanups until ctx ends. It is safe on nil.
func (h *scratchHost) close(ctx context.Context) {
	if h != nil && h.Host != nil {
		h.Close(ctx)
		_ = os.RemoveAll(h.storageDir)
	}
	if h != nil && h.stopFollowing != nil {
		h.stopFollowing()
	}
}

// install loads the plugin in a host of its own, which the caller closes even after an
// error. options has the manifest, and a nil Grant means all that it asks for. With no Access, it gets stand-ins and no network.
func (p *Project) install(ctx context.Context, config workerhost.Config, options workerhost.Options) (host *scratchHost, plugin *workerhost.Plugin, err error) {
	id := options.Manifest.ID
	if options.Grant == nil {
		options.Grant = options.Manifest.Capabilities
	}
	if options.Access.Hosts == nil {
		options.Access, config.Network.Answer = policy.StandIns(options.Manifest.Access), offline{}
	}
	if options.Limits, err = p.limitsOf(id); err != nil {
		return nil, nil, err
	}
	if p.Config != nil {
		if options.Config, err = p.Config(id); err != nil {
			return nil, nil, err
		}
	}
	compiled := false
	options.Verify = func(inputs map[string]string) error {
		if compiled { // a second call has all the files that it can read through fs
			p.watcher.AnyFile(p.Dir)
		} else {
			host.inputs = maps.Clone(inputs)
			p.watcher.Inputs(p.Dir, slices.Collect(maps.Keys(inputs))...)
		}
		compiled = true
		return nil
	}
	if host, err = p.newHost(id, config, options.Access.Storage || pluginsdk.HasCapability(options.Grant, pluginsdk.CapStorage)); err != nil {
		return nil, nil, err
	}
	plugin, err = host.Install(ctx, p.Dir, options)
	return host, plugin, pack.WithWorkspaceAdvice(p.Dir, err)
}
