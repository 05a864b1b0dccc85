package addon

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

const maxProbeSeconds = 20

// choices is addons.json. Its shape is aamio's, so other keys are kept.
type choices struct {
	jsonfile.Version1
	Enabled []string           `json:"enabled"`
	Consent map[string]consent `json:"consent,omitempty"`
	Other   jsontext.Value     `json:",embed"`
}

// consent is what a person enabled.
type consent struct {
	Name    string `json:"name"`
	Version string `json:"version"`
	Digest  string `json:"digest"`
	// Dir is where a package of npm or Composer was.
	Dir string `json:"dir,omitzero"`
}

func (c *choices) has(pkg string) bool { return slices.Contains(c.Enabled, pkg) }

func (c *choices) remove(matches func(pkg string) bool) {
	c.Enabled = slices.DeleteFunc(c.Enabled, matches)
	for pkg := range c.Consent {
		if !c.has(pkg) {
			delete(c.Consent, pkg)
		}
	}
}

func (r *Registry) choicesPath() string { return filepath.Join(r.config.DataDir, "addons.json") }

// readChoices returns no choices, never nil, with an error.
func (r *Registry) readChoices() (*choices, error) {
	var c choices
	err := jsonfile.Load(r.choicesPath(), &c)
	if _, newer := errors.AsType[*jsonfile.NewerError](err); newer {
		return &choices{}, err
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return &choices{}, fmt.Errorf("%w (no add-on runs until this file is repaired or deleted)", err)
	}
	return &c, nil
}

// Enable probes an add-on, and records consent to its present files. The
// error is a *Refusal or a *Failure when the add-on is the cause.
func (r *Registry) Enable(ctx context.Context, name string) (*Addon, error) {
	addons, err := r.candidates(name)
	if err != nil {
		return nil, err
	}
	found := pick(addons, name)
	if found == nil {
		return nil, unknown(name, addons)
	}
	a, err := r.withDigest(found)
	if err != nil {
		return nil, err
	}
	return r.enable(ctx, a)
}

// Review returns a package's add-on as Enable would take it now, for a person
// to look at. It runs none of its code. The error may be a *Refusal.
func (r *Registry) Review(pkg string) (*Addon, error) {
	addons, err := r.candidates(pkg)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(addons, func(a *Addon) bool { return a.Package == pkg })
	if i < 0 {
		return nil, refuse(UnknownAddon, "No add-on has the package %q.", pkg)
	}
	return r.withDigest(addons[i])
}

// candidates is List for enabling the add-on that is asked for. One that is known only from addons.json gives
// way to another copy of its package that is found from here, and to a namesake in AAMIO_ADDONS.
func (r *Registry) candidates(asked string) ([]*Addon, error) {
	chosen, err := r.readChoices()
	if err != nil {
		return nil, err
	}
	found := r.discoverAll(chosen)
	here := r.list(&choices{}, found)
	chosen.remove(func(pkg string) bool {
		dir := chosen.locate(found, pkg).dir
		return !slices.ContainsFunc(here, func(a *Addon) bool { return a.Package == pkg && a.Dir == dir }) && slices.ContainsFunc(here, func(a *Addon) bool {
			return a.Package == pkg || a.Source == namedSource && a.Name == chosen.Consent[pkg].Name && pkg != asked
		})
	})
	return r.list(chosen, found), nil
}

// EnableReviewed is Enable, but runs nothing unless the files still have the Digest that Review gave.
func (r *Registry) EnableReviewed(ctx context.Context, pkg, digest string) (*Addon, error) {
	a, err := r.Review(pkg)
	if err != nil {
		return nil, err
	}
	if a.Digest != digest {
		return nil, refuse("addon_changed", "The files in %s have changed since you reviewed them, so the add-on was not started or enabled. Review it again.", a.Dir)
	}
	return r.enable(ctx, a)
}

// withDigest loads an add-on again as chosen, so that the manifest is read under its digest.
func (r *Registry) withDigest(found *Addon) (*Addon, error) {
	if found.Manifest == nil || found.State == Broken {
		return nil, found.Refusal()
	}
	a := r.load(installation{pkg: found.Package, name: found.Name, source: found.Source, dir: found.Dir}, &choices{Enabled: []string{found.Package}})
	if a.State != Changed {
		return nil, a.Refusal()
	}
	return a, nil
}

