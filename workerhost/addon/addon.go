// Package addon finds, enables and runs process add-ons: programs in any
// language that answer one request per process, under aamio's contract 2.
// It is not a sandbox. An add-on has its user's permissions.
package addon

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// State says whether an add-on runs. Only Enabled does.
type State string

// The states.
const (
	Enabled     State = "enabled"
	Disabled    State = "disabled"
	Changed     State = "changed"     // its files are not the ones that were enabled
	Broken      State = "broken"      // a bad manifest, a taken name, or no interpreter
	Unsupported State = "unsupported" // another contract
	Missing     State = "missing"
)

// MaxDeadline is the longest that a manifest may let a call take.
const MaxDeadline = 120 * time.Second

// Warning is what a person must be told when they enable an add-on.
const Warning = "An add-on is not sandboxed: it runs with your permissions, and can reach your files and the network."

// Addon is one add-on as it was when it was listed. It does not change.
type Addon struct {
	Name, Version string
	// Package is its name in addons.json.
	Package string
	// Source is "python", "composer", "npm" or "AAMIO_ADDONS". Dir is the package's folder.
	Source, Dir string
	// Contract is 0 when it is not known.
	Contract int
	// Chosen is set when addons.json names it, whether or not it can run.
	Chosen bool
	State  State
	// Reason says why it cannot run, unless it is merely disabled.
	Reason string
	// Manifest is nil when it could not be used.
	Manifest *Manifest
	// Digest covers the files in Dir. It is set for a chosen add-on.
	Digest string

	launch launch
}

// Runtime is "python", "php", "node" or "command", or empty if none can run here.
func (a *Addon) Runtime() string { return a.launch.runtime }

// Command is the program and the arguments that start it here.
func (a *Addon) Command() []string { return slices.Clone(a.launch.argv) }

func (a *Addon) set(state State, format string, args ...any) *Addon {
	a.State, a.Reason = state, fmt.Sprintf(format, args...)
	return a
}

// load reads an add-on's files, and runs none of them.
func (r *Registry) load(found installation, choices *choices) *Addon {
	a := &Addon{Name: found.name, Package: found.pkg, Source: found.source, Dir: found.dir, Chosen: choices.has(found.pkg)}
	agreed := choices.Consent[found.pkg]
	if agreed.Name != "" {
		a.Name = agreed.Name
	}
	info, err := os.Stat(a.Dir)
	if a.Dir == "" || errors.Is(err, fs.ErrNotExist) {
		return a.set(Missing, "%s was not found: install it, or name its folder in AAMIO_ADDONS", a.Package)
	}
	path := found.manifestPath()
	if err := r.checkCovered(a.Dir, path); err != nil {
		return a.set(Broken, "%v", err)
	}
	if !isFile(path) && declaredManifest(a.Dir) != "" {
		return a.set(Broken, "its package.json names the manifest %s, which is missing", path)
	}
	if _, absent := os.Stat(path); errors.Is(absent, fs.ErrNotExist) || err == nil && !info.IsDir() {
		a.Contract = 1
		return a.set(Unsupported, "it has no %s, so it is on contract 1 (code loaded into a Python or PHP core), and this sidecar runs contract %d only", manifestFile, contract)
	}
	// The digest comes first: a manifest that is swapped in between then fails the check before a call.
	var digestErr error
	if a.Chosen {
		a.Digest, digestErr = r.usageOf(a.Dir).files.Sum()
	}
	if !a.readManifest(path) {
		return a
	}
	if a.launch, err = r.chooseLaunch(a.Manifest, a.Dir); err != nil || digestErr != nil {
		return a.set(Broken, "%v", errors.Join(err, digestErr))
	}
	switch {
	case !a.Chosen:
		return a.set(Disabled, "")
	case agreed.Digest == "":
		return a.set(Changed, "addons.json names it, but holds no consent to its files")
	case found.inProject && agreed.Dir != "" && agreed.Dir != a.Dir:
		// Any project that the user opens could hold the same files among other libraries.
		return a.set(Changed, "it was enabled in %s, and this copy is in %s", agreed.Dir, a.Dir)
	case agreed.Version != a.Version:
		return a.set(Changed, "version %s was enabled, and this is %s", agreed.Version, a.Version)
	case agreed.Digest != a.Digest:
		return a.set(Changed, filesChanged)
	}
	return a.set(Enabled, "")
}

const filesChanged = "its files have changed since it was enabled"

func (a *Addon) readManifest(path string) (usable bool) {
	content, err := jsonfile.ReadFile(path, maxManifestSize)
	if err != nil {
		a.set(Broken, "%v", err)
		return false
	}
	manifest, id, err := parseManifest(content)
	if name, _ := id.Name.(string); isName(name) {
		a.Name = name
	}
	a.Version, _ = id.Version.(string)
	if id.Contract != nil {
		a.Contract = int(*id.Contract)
	}
	switch {
	case id.Contract != nil && *id.Contract != contract:
		a.set(Unsupported, "%v", err)
	case err != nil:
		a.set(Broken, "%s: %s", manifestFile, plaintext.Cut(err.Error(), 4000))
	}
	a.Manifest = manifest
	return err == nil
}

// markClashes breaks each add-on that repeats an earlier one's name or one of
// its tools' names. The chosen ones come first, so a newcomer displaces nobody.
func markClashes(addons []*Addon) {
	names, tools := map[string]*Addon{}, map[string]*Addon{}
	for _, a := range addons {
		if a.Manifest == nil || a.State == Broken {
			continue
		}
		if holder := names[a.Name]; holder != nil {
			a.set(Broken, "the name %s is taken by %s: disable, rename or remove one of them", a.Name, holder.Package)
		}
		for _, tool := range a.Manifest.Tools {
			if holder := tools[a.Manifest.CatalogName(tool)]; holder != nil && a.State != Broken {
				a.set(Broken, "the tool name %s is taken by the add-on %s: disable that one first", a.Manifest.CatalogName(tool), holder.Name)
			}
		}
		if a.State == Broken {
			continue
		}
		names[a.Name] = a
		for _, tool := range a.Manifest.Tools {
			if a.Chosen {
				tools[a.Manifest.CatalogName(tool)] = a
			}
		}
	}
}
