package addon

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// environment is all that a program gets of ours, apart from the temporary
// directory: a short list, its interpreter's own, and the declared names.
func environment(program string, declared []string) []string {
	passed := "PATH HOME LANG LANGUAGE LC_ALL LC_CTYPE TZ SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE HTTP_PROXY HTTPS_PROXY NO_PROXY"
	if runtime.GOOS == "windows" {
		passed += " SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE HOMEDRIVE HOMEPATH APPDATA LOCALAPPDATA PROGRAMDATA "
		passed += strings.ToUpper(strings.Join(declared, " ")) // its names have no case
	}
	switch name := strings.ToLower(filepath.Base(program)); {
	case isPython(name):
		passed += " PYTHONPATH PYTHONIOENCODING PYTHONUTF8 PYTHONNOUSERSITE VIRTUAL_ENV CONDA_PREFIX REQUESTS_CA_BUNDLE"
	case strings.HasPrefix(name, phpRuntime):
		passed += " PHPRC PHP_INI_SCAN_DIR COMPOSER_HOME COMPOSER_VENDOR_DIR"
	case strings.HasPrefix(name, nodeRuntime):
		passed += " NODE_EXTRA_CA_CERTS NODE_USE_ENV_PROXY"
	}
	names := strings.Fields(passed)
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return !slices.Contains(names, strings.ToUpper(name)) && !slices.Contains(declared, name)
	})
	if runtime.GOOS == "windows" {
		kept = append(kept, "NoDefaultCurrentDirectoryInExePath=1") // or a bare name would start a program of the working directory
	}
	return append(kept, fmt.Sprint("AAMIO_ADDON=", contract))
}

func isPython(program string) bool {
	name := strings.ToLower(filepath.Base(program))
	return strings.HasPrefix(name, pythonRuntime) || strings.HasPrefix(name, "pypy") || strings.TrimSuffix(name, ".exe") == "py"
}
