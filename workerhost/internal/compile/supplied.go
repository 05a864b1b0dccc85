package compile

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/pluginhost/pluginhost/internal/suggest"
	"github.com/pluginhost/pluginhost/pluginsdk"
	sdk "github.com/pluginhost/pluginhost/pluginsdk/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/compile/resolve"
)

// sdkScope is the esbuild namespace of the packages that the host supplies.
const sdkScope = "@cadcamfun"

// TestEntry goes before an entry that is a test file. The bundle then exports the
// runner of the file's tests. No manifest can ask for that, as the path is absolute.
const TestEntry = "/test/"

const runnerSpecifier = "sidecar:runner"

// stubFor returns the file that an entry names, and the module that starts the bundle.
func stubFor(entry string) (file, stub string) {
	file, isTest := strings.CutPrefix(entry, TestEntry)
	if isTest {
		return file, fmt.Sprintf("import %q; import * as m from %q; __done(m)", entrySpecifier, runnerSpecifier)
	}
	return file, fmt.Sprintf("import * as m from %q; __done(m)", entrySpecifier)
}

// supplied answers imports of the SDK with the host's own copy, even where the
// plugin has installed one, so that the two always agree. Our core is only a small
// part of the real package, so an installed core wins.
func (s *sources) supplied() api.Plugin {
	modules := map[string]string{
		"@cadcamfun/core":            "core/dist/cad.js",
		"@cadcamfun/plugin-sdk":      "plugin-sdk/dist/index.js",
		"@cadcamfun/plugin-sdk/test": "plugin-sdk/dist/test.js",
		"@cadcamfun/plugin-sdk/tool": "plugin-sdk/dist/tool.js",
	}
	found := func(file string) api.OnResolveResult {
		return api.OnResolveResult{Namespace: sdkScope, Path: file, SideEffects: api.SideEffectsFalse}
	}
	return api.Plugin{Name: "supplied", Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: `^@cadcamfun/(core|plugin-sdk)(/|$)`}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			if s.hasOwnCore(args) {
				return api.OnResolveResult{}, nil
			}
			if file, ok := modules[args.Path]; ok {
				return found(file), nil
			}
			names := slices.Sorted(maps.Keys(modules))
			return api.OnResolveResult{Errors: failure(pluginsdk.Problem{
				Message:    fmt.Sprintf("cannot import %q: the host supplies only %s", args.Path, strings.Join(names, ", ")),
				Suggestion: suggest.DidYouMean(args.Path, names),
			})}, nil
		})
		build.OnResolve(api.OnResolveOptions{Filter: "^" + runnerSpecifier + "$"}, func(api.OnResolveArgs) (api.OnResolveResult, error) {
			return found("plugin-sdk/dist/runner.js"), nil
		})
		build.OnResolve(api.OnResolveOptions{Filter: ".*", Namespace: sdkScope}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return found(path.Join(path.Dir(args.Importer), args.Path)), nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".*", Namespace: sdkScope}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			code, err := sdk.Packages.ReadFile(args.Path)
			return api.OnLoadResult{Contents: new(string(code))}, err
		})
	}}
}

// hasOwnCore reports whether an import names a core that is installed in the plugin's folder.
func (s *sources) hasOwnCore(args api.OnResolveArgs) bool {
	importer, err := s.folder.Name(args.Importer)
	if name, _ := resolve.SplitPackage(args.Path); err != nil || name != sdkScope+"/core" {
		return false
	}
	_, err = s.folder.Resolve(resolve.Import{Specifier: args.Path, Importer: importer})
	return !errors.Is(err, resolve.ErrNoPackage) && !errors.Is(err, resolve.ErrOutside)
}
