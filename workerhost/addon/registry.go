package addon

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/pluginhost/pluginhost/internal/suggest"
	"github.com/pluginhost/pluginhost/pluginsdk/keyring"
	"github.com/pluginhost/pluginhost/workerhost/addon/internal/python"
)

// Config says where a registry keeps its files, and sets its limits.
type Config struct {
	// DataDir holds addons.json and the allowed hosts.
	DataDir string
	// StateDir holds the keys and each add-on's own state. The default is DataDir.
	StateDir string
	// Version is the host's, as add-ons are told it.
	Version string
	// MaxMemory is in bytes, for a call's processes together. The default is 512 MiB.
	MaxMemory int64
	// MaxRunning and StartsPerMinute limit each add-on's calls.
	MaxRunning, StartsPerMinute int
}

// The defaults of Config's limits, which are aamio's.
const (
	DefaultMaxRunning      = 2
	DefaultStartsPerMinute = 20
)

// Registry is safe for concurrent use. Several processes may share its
// directories, and each counts its own calls against the limits.
type Registry struct {
	config Config
	keys   *keyring.Ring
	life   context.Context
	end    context.CancelFunc
	calls  sync.WaitGroup

	mu         sync.Mutex
	usage      map[string]*usage // by folder
	discovered []installation

	pythonMu    sync.Mutex // held while Python starts, which must not hold up calls
	interpreter *python.Interpreter
	pythonErr   error
}

// New returns a registry. It reads no file and starts no process.
func New(config Config) *Registry {
	config.StateDir = cmp.Or(config.StateDir, config.DataDir)
	// An add-on may change its working directory.
	if absolute, err := filepath.Abs(config.StateDir); err == nil {
		config.StateDir = absolute
	}
	if absolute, err := filepath.Abs(config.DataDir); err == nil {
		config.DataDir = absolute
	}
	config.MaxMemory = cmp.Or(config.MaxMemory, 512<<20)
	config.MaxRunning = cmp.Or(config.MaxRunning, DefaultMaxRunning)
	config.StartsPerMinute = cmp.Or(config.StartsPerMinute, DefaultStartsPerMinute)
	r := &Registry{config: config, keys: keyring.Open(config.StateDir), usage: map[string]*usage{}}
	r.life, r.end = context.WithCancel(context.Background())
	return r
}

// MaxRunning is how many calls one add-on takes at once.
func (r *Registry) MaxRunning() int { return r.config.MaxRunning }

// Close kills the running calls and waits for them. A second call is safe.
func (r *Registry) Close() {
	r.mu.Lock()
	r.end()
	r.mu.Unlock()
	r.calls.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, used := range r.usage {
		used.files.Close()
	}
}

// List returns every add-on, sorted by name. It may start Python, once, to
// learn where its packages are. An error is about addons.json, and comes with
// the list, in which none is then enabled.
func (r *Registry) List() ([]*Addon, error) {
	choices, err := r.readChoices()
	return r.list(choices, r.discoverAll(choices)), err
}

func (r *Registry) discoverAll(choices *choices) []installation {
	r.pythonMu.Lock()
	r.pythonErr = nil // it may have been installed since
	r.pythonMu.Unlock()
	return r.discover(choices, true, true)
}

func (r *Registry) list(choices *choices, found []installation) []*Addon {
	addons := r.loadChosen(found, choices)
	for _, installed := range found {
		if !choices.has(installed.pkg) {
			addons = append(addons, r.load(installed, choices))
		}
	}
	markClashes(addons)
	slices.SortStableFunc(addons, func(a, b *Addon) int { return cmp.Compare(a.Name, b.Name) })
	return addons
}

// Chosen returns the add-ons that addons.json names, in whatever state. It is
// cheap enough to poll: with none chosen, it only reads that file.
func (r *Registry) Chosen() ([]*Addon, error) {
	choices, err := r.readChoices()
	if len(choices.Enabled) == 0 {
		return nil, err
	}
	r.mu.Lock()
	found := r.discovered
	r.mu.Unlock()
	lost := func(pkg string) bool { return !choices.locate(found, pkg).hasManifest() }
	if slices.ContainsFunc(choices.Enabled, lost) {
		lostNPM := func(pkg string) bool { return strings.HasPrefix(pkg, npmPrefix) && lost(pkg) }
		found = r.discover(choices, slices.ContainsFunc(choices.Enabled, python.IsModule), slices.ContainsFunc(choices.Enabled, lostNPM))
	}
	addons := r.loadChosen(found, choices)
	markClashes(addons)
	return addons, nil
}

// Find returns the add-on with a name or a package name, or a *Refusal.
func (r *Registry) Find(name string) (*Addon, error) {
	addons, err := r.Chosen()
	if err != nil {
		return nil, err
	}
	if a := pick(addons, name); a != nil && a.State == Enabled {
		return a, nil
	}
	if addons, err = r.List(); err != nil {
		return nil, err
	}
	if a := pick(addons, name); a != nil {
		return a, nil
	}
	return nil, unknown(name, addons)
}

func unknown(name string, addons []*Addon) *Refusal {
	var names []string
	hint := "'sidecar addon list' shows those that were found."
	for _, a := range addons {
		names = append(names, a.Name)
		if a.Manifest == nil && a.Version == "" { // its own name could not be read
			hint = fmt.Sprintf("it may be %s, which is %s: %s.", a.Package, a.State, a.Reason)
		}
	}
	return refuse(UnknownAddon, "There is no add-on named %q: %s", name, cmp.Or(suggest.DidYouMean(name, names), hint))
}

// pick prefers, of several add-ons with one name, the one that can run.
func pick(addons []*Addon, name string) (first *Addon) {
	for _, a := range addons {
		if a.Name != name && a.Package != name {
			continue
		}
		if a.Manifest != nil && a.State != Broken {
			return a
		}
		first = cmp.Or(first, a)
	}
	return first
}

func (r *Registry) loadChosen(found []installation, choices *choices) (addons []*Addon) {
	for i, pkg := range choices.Enabled {
		if slices.Index(choices.Enabled, pkg) == i {
			addons = append(addons, r.load(choices.locate(found, pkg), choices))
		}
	}
	return addons
}

func (r *Registry) discover(choices *choices, withPython, withNPM bool) []installation {
	var interpreter *python.Interpreter
	if withPython {
		interpreter, _ = r.python() // without Python there are no Python packages
	}
	found := discover(interpreter, choices.Enabled, withNPM)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.discovered = found
	return found
}

func (r *Registry) python() (*python.Interpreter, error) {
	r.pythonMu.Lock()
	defer r.pythonMu.Unlock()
	if r.interpreter == nil && r.pythonErr == nil {
		r.interpreter, r.pythonErr = python.Find(r.life, environment(pythonRuntime, []string{"PYENV_VERSION", "PYENV_ROOT"}))
	}
	return r.interpreter, r.pythonErr
}
