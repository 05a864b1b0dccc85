package access

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

func isRedirect(status int) bool { return slices.Contains([]int{301, 302, 303, 307, 308}, status) }

// redirect turns the exchange into the request that a redirect asks for.
func (e *exchange) redirect(from string, status int, target string) error {
	if e.hops++; e.hops > maxRedirects {
		return refuse(OverLimit, "the request was redirected more than %d times", maxRedirects)
	}
	next, err := e.location.Parse(target)
	if err != nil {
		return failFetch(badResponse, "%s redirected to a URL that is not valid", from)
	}
	if status == http.StatusSeeOther && e.method != http.MethodHead || status <= http.StatusFound && e.method == http.MethodPost {
		e.method, e.body = http.MethodGet, nil
		maps.DeleteFunc(e.header, func(name string, _ []string) bool { return strings.HasPrefix(name, "Content-") })
	}
	if originOf(next) != from {
		if e.masks.text(target) != target {
			return refuse(SecretMisuse, "%s redirected to another origin with a secret in the URL", from)
		}
		// What signed the request in stays behind, so that an API can hand a download to another granted host.
		maps.DeleteFunc(e.header, func(name string, values []string) bool {
			return name == "Authorization" || name == "Cookie" || strings.Contains(strings.Join(values, ""), placeholderStart)
		})
	}
	e.location = next
	return nil
}