func (r *Registry) enable(ctx context.Context, a *Addon) (*Addon, error) {
	if sameFile(a.Dir, r.config.DataDir) || sameFile(a.Dir, r.config.StateDir) {
		return nil, refuse("addon_broken", "%s is the sidecar's own directory: give the add-on a folder of its own.", a.Dir)
	}
	_ = os.RemoveAll(r.bytecodeDir(a)) // that of its earlier files
	if err := r.probe(ctx, a); err != nil {
		return nil, err
	}
	if digest, err := r.usageOf(a.Dir).files.Sum(); err != nil || digest != a.Digest {
		return nil, refuse("addon_changed", "The files in %s changed during the probe. An add-on must write to its state_dir, not to its own folder.", a.Dir)
	}
	err := jsonfile.Update(r.choicesPath(), 0o644, func(c *choices) error {
		// One name is one add-on: this replaces a copy that has moved or broken.
		c.remove(func(pkg string) bool { return pkg != a.Package && c.Consent[pkg].Name == a.Name })
		if !c.has(a.Package) {
			c.Enabled = append(c.Enabled, a.Package)
		}
		if c.Consent == nil {
			c.Consent = map[string]consent{}
		}
		agreed := consent{Name: a.Name, Version: a.Version, Digest: a.Digest}
		if a.Source == npmSource || a.Source == composerSource {
			agreed.Dir = a.Dir
		}
		c.Consent[a.Package] = agreed
		return nil
	})
	if err != nil {
		return nil, err
	}
	return a.set(Enabled, ""), nil
}

func (r *Registry) probe(ctx context.Context, a *Addon) error {
	answer, err := r.run(ctx, a, request{Kind: probeKind, Name: "probe", Arguments: jsontext.Value("{}"), DeadlineSeconds: min(*a.Manifest.DeadlineSeconds, maxProbeSeconds)}, nil)
	if err != nil {
		return err
	}
	type greeting struct {
		OK       bool    `json:"ok"`
		Name     string  `json:"name"`
		Version  string  `json:"version"`
		Contract float64 `json:"aamio_addon"`
	}
	var got greeting
	want := greeting{true, a.Name, a.Version, contract}
	if json.Unmarshal(answer.Result, &got) != nil || got != want || answer.IsError {
		expected, _ := json.Marshal(want)
		return a.failure(Failed, answer.Stderr, "answered the probe with %.200s and exit code %d, and must answer %s", answer.JSON(), answer.ExitCode, expected)
	}
	return nil
}

// Disable withdraws consent, from a broken or missing add-on too.
func (r *Registry) Disable(name string) error {
	chosen, err := r.Chosen()
	if err != nil {
		return err
	}
	chosen = slices.DeleteFunc(chosen, func(a *Addon) bool { return a.Name != name && a.Package != name })
	if len(chosen) == 0 {
		_, err := r.Find(name)
		return err
	}
	return jsonfile.Update(r.choicesPath(), 0o644, func(c *choices) error {
		c.remove(func(pkg string) bool {
			return slices.ContainsFunc(chosen, func(a *Addon) bool { return a.Package == pkg })
		})
		return nil
	})
}

// checkConsent makes sure that a is enabled at this moment, with the files it has at this moment.
func (r *Registry) checkConsent(a *Addon) error {
	if a.State != Enabled {
		return a.Refusal()
	}
	choices, err := r.readChoices()
	if err != nil {
		return refuse("addon_disabled", "%v.", err)
	}
	now := *a
	if !choices.has(a.Package) {
		return now.set(Disabled, "").Refusal()
	}
	if digest, err := r.usageOf(a.Dir).files.Sum(); err != nil || digest != a.Digest || choices.Consent[a.Package].Digest != digest {
		return now.set(Changed, filesChanged).Refusal()
	}
	return nil
}

// Refusal says why an add-on that is not Enabled does not run.
func (a *Addon) Refusal() *Refusal {
	reason := "addon_" + string(a.State)
	switch a.State {
	case Disabled:
		return refuse(reason, `The add-on %s is not enabled. If you trust it, run 'sidecar addon enable %[1]s'.`, a.Name)
	case Changed:
		return refuse(reason, `The add-on %s does not run: %s. If you trust it as it is now, run 'sidecar addon enable %[1]s'.`, a.Name, a.Reason)
	}
	return refuse(reason, "The add-on %s is %s: %s.", a.Name, a.State, a.Reason)
}
