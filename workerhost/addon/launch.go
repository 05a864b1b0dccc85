package addon

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/addon/internal/python"
)

const (
	pythonRuntime  = "python"
	phpRuntime     = "php"
	nodeRuntime    = "node"
	commandRuntime = "command"
)

// launch is how an add-on starts on this machine.
type launch struct {
	runtime   string
	argv      []string
	variables []string
	// workDir is empty for the caller's working directory.
	workDir string
}

// chooseLaunch picks the first of a manifest's processes whose code is in the folder, and which can run here.
func (r *Registry) chooseLaunch(m *Manifest, dir string) (launch, error) {
	var reasons []string
	for _, entry := range m.processes {
		chosen, err := r.launchOf(entry, dir)
		if err == nil {
			return chosen, nil
		}
		reasons = append(reasons, err.Error())
	}
	return launch{}, fmt.Errorf("it cannot run here: %s", strings.Join(reasons, "; "))
}

func (r *Registry) launchOf(entry processEntry, dir string) (chosen launch, err error) {
	switch entry.runtime {
	case pythonRuntime:
		return r.pythonLaunch(entry.arguments[0], dir)
	case commandRuntime:
		chosen, err = r.commandLaunch(entry.arguments, dir)
	default:
		script := filepath.Join(dir, entry.arguments[0])
		chosen, err = launch{runtime: entry.runtime, argv: []string{entry.runtime, script}}, r.checkScript(dir, script)
		if entry.runtime == phpRuntime {
			chosen.argv = slices.Insert(chosen.argv, 1, phpSettings(script)...)
		}
	}
	if err == nil {
		chosen.argv[0], err = exec.LookPath(chosen.argv[0])
	}
	return chosen, err
}

func (r *Registry) pythonLaunch(name, dir string) (launch, error) {
	module, found := python.FindModule(name, dir)
	if !found {
		return launch{}, fmt.Errorf("the Python module %s is not in %s", name, dir)
	}
	if err := r.checkCovered(dir, module.File); err != nil {
		return launch{}, err
	}
	interpreter, err := r.python()
	if err != nil {
		return launch{}, err
	}
	argv, variable := interpreter.Command(module)
	return launch{runtime: pythonRuntime, argv: argv, variables: []string{variable}}, nil
}

// commandLaunch gives the package's files their full paths. An interpreter
// would look for any other in the working directory, which is the caller's.
func (r *Registry) commandLaunch(arguments []string, dir string) (launch, error) {
	chosen := launch{runtime: commandRuntime, argv: slices.Clone(arguments), workDir: dir}
	hasScript := false
	for i, argument := range arguments {
		if argument == "-m" && !hasScript && isPython(arguments[0]) {
			return launch{}, fmt.Errorf(`%s -m could run a module from outside the add-on's folder: use "process": {"python": MODULE}`, arguments[0])
		}
		option, name := "", argument
		if before, value, assigned := strings.Cut(argument, "="); assigned && strings.HasPrefix(argument, "-") {
			option, name = before+"=", value
		}
		path := filepath.Clean(name)
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, name)
		}
		var err error
		first, _, _ := strings.Cut(filepath.ToSlash(filepath.Clean(name)), "/")
		switch {
		case looksLikeScript(name), i == 1 && option == "" && filepath.IsAbs(name) && isFile(name):
			err = r.checkScript(dir, path)
		case option == "" && (strings.HasPrefix(name, "./") || first == ".." || filepath.IsLocal(name) && isFile(path)):
			err = r.checkCovered(dir, path)
		default:
			continue
		}
		if err != nil {
			return launch{}, err
		}
		// A command that names none of its files, such as "npm start", finds its code through the working directory.
		chosen.argv[i], chosen.workDir, hasScript = option+path, "", i > 0 || looksLikeScript(name)
	}
	if program := chosen.argv[0]; !filepath.IsAbs(program) && filepath.Base(program) != program {
		return launch{}, fmt.Errorf("%s is not a file in the package", program)
	}
	return chosen, nil
}

// looksLikeScript is true of a file's name that ends as code does, and not of code that is given inline.
func looksLikeScript(argument string) bool {
	const endings = ".js .mjs .cjs .ts .mts .cts .py .pyc .pyz .php .phar .rb .pl .lua .tcl .awk .sh .bash .zsh .ps1 .bat .cmd .jar .dll .wasm"
	return !strings.ContainsAny(argument, " \t\n") && slices.Contains(strings.Fields(endings), strings.ToLower(filepath.Ext(argument)))
}

// checkCovered makes sure that consent to dir covers path.
func (r *Registry) checkCovered(dir, path string) error {
	if !r.usageOf(dir).files.Covers(path) {
		return fmt.Errorf("%s is outside the files that you enable: move it into %s, and not into a cache there", path, dir)
	}
	return nil
}

// checkScript also refuses a link out of the folder. Node and PHP would take the script's imports from beside its target.
func (r *Registry) checkScript(dir, script string) error {
	if err := r.checkCovered(dir, script); err != nil {
		return err
	}
	target, err := filepath.EvalSymlinks(script)
	if err != nil || !isFile(target) {
		return fmt.Errorf("%s is missing", script)
	}
	root, _ := filepath.EvalSymlinks(dir)
	if name, err := filepath.Rel(root, target); err != nil || r.checkCovered(dir, filepath.Join(dir, name)) != nil {
		return fmt.Errorf("%s is a link to %s, which is outside the files that you enable: put a copy in its place", script, target)
	}
	return nil
}

// bytecodeDir holds what Python has compiled of an add-on, in a folder for each digest.
func (r *Registry) bytecodeDir(a *Addon) string {
	return filepath.Join(r.config.StateDir, "cache", "addons", a.Name)
}

// argvOf is the command line of a chosen add-on.
func (r *Registry) argvOf(a *Addon) []string {
	if a.Runtime() != pythonRuntime {
		return a.launch.argv
	}
	cache := filepath.Join(r.bytecodeDir(a), a.Digest[len(a.Digest)-16:])
	_ = os.MkdirAll(cache, 0o700) // Python manages without
	return append(a.Command(), cache)
}

// phpSettings keeps warnings out of the answer, and has "require" look beside
// the script before it looks in the working directory.
func phpSettings(script string) []string {
	dir := strings.NewReplacer(`\`, `\\`, `"`, `\"`, `$`, `\$`).Replace(filepath.Dir(script))
	return []string{
		"-d", "display_errors=stderr",
		"-d", fmt.Sprintf(`include_path="%s%[2]c${include_path}%[2]c" DEFAULT_INCLUDE_PATH`, dir, os.PathListSeparator),
	}
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}
