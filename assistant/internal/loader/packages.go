package loader

import (
	"context"

	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

// installChecked gives the host a plugin's folder, holding it to its receipt if it has one.
func (l *Loader) installChecked(ctx context.Context, id string) (*workerhost.Plugin, error) {
	for {
		receipt, err := l.packages.Receipt(id)
		if err != nil {
			return nil, err
		}
		plugin, err := l.installWith(ctx, id, receipt)
		if err == nil || receipt == nil {
			return plugin, err
		}
		// Readers take no lock, so an upgrade may have landed halfway through.
		if now, _ := l.packages.Receipt(id); now == nil || now.Digest == receipt.Digest {
			return nil, err
		}
	}
}

func (l *Loader) installWith(ctx context.Context, id string, receipt *pack.Receipt) (plugin *workerhost.Plugin, err error) {
	options := workerhost.Options{OnDemand: true}
	if receipt == nil {
		options.Manifest, err = l.files.Manifest(id)
	} else if options.Manifest, err = receipt.CheckFolder(l.files.Folder(id)); err == nil {
		options.Verify, err = receipt.CheckInputs, policy.Admit(options.Manifest)
	}
	if err != nil {
		return nil, err
	}
	l.watcher.Inputs(id, options.Manifest.Entry) // it may be in a hidden folder
	options.Grant = options.Manifest.Capabilities
	if options.Config, err = l.files.Config(id); err != nil {
		return nil, err
	}
	return l.host.Install(ctx, l.files.Folder(id), options)
}
