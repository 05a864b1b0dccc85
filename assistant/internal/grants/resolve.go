package grants

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Interval is how often a running process reads the files again. File events would
// miss a mounted secret that is rotated, and a revocation must not depend on them.
const Interval = 250 * time.Millisecond

// Need is why a plugin may not be loaded yet.
type Need struct {
	Reason string
	// Command, if one helps, has %s where the plugin's id or folder goes.
	Command string
	Target  string
}

func (n *Need) Error() string {
	if n.Command == "" {
		return n.Reason
	}
	return fmt.Sprintf(`%s: run "sidecar plugin %s"`, n.Reason, fmt.Sprintf(n.Command, n.Target))
}

// Resolution is what a request comes to: all that it asks for, or a Need and nothing.
type Resolution struct {
	Request policy.Request
	Access  workerhost.Access
	Need    *Need
}

// LoadsAlike reports whether the two differ at most in what a plugin's code cannot have kept: secrets and paths.
func (r Resolution) LoadsAlike(other Resolution) bool {
	if r.Need != nil || other.Need != nil {
		return r.Need != nil && other.Need != nil && *r.Need == *other.Need
	}
	return maps.EqualFunc(r.Access.Hosts, other.Access.Hosts, func(a, b workerhost.Origin) bool { return a.URL == b.URL })
}

// Equal compares two resolutions of one request.
func (r Resolution) Equal(other Resolution) bool {
	a, b := r.Access, other.Access
	return r.LoadsAlike(other) && maps.Equal(a.Hosts, b.Hosts) && maps.Equal(a.Secrets, b.Secrets) && maps.Equal(a.Folders, b.Folders)
}

// Enforce puts the resolution in force for a plugin's calls, those under way included. It does not block.
func (r Resolution) Enforce(plugin *workerhost.Plugin) {
	if r.Need != nil || plugin.ReplaceAccess(r.Access) != nil {
		plugin.RevokeAccess()
	}
}

// Resolve reads no file for a plugin that asks for nothing.
func (s Store) Resolve(request policy.Request) Resolution {
	if request.Access.IsZero() {
		return Resolution{Request: request}
	}
	return s.Read().Resolve(request)
}

// Renew resolves a request again. It looks twice before it takes all access away, since a file may be halfway through a save.
func (s *Snapshot) Renew(old Resolution) Resolution {
	now := s.Resolve(old.Request)
	if now.Need == nil || old.Need != nil {
		return now
	}
	if !s.confirmed {
		time.Sleep(Interval / 5)
		*s = s.store.Read()
		s.confirmed = true
	}
	return s.Resolve(old.Request)
}

// Resolve reads the request's secrets.
func (s Snapshot) Resolve(request policy.Request) Resolution {
	access, need := s.bind(request)
	if need != nil {
		need.Target = request.ID
		return Resolution{Request: request, Need: need}
	}
	return Resolution{Request: request, Access: access}
}

func (s Snapshot) bind(request policy.Request) (access workerhost.Access, _ *Need) {
	grant, err := s.Grant(request.ID)
	if err != nil {
		return access, &Need{Reason: err.Error() + "; repair it, or delete it and grant again", Command: grantCommand(grant, request)}
	}
	if more := grant.Lacks(request); more != nil {
		return access, &Need{Reason: "it asks for " + inWords(more), Command: grantCommand(grant, request)}
	}
	asked := request.Access
	access = workerhost.Access{Hosts: map[string]workerhost.Origin{}, Folders: map[string]string{}, Storage: asked.Storage != nil}
	for _, name := range slices.Sorted(maps.Keys(asked.Hosts)) {
		origin, err := workerhost.CheckOrigin(grant.Hosts[name].Origin)
		if err != nil {
			return access, &Need{Reason: fmt.Sprintf("the grant of the host %s is wrong: %v", name, err), Command: "grant %s --host " + name + "=ORIGIN"}
		}
		access.Hosts[name] = workerhost.Origin{URL: origin, Private: grant.Hosts[name].Private}
	}
	for _, name := range slices.Sorted(maps.Keys(asked.Folders)) {
		access.Folders[name] = grant.Folders[name]
		if !filepath.IsAbs(grant.Folders[name]) {
			return access, &Need{Reason: fmt.Sprintf("the grant of the folder %s has no absolute path", name), Command: "grant %s --folder " + name + "=PATH"}
		}
	}
	if len(asked.Secrets) == 0 {
		return access, nil
	}
	stored, err := s.store.Secrets(request.ID)
	if err != nil {
		return access, &Need{Reason: err.Error()}
	}
	access.Secrets = map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(asked.Secrets)) {
		secret := cmp.Or(stored[name], Secret{File: grant.SecretFiles[name]})
		if secret == (Secret{}) {
			return access, &Need{Reason: fmt.Sprintf("the secret %s is not set", name), Command: "secret %s " + name}
		}
		access.Secrets[name], err = s.store.Reveal(secret)
		if err = cmp.Or(err, CheckOutOfReach(secret.File, access.Folders)); err != nil {
			return access, &Need{Reason: fmt.Sprintf("the secret %s cannot be used: %v; mend that, or set it again", name, err), Command: "secret %s " + name}
		}
	}
	return access, nil
}

// CheckOutOfReach refuses a secret's file, if it has one, that the plugin could read for itself.
func CheckOutOfReach(file string, folders map[string]string) error {
	for _, name := range slices.Sorted(maps.Keys(folders)) {
		if file != "" && isInside(file, folders[name]) {
			return fmt.Errorf("%s lies in the granted folder %s, where the plugin could read it", file, name)
		}
	}
	return nil
}

// grantCommand has a flag for each value that neither an earlier grant nor the author gives.
func grantCommand(old policy.Grant, request policy.Request) string {
	command, proposed := "grant %s", old.Propose(request)
	for _, name := range slices.Sorted(maps.Keys(proposed.Hosts)) {
		if proposed.Hosts[name].Origin == "" {
			command += " --host " + name + "=ORIGIN"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(proposed.Folders)) {
		if proposed.Folders[name] == "" {
			command += " --folder " + name + "=PATH"
		}
	}
	return command
}

func inWords(items []string) string {
	last := len(items) - 1
	if last == 0 {
		return items[0]
	}
	return strings.Join(items[:last], ", ") + " and " + items[last]
}
