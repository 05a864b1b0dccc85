package pluginsdk

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"github.com/pluginhost/pluginhost/internal/suggest"
)

// Access is what a plugin's tools ask to reach, under names that its author
// chose. Asking gives nothing: a person binds each name to a value.
type Access struct {
	Hosts   map[string]HostAccess   `json:"hosts,omitempty"`
	Secrets map[string]SecretAccess `json:"secrets,omitempty"`
	Folders map[string]FolderAccess `json:"folders,omitempty"`
	// Storage is nil unless it is asked for.
	Storage *StorageAccess `json:"storage,omitempty"`
}

// IsZero reports whether nothing is asked for.
func (a Access) IsZero() bool {
	return len(a.Hosts)+len(a.Secrets)+len(a.Folders) == 0 && a.Storage == nil
}

// HostAccess asks for fetch to one origin.
type HostAccess struct {
	Why string `json:"why"`
	// Origin is a suggestion, as ParseOrigin gives it. It may be empty.
	Origin string `json:"origin,omitempty"`
	// ReadMethods change nothing on this host, so a read tool may use them, like GET and HEAD.
	ReadMethods []string `json:"readMethods,omitempty"`
}

// SecretAccess asks for a secret to send to one host.
type SecretAccess struct {
	Why string `json:"why"`
	// Host is a key of Access.Hosts.
	Host string `json:"host"`
}

// FolderAccess asks for the files of one folder.
type FolderAccess struct {
	Why   string `json:"why"`
	Write bool   `json:"write,omitzero"`
}

// StorageAccess asks for storage that outlasts the process.
type StorageAccess struct {
	Why string `json:"why"`
}

// A person reads all that is asked before granting it, so it has to stay short.
const (
	maxAccessNames = 32
	maxWhyLength   = 500
)

// ParseOrigin returns a scheme, host and port as JavaScript's URL.origin writes
// them: in lower case, without a default port or a final slash.
func ParseOrigin(text string) (string, error) {
	origin, hint, err := originRule(text)
	if hint != "" {
		return "", fmt.Errorf("%w (%s)", err, hint)
	}
	return origin, err
}

func originRule(text string) (keep, suggestion string, err error) {
	origin, rest := splitOrigin(text)
	switch {
	case strings.Contains(text, "@"): // not quoted, because it may hold a password
		return "", "", errors.New(`an origin has no user name, password or "@": use a secret to sign in`)
	case origin != "" && rest == "":
		return origin, "", nil
	case origin != "":
		return "", fmt.Sprintf("did you mean %s?", quote(origin)), errors.New("an origin has no path, query or fragment")
	}
	if repaired, _ := splitOrigin("https://" + text); repaired != "" && !strings.Contains(text, "//") {
		suggestion = fmt.Sprintf("did you mean %s?", quote(repaired))
	}
	return "", suggestion, fmt.Errorf(`%s is not an origin: give "https://" or "http://", one host without wildcards, and an optional port`, quote(text))
}

// splitOrigin returns no origin unless text is an HTTP URL with a plain host.
func splitOrigin(text string) (origin, rest string) {
	scheme, _, _ := strings.Cut(strings.ToLower(text), "://")
	if scheme != "http" && scheme != "https" || strings.ContainsAny(text, " \t\r\n") {
		return "", ""
	}
	url, err := whatwg.Parse(text)
	if err != nil || url.Port() == "0" || !url.IsIPv6() && !madeOf(url.Hostname(), lower+digits+"-._") {
		return "", ""
	}
	origin = url.Protocol() + "//" + url.Host()
	return origin, strings.TrimPrefix(url.Href(false), origin+"/")
}

func (in *Inspection) checkAccess(v value) Access {
	o, ok := in.object(v, "hosts", "secrets", "folders", "storage")
	if !ok {
		return Access{}
	}
	var access Access
	access.Hosts = namedAccess(o, "hosts", []string{"why", "origin", "readMethods"}, readHost)
	access.Secrets = namedAccess(o, "secrets", []string{"why", "host"}, func(item object) SecretAccess {
		return SecretAccess{Why: item.text("why", whyRule), Host: item.text("host", hostNameRule(access.Hosts))}
	})
	access.Folders = namedAccess(o, "folders", []string{"why", "write"}, func(item object) FolderAccess {
		return FolderAccess{Why: item.text("why", whyRule), Write: item.optionalFlag("write")}
	})
	if storage, ok := o.optional("storage"); ok {
		if item, ok := in.object(storage, "why"); ok {
			access.Storage = &StorageAccess{Why: item.text("why", whyRule)}
		}
	}
	return access
}

// namedAccess reads an object whose keys are the author's names.
func namedAccess[T any](o object, key string, known []string, read func(object) T) map[string]T {
	group, ok := o.optional(key)
	if !ok || !o.in.is(group, '{') {
		return nil
	}
	members := o.in.children(group)
	if len(members) > maxAccessNames {
		o.in.fail(group, fmt.Sprintf("may have %d names, and has %d", maxAccessNames, len(members)), "")
		return nil
	}
	var all map[string]T
	for _, member := range members {
		if counted, _ := last(members, member.key); counted.offset != member.offset {
			if o.in.warn {
				o.in.report(&o.in.Warnings, counted, "this key appears twice, and only the last one counts", "")
			}
			continue
		}
		if _, suggestion, err := respelt(checkAccessName, '_')(member.key); err != nil {
			o.in.fail(member, err.Error(), suggestion)
		}
		var one T
		if item, ok := o.in.object(member, known...); ok {
			one = read(item)
		}
		if all == nil {
			all = map[string]T{}
		}
		all[member.key] = one
	}
	return all
}

func readHost(item object) HostAccess {
	host := HostAccess{Why: item.text("why", whyRule)}
	if origin, ok := item.optional("origin"); ok {
		host.Origin = item.in.text(origin, originRule)
	}
	if list, ok := item.optional("readMethods"); ok && item.in.is(list, '[') {
		for _, entry := range item.in.children(list) {
			if method := item.in.text(entry, methodRule); method != "" && !slices.Contains(host.ReadMethods, method) {
				host.ReadMethods = append(host.ReadMethods, method)
			}
		}
	}
	return host
}

func checkAccessName(name string) error {
	if !madeOf(name, lower+upper+digits+"_") || !madeOf(name[:1], lower+upper) || len(name) > 40 {
		return fmt.Errorf(`%s is not a name: use a letter, then up to 39 letters, digits and "_"`, quote(name))
	}
	return nil
}

func whyRule(text string) (string, string, error) {
	if strings.TrimSpace(text) == "" || lengthInJS(text) > maxWhyLength {
		return "", "", fmt.Errorf("must tell the person who grants it what it is for, in at most %d characters", maxWhyLength)
	}
	return text, "", nil
}

func methodRule(text string) (string, string, error) {
	check := func(method string) error {
		if !madeOf(method, upper) || len(method) > 20 {
			return fmt.Errorf(`%s is not an HTTP method in capitals, such as "POST"`, quote(method))
		}
		return nil
	}
	return repaired(text, check, func() []string { return []string{strings.ToUpper(strings.TrimSpace(text))} })
}

func hostNameRule(hosts map[string]HostAccess) rule {
	return func(text string) (string, string, error) {
		if _, ok := hosts[text]; ok {
			return text, "", nil
		}
		return "", suggest.DidYouMean(text, slices.Sorted(maps.Keys(hosts))), fmt.Errorf("%s is not a name in access.hosts", quote(text))
	}
}
