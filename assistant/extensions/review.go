package extensions

import (
	"cmp"
	"maps"
	"slices"

	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// AccessReview is all that a plugin asks for, each part with the value that a yes would give it. It holds no secret.
type AccessReview struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Version string `json:"version"`
	Signer  string `json:"signer,omitzero"`
	// Digest identifies the request, for GrantPlugin.
	Digest string `json:"digest"`
	// Granted says that the recorded grant covers the request. If there is one that does not, Added is what it lacks.
	Granted bool     `json:"granted"`
	Added   []string `json:"added,omitempty"`
	// Revocable says that a grant or a secret is recorded.
	Revocable bool `json:"revocable"`
	// Need is why the plugin may not be loaded, with the command to run. It is empty once it may.
	Need string `json:"need,omitzero"`

	Hosts   []HostReview             `json:"hosts"`
	Secrets []SecretReview           `json:"secrets"`
	Folders []FolderReview           `json:"folders"`
	Storage *pluginsdk.StorageAccess `json:"storage,omitzero"`
}

// HostReview has no Origin if neither an earlier grant nor the author gives one, or if the author suggests a private address.
type HostReview struct {
	Name        string   `json:"name"`
	Why         string   `json:"why"`
	Suggested   string   `json:"suggested,omitzero"`
	ReadMethods []string `json:"readMethods,omitempty"`
	policy.Host
}

// SecretReview is Set if a value or a File would be in use after a yes.
type SecretReview struct {
	Name string `json:"name"`
	Why  string `json:"why"`
	Host string `json:"host"`
	Set  bool   `json:"set"`
	File string `json:"file,omitzero"`
}

// FolderReview has no Path before the first grant.
type FolderReview struct {
	Name  string `json:"name"`
	Why   string `json:"why"`
	Write bool   `json:"write"`
	Path  string `json:"path"`
}

// ReviewAccess describes a plugin's request, and runs none of its code. target is an id in the data
// directory, or else an author's folder. Given values, it shows those, or fails as GrantPlugin would.
func (m *Manager) ReviewAccess(target string, values *Values) (AccessReview, error) {
	plugin, err := m.findAsker(target)
	if err != nil {
		return AccessReview{}, err
	}
	snapshot := m.grants.Read()
	old, damaged := snapshot.Grant(plugin.ID)
	next := old.Propose(plugin.Request)
	if values != nil {
		if next, err = m.answer(old, plugin.Request, *values); damaged != nil || err != nil {
			return AccessReview{}, cmp.Or(damaged, err)
		}
	}
	stored, _ := m.grants.Secrets(plugin.ID) // Need reports a damaged file
	asked, more := plugin.Access, old.Lacks(plugin.Request)
	review := AccessReview{
		ID: plugin.ID, Name: plugin.manifest.Name, Version: plugin.manifest.Version, Signer: plugin.signerName, Digest: plugin.Digest(),
		Granted: more == nil, Revocable: !old.Asked.IsZero() || len(stored) > 0, Storage: asked.Storage,
	}
	if !old.Asked.IsZero() {
		review.Added = more
	}
	if need := snapshot.Resolve(plugin.Request).Need; need != nil {
		need.Target = plugin.target
		review.Need = need.Error()
	}
	for _, name := range slices.Sorted(maps.Keys(asked.Hosts)) {
		host := asked.Hosts[name]
		review.Hosts = append(review.Hosts, HostReview{Name: name, Why: host.Why, Suggested: host.Origin, ReadMethods: host.ReadMethods, Host: next.Hosts[name]})
	}
	for _, name := range slices.Sorted(maps.Keys(asked.Secrets)) {
		var secret Secret
		if values != nil && values.SecretFiles[name] != "" {
			secret.File = values.SecretFiles[name]
		} else if old.KeepsSecret(name, next) {
			secret = cmp.Or(stored[name], Secret{File: next.SecretFiles[name]})
		}
		review.Secrets = append(review.Secrets, SecretReview{Name: name, Why: asked.Secrets[name].Why, Host: asked.Secrets[name].Host, Set: secret != Secret{}, File: secret.File})
	}
	for _, name := range slices.Sorted(maps.Keys(asked.Folders)) {
		review.Folders = append(review.Folders, FolderReview{Name: name, Why: asked.Folders[name].Why, Write: asked.Folders[name].Write, Path: next.Folders[name]})
	}
	return review, nil
}
