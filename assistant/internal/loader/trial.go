package loader

import (
	"cmp"
	"context"
	"errors"

	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/pluginsdk/pack"
	"github.com/pluginhost/pluginhost/workerhost"
)

// A trial runs a change in the sandbox before it is saved, and leaves what serves as it is.

var errTrialOver = errors.New("the trial is over")

// TryUpgrade says why the files in dir must not replace those of a listed plugin. A fault in them is pluginsdk.Problems.
func (l *Loader) TryUpgrade(ctx context.Context, dir string, manifest *pluginsdk.Manifest) error {
	serving := l.loadForTrial(ctx, manifest.ID)
	options, err := l.optionsFor(manifest)
	if err != nil {
		return err
	}
	if err := l.checkNames(manifest); err != nil && serving != nil {
		return pluginsdk.Problems{{File: pluginsdk.ManifestFile, Message: err.Error()}}
	}
	if options.Config, err = l.files.Config(manifest.ID); err != nil {
		return err
	}
	receipt, _ := l.packages.Receipt(manifest.ID) // an upgrade has the same signer
	options.Access = l.trialAccess(manifest, receipt)
	options.Accept = func(next *workerhost.Plugin) error {
		if serving == nil {
			return errTrialOver
		}
		return cmp.Or(policy.MayReplace(serving, next), errTrialOver)
	}
	if _, err := l.host.Install(ctx, dir, options); !errors.Is(err, errTrialOver) {
		return err
	}
	return nil
}

// TryConfig says how a config would break the version that serves, if there is one.
func (l *Loader) TryConfig(ctx context.Context, id string, config []byte) (broken error) {
	serving := l.loadForTrial(ctx, id)
	if serving == nil {
		return nil
	}
	// If the files do not load, the config is not the cause, and the plugin's status says what is.
	_, _ = l.installChecked(ctx, id, func(options *workerhost.Options, receipt *pack.Receipt) error {
		options.Config, options.Access = config, l.trialAccess(options.Manifest, receipt)
		options.Accept = func(next *workerhost.Plugin) error {
			broken = policy.KeepsActivating(serving, next)
			return errTrialOver
		}
		return nil
	})
	l.reassert(id) // with the same config, that was an install of the version that serves
	return broken
}

// trialAccess has stand-ins for a version that is not granted yet. A trial calls no tool, so it reaches nothing.
func (l *Loader) trialAccess(manifest *pluginsdk.Manifest, receipt *pack.Receipt) workerhost.Access {
	if resolved := l.resolve(manifest, receipt); resolved.Need == nil {
		return resolved.Access
	}
	return policy.StandIns(manifest.Access)
}

func (l *Loader) loadForTrial(ctx context.Context, id string) *workerhost.Plugin {
	l.LoadSome(ctx, func(other string) bool { return other == id })
	return l.Entry(id).Plugin
}
