package addon

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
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
}

// chooseLaunch picks the first of a manifest's processes that can run here.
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

func (r *Registry) launchOf(entry processEntry, dir string) (launch, error) {
	var argv []string
	switch entry.runtime {
	case pythonRuntime:
		interpreter, err := r.python()
		if err != nil {
			return launch{}, err
		}
		argv, variable, err := interpreter.Command(entry.arguments[0], dir)
		return launch{entry.runtime, argv, []string{variable}}, err
	case commandRuntime:
		// The working directory is the caller's, so the package's files need full paths.
		argv = slices.Clone(entry.arguments)
		for i, argument := range argv {
			if path := filepath.Join(dir, argument); strings.HasPrefix(argument, "./") || filepath.IsLocal(argument) && isFile(path) {
				argv[i] = path
			}
		}
		if !filepath.IsAbs(argv[0]) && filepath.Base(argv[0]) != argv[0] {
			return launch{}, fmt.Errorf("%s is not a file in the package", argv[0])
		}
	default:
		script := filepath.Join(dir, entry.arguments[0])
		if !isFile(script) {
			return launch{}, fmt.Errorf("%s is missing", script)
		}
		argv = []string{entry.runtime, script}
		if entry.runtime == phpRuntime {
			argv = slices.Insert(argv, 1, phpSettings(script)...)
		}
	}
	program, err := exec.LookPath(argv[0])
	if err != nil {
		return launch{}, err
	}
	argv[0] = program
	return launch{runtime: entry.runtime, argv: argv}, nil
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

// environment is all that a program gets of ours, apart from the temporary
// directory: a short list, its interpreter's own, and the declared names.
func environment(program string, declared []string) []string {
	passed := "PATH HOME LANG LANGUAGE LC_ALL LC_CTYPE TZ SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE HTTP_PROXY HTTPS_PROXY NO_PROXY"
	if runtime.GOOS == "windows" {
		passed += " SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA PROGRAMDATA "
		passed += strings.ToUpper(strings.Join(declared, " ")) // its names have no case
	}
	switch name := strings.ToLower(filepath.Base(program)); {
	case strings.HasPrefix(name, pythonRuntime), strings.HasPrefix(name, "pypy"):
		passed += " PYTHONPATH PYTHONIOENCODING PYTHONUTF8 PYTHONNOUSERSITE VIRTUAL_ENV CONDA_PREFIX REQUESTS_CA_BUNDLE"
	case strings.HasPrefix(name, phpRuntime):
		passed += " PHPRC PHP_INI_SCAN_DIR COMPOSER_HOME COMPOSER_VENDOR_DIR"
	case strings.HasPrefix(name, nodeRuntime):
		passed += " NODE_EXTRA_CA_CERTS"
	}
	names := strings.Fields(passed)
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains(names, strings.ToUpper(name)) && !slices.Contains(declared, name)
	})
	return append(kept, fmt.Sprint("AAMIO_ADDON=", contract))
}
