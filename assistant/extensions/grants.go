package extensions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/internal/grants"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/internal/suggest"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

var (
	// ErrBadGrant is a value that cannot be granted or used, or a name that the plugin does not ask for.
	ErrBadGrant = errors.New("nothing was changed")
	// ErrRequestChanged is a grant for a request that is no longer the plugin's.
	ErrRequestChanged = errors.New("nothing was granted, because what the plugin asks for has changed since it was shown: review it again")
)

// Secret has a value, or the absolute path of a file that holds it, which is read again as it changes.
type Secret = grants.Secret

// MaxSecret bounds a secret, in bytes.
const MaxSecret = grants.MaxSecret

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

func badGrant(problems ...error) error {
	var messages []string
	for _, problem := range problems {
		if problem != nil {
			messages = append(messages, problem.Error())
		}
	}
	if messages == nil {
		return nil
	}
	return fmt.Errorf("%w: %s", ErrBadGrant, strings.Join(messages, "; "))
}

// asker is a plugin that asks for access. target is how a command names it.
type asker struct {
	policy.Request
	manifest           *pluginsdk.Manifest
	target, signerName string
}

// findAsker takes an id in the data directory, or else an author's folder.
func (m *Manager) findAsker(target string) (found asker, err error) {
	unknown := m.files.Exists(target)
	if unknown == nil {
		found.manifest, err = m.files.Manifest(target)
	} else if found.manifest, err = pluginsdk.ReadManifest(target); err != nil && !errors.As(err, new(pluginsdk.Problems)) {
		err = unknown
	}
	if err != nil {
		return found, err
	}
	id := found.manifest.ID
	found.target, found.Request = target, policy.Request{ID: id, Access: found.manifest.Access}
	receipt, err := m.packages.Receipt(id)
	if found.Signer = grants.SignerOf(receipt); found.Signer != "" {
		if found.signerName = receipt.Signer.Name; unknown != nil {
			return found, badGrant(fmt.Errorf("the grant of %s belongs to the installed package that %s signed: give %s a --data-dir of its own", id, found.signerName, target))
		}
	}
	if err == nil && found.Access.IsZero() {
		err = badGrant(fmt.Errorf("%s asks for no access", id))
	}
	return found, err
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
		if next.SecretFiles[name] = path; !filepath.IsAbs(path) {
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

func (m *Manager) checkSecret(name string, secret Secret, grant policy.Grant) error {
	_, err := m.grants.Reveal(secret)
	if secret.Value != "" && secret.File != "" {
		err = errors.New("give a value or a file, and not both")
	}
	if err = cmp.Or(err, grants.CheckOutOfReach(secret.File, grant.Folders)); err != nil {
		return fmt.Errorf("the secret %s cannot be used: %w", name, err)
	}
	return nil
}

// GrantPlugin records a person's yes to the review that had this digest. target is as for ReviewAccess.
func (m *Manager) GrantPlugin(ctx context.Context, by Actor, target, digest string, values Values) error {
	m.tidy()
	plugin, err := m.findAsker(target)
	if err != nil {
		return err
	}
	if plugin.Digest() != digest {
		return ErrRequestChanged
	}
	var granted policy.Grant
	err = m.grants.Record(plugin.ID, func(old policy.Grant) (policy.Grant, error) {
		if granted, err = m.answer(old, plugin.Request, values); err != nil {
			return old, err
		}
		// A secret that may not follow is gone before the grant could send it elsewhere, and a new one comes after that.
		return granted, m.dropSecrets(plugin.ID, func(name string) bool {
			_, replaced := values.Secrets[name]
			return !old.KeepsSecret(name, granted) || values.SecretFiles[name] != "" || replaced && !maps.Equal(old.Hosts, granted.Hosts)
		})
	})
	if err != nil {
		return err
	}
	m.record(by, audit.Grant, Plugin, plugin.ID, describeGrant(granted))
	defer m.loader.ApplyGrant(ctx, plugin.ID)
	return m.saveSecrets(by, plugin.ID, values.Secrets)
}

// dropSecrets writes nothing unless it must, so that a grant can be made without the state directory that will use it.
func (m *Manager) dropSecrets(id string, drop func(name string) bool) error {
	stored, err := m.grants.Secrets(id)
	if !slices.ContainsFunc(slices.Collect(maps.Keys(stored)), drop) {
		return err
	}
	return m.grants.ChangeSecrets(id, func(stored map[string]Secret) {
		maps.DeleteFunc(stored, func(name string, _ Secret) bool { return drop(name) })
	})
}

func (m *Manager) saveSecrets(by Actor, id string, secrets map[string]Secret) error {
	if len(secrets) == 0 {
		return nil
	}
	if err := m.grants.ChangeSecrets(id, func(stored map[string]Secret) { maps.Copy(stored, secrets) }); err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		m.record(by, audit.SetSecret, Plugin, id, name)
	}
	return nil
}

func describeGrant(grant policy.Grant) string {
	var parts []string
	for name, host := range grant.Hosts {
		parts = append(parts, "host "+name+"="+host.Origin+map[bool]string{true: " (private)"}[host.Private])
	}
	for name, secret := range grant.Asked.Secrets {
		parts = append(parts, "secret "+name+" for "+secret.Host)
	}
	for name, path := range grant.Folders {
		parts = append(parts, "folder "+name+"="+path+map[bool]string{true: " (write)"}[grant.Asked.Folders[name].Write])
	}
	if grant.Asked.Storage != nil {
		parts = append(parts, "storage")
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}

// CheckSecretName fails unless the plugin asks for such a secret. target is as for ReviewAccess.
func (m *Manager) CheckSecretName(target, name string) error {
	_, err := m.findSecret(target, name)
	return err
}

func (m *Manager) findSecret(target, name string) (asker, error) {
	plugin, err := m.findAsker(target)
	return plugin, cmp.Or(err, badGrant(unasked("secret", map[string]bool{name: true}, plugin.Access.Secrets)...))
}

// SetSecret replaces one secret, before or after the grant. It writes to the state directory alone.
func (m *Manager) SetSecret(ctx context.Context, by Actor, target, name string, secret Secret) error {
	plugin, err := m.findSecret(target, name)
	if err != nil {
		return err
	}
	grant, _ := m.grants.Read().Grant(plugin.ID) // the plugin's status reports a damaged file
	if err := badGrant(m.checkSecret(name, secret, grant)); err != nil {
		return err
	}
	if err := m.saveSecrets(by, plugin.ID, map[string]Secret{name: secret}); err != nil {
		return err
	}
	m.loader.ApplyGrant(ctx, plugin.ID)
	return nil
}

// RevokePlugin withdraws a plugin's grant and deletes its secrets, and reports whether it had any. Its storage stays.
func (m *Manager) RevokePlugin(ctx context.Context, by Actor, target string) (had bool, err error) {
	id := target
	if pluginsdk.CheckID(id) != nil {
		manifest, err := pluginsdk.ReadManifest(target)
		if err != nil {
			return false, m.files.Exists(id)
		}
		id = manifest.ID
	}
	had, err = m.revoke(by, id)
	if !had && err == nil && id == target {
		return false, m.files.Exists(id)
	}
	m.loader.ApplyGrant(ctx, id)
	return had, err
}

func (m *Manager) revoke(by Actor, id string) (had bool, err error) {
	switch had, err = m.grants.Remove(id); {
	case err != nil:
		return had, fmt.Errorf("the grant of %s was not removed: %w", id, err)
	case had:
		m.record(by, audit.Revoke, Plugin, id, "")
	}
	return had, nil
}
