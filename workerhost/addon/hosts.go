package addon

import (
	"errors"
	"io/fs"
	"net/netip"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// hostsFile is kept out of the add-ons' state directories, which are theirs to write.
type hostsFile struct {
	jsonfile.Version1
	Allowed map[string][]string `json:"allowed"`
}

func (r *Registry) hostsPath() string { return filepath.Join(r.config.DataDir, "addon-hosts.json") }

// ChangesHosts reports whether a command edits the add-on's allowed hosts.
func (m *Manifest) ChangesHosts(command string) bool {
	return m.restrictsHosts() && (command == "allow" || command == "forget")
}

func (m *Manifest) isHostCommand(name string) bool {
	return m.ChangesHosts(name) || m.restrictsHosts() && name == "list"
}

func (m *Manifest) addHostCommands() {
	if m.Commands == nil {
		m.Commands = map[string]Command{}
	}
	host := []Argument{{Name: "host", Help: "an exact host, such as example.org"}}
	m.Commands["allow"] = Command{Help: "allow a host as an argument of this add-on", Arguments: host}
	m.Commands["forget"] = Command{Help: "stop allowing a host", Arguments: host}
	m.Commands["list"] = Command{Help: "show the allowed hosts"}
}

// canonicalHost accepts a DNS name in ASCII or an IP address, and nothing that
// a URL parser could read as another host.
func canonicalHost(host string) (canonical string, valid bool) {
	if address, err := netip.ParseAddr(host); err == nil {
		return address.String(), address.Zone() == ""
	}
	host = strings.TrimSuffix(host, ".")
	for label := range strings.SplitSeq(host, ".") {
		if !isWord(label, 63, alphanumeric+"_", "-") {
			return "", false
		}
	}
	return strings.ToLower(host), len(host) <= 253
}

const hostRule = "A host is a name such as example.org (international ones in their xn-- form) or an IP address, with no scheme, port or path."

// checkHost returns an allowed host in the form that was checked.
func (r *Registry) checkHost(a *Addon, host string) (string, error) {
	const reason = "host_not_allowed"
	canonical, valid := canonicalHost(host)
	if !valid {
		return "", refuse(reason, "%.300q is not a host. %s", host, hostRule)
	}
	allowed, err := r.allowedHosts(a)
	if err == nil && !slices.Contains(allowed, canonical) {
		return "", refuse(reason, `The add-on %s may not reach %s. Its user can allow that with 'sidecar addon %[1]s allow %[2]s'.`, a.Name, canonical)
	}
	return canonical, err
}

func (r *Registry) allowedHosts(a *Addon) ([]string, error) {
	var file hostsFile
	if err := jsonfile.Load(r.hostsPath(), &file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return file.Allowed[a.Name], nil
}

// runHostCommand answers allow, forget and list with the hosts that are then allowed.
func (r *Registry) runHostCommand(a *Addon, command, host string) (Answer, error) {
	if command != "list" {
		if err := r.setHost(a, host, command == "allow"); err != nil {
			return Answer{}, err
		}
	}
	allowed, err := r.allowedHosts(a)
	return Answer{Result: encode(map[string][]string{"hosts": allowed})}, err
}

func (r *Registry) setHost(a *Addon, host string, allow bool) error {
	canonical, valid := canonicalHost(host)
	if !valid {
		return refuse("invalid_host", "%.300q is not a host. %s", host, hostRule)
	}
	return jsonfile.Update(r.hostsPath(), 0o644, func(file *hostsFile) error {
		hosts := slices.DeleteFunc(file.Allowed[a.Name], func(old string) bool { return old == canonical })
		if allow {
			hosts = append(hosts, canonical)
		}
		slices.Sort(hosts)
		if file.Allowed == nil {
			file.Allowed = map[string][]string{}
		}
		file.Allowed[a.Name] = hosts
		return nil
	})
}
