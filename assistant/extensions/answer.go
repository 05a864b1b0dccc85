package extensions

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/assistant/internal/grants"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/suggest"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Values are a person's answers, by name. What they leave out is as ReviewAccess proposes it.
type Values struct {
	// Hosts may have no Origin, to say only that the proposed or suggested one is Private.
	Hosts map[string]policy.Host `json:"hosts"`
	// Folders and SecretFiles are absolute paths. SecretFiles go in the grant, and need not exist yet.
	Folders     map[string]string `json:"folders"`
	SecretFiles map[string]string `json:"secretFiles"`
	// Secrets are set with the grant.
	Secrets map[string]Secret `json:"secrets"`
}

// answer returns the grant that the values make of a request, or all that is wrong with them.
func (m *Manager) answer(old policy.Grant, request policy.Request, values Values) (policy.Grant, error) {
	asked, next := request.Access, old.Propose(request)
	problems := slices.Concat(unasked("host", values.Hosts, asked.Hosts), unasked("folder", values.Folders, asked.Folders),
		unasked("secret", values.SecretFiles, asked.Secrets), unasked("secret", values.Secrets, asked.Secrets))
	for _, name := range slices.Sorted(maps.Keys(asked.Hosts)) {
		host, suggested := next.Hosts[name], asked.Hosts[name].Origin
		if given, ok := values.Hosts[name]; ok {
			host = policy.Host{Origin: cmp.Or(given.Origin, host.Origin), Private: given.Private}
		}
		if host.Private {
			host.Origin = cmp.Or(host.Origin, suggested)
		}
		origin, err := workerhost.CheckOrigin(host.Origin)
		switch {
		case host.Origin == "" && suggested != "":
			problems = append(problems, fmt.Errorf("the author suggests %s for the host %s, which is on this machine or on a private network: if that is meant, grant it with --private %[2]s, or else give an origin with --host %[2]s=ORIGIN", suggested, name))
		case host.Origin == "":
			problems = append(problems, fmt.Errorf("the host %s needs an origin, as in --host %[1]s=https://erp.example.com", name))
		case err != nil:
			problems = append(problems, fmt.Errorf("the host %s: %w", name, err))
		}
		next.Hosts[name] = policy.Host{Origin: origin, Private: host.Private}
	}
	for _, name := range slices.Sorted(maps.Keys(asked.Folders)) {
		switch path := cmp.Or(values.Folders[name], next.Folders[name]); {
		case path == "":
			problems = append(problems, fmt.Errorf("the folder %s needs a path, as in --folder %[1]s=PATH", name))
		case !filepath.IsAbs(path):
			problems = append(problems, fmt.Errorf("the folder %s needs an absolute path, and %s is not one", name, path))
		default:
			problems = append(problems, workerhost.CheckFolder(path, m.config.DataDir, m.config.StateDir))
			next.Folders[name] = filepath.Clean(path)
		}
	}
	maps.DeleteFunc(next.SecretFiles, func(name, _ string) bool { return !old.KeepsSecret(name, next) })
	for name, path := range values.SecretFiles {
		next.SecretFiles[name] = path
		if !filepath.IsAbs(path) {
			problems = append(problems, fmt.Errorf("the file of the secret %s needs an absolute path", name))
		}
	}
	stored, _ := m.grants.Secrets(request.ID) // the plugin's status reports a damaged file
	for _, name := range slices.Sorted(maps.Keys(asked.Secrets)) {
		if secret, ok := values.Secrets[name]; ok {
			problems = append(problems, m.checkSecret(name, secret, next))
		} else {
			problems = append(problems, grants.CheckOutOfReach(cmp.Or(values.SecretFiles[name], stored[name].File, next.SecretFiles[name]), next.Folders))
		}
	}
	return next, badGrant(problems...)
}

func unasked[G, A any](kind string, given map[string]G, asked map[string]A) (problems []error) {
	names := slices.Sorted(maps.Keys(asked))
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, ok := asked[name]; !ok {
			hint := cmp.Or(suggest.DidYouMean(name, names), "it has "+cmp.Or(strings.Join(names, ", "), "none"))
			problems = append(problems, fmt.Errorf("the plugin asks for no %s of that name (%s)", kind, hint)) // a secret may have been typed in its place
		}
	}
	return problems
}
