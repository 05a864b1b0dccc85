package loader

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"

	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Install puts a package in the data directory if it compiles, and runs none of
// its code. A new plugin is disabled. An upgrade stays as it was, and returns
// the receipt that it replaced; it is loaded as any other change of files is.
func (l *Loader) Install(ctx context.Context, p *pack.Package) (previous *pack.Receipt, err error) {
	id := p.Manifest.ID
	return l.packages.Install(p, func(dir string, upgrade bool) error {
		if err := l.host.Compile(ctx, dir); err != nil {
			return err
		}
		if !upgrade {
			return l.unlist(id) // a line that outlived an earlier folder would enable it
		}
		listed, _ := l.files.Enabled()
		_, refusedBefore := l.files.readManifest(id)
		if err := Admit(p.Manifest); err != nil && refusedBefore == nil && slices.Contains(listed, id) {
			return fmt.Errorf("%s is enabled, and the new version would not load: %w", id, err)
		}
		return nil
	})
}

func (l *Loader) unlist(id string) error {
	listed, err := l.files.Enabled()
	if !slices.Contains(listed, id) {
		return err
	}
	return l.files.SetEnabled(id, false)
}

// forget drops all that belonged to a package whose folder was deleted.
func (l *Loader) forget(id string) error {
	return cmp.Or(l.unlist(id), l.files.removeConfig(id), Storage(l.config.StateDir).Drop(l.lifetime, id))
}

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
		options.Manifest, err = l.files.readManifest(id)
	} else if options.Manifest, err = receipt.CheckFolder(l.files.Folder(id)); err == nil {
		options.Verify, err = receipt.CheckInputs, Admit(options.Manifest)
	}
	if err != nil {
		return nil, err
	}
	l.watcher.watchFolders(id, path.Dir(options.Manifest.Entry)) // it may be a hidden one
	options.Grant = options.Manifest.Capabilities
	if options.Config, err = l.files.Config(id); err != nil {
		return nil, err
	}
	return l.host.Install(ctx, l.files.Folder(id), options)
}
