package model

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"
)

// The defaults of Config.
const (
	defaultBaseURL = "https://api.openai.com/v1"
	DefaultTimeout = 5 * time.Minute
)

// ErrNotSet is what New gives when no model is named.
var ErrNotSet = errors.New("no model is set: give --model and --base-url (or SIDECAR_MODEL and SIDECAR_BASE_URL), " +
	"and SIDECAR_API_KEY if the server needs a key. For Ollama: --model qwen3 --base-url http://127.0.0.1:11434/v1")

// Config says where the model is.
type Config struct {
	Model string
	// BaseURL usually ends in /v1, and may have a query. With an APIKey, the default is defaultBaseURL.
	BaseURL string
	// APIKey goes to that server and nowhere else: errors never hold it.
	APIKey string
	// Headers are lines of the form "Name: value". Their values and the query's are kept out of errors too.
	Headers []string
	// Timeout bounds the wait for each piece of a reply. The default is DefaultTimeout.
	Timeout time.Duration
	// TextOnly says that the model takes no images.
	TextOnly bool
}

// New checks the configuration. It makes no request.
func New(config Config) (*Client, error) {
	config.APIKey = strings.TrimSpace(config.APIKey)
	if config.Model == "" || config.BaseURL == "" && config.APIKey == "" {
		return nil, ErrNotSet
	}
	if config.Timeout <= 0 {
		config.Timeout = DefaultTimeout
	}
	base, err := url.Parse(cmp.Or(strings.TrimSpace(config.BaseURL), defaultBaseURL))
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.Fragment != "" {
		return nil, errors.New("--base-url must be an http or https URL, such as http://127.0.0.1:11434/v1")
	}
	if !isPrintable(config.APIKey) {
		return nil, errors.New("SIDECAR_API_KEY holds a line break or a character that is not ASCII: copy the key again")
	}
	header, err := parseHeaders(config.Headers)
	if err != nil {
		return nil, err
	}
	c := &Client{config: config, header: header, secrets: secretsOf(config.APIKey, header, base)}
	if config.APIKey != "" && header.Get("Authorization") == "" {
		header.Set("Authorization", "Bearer "+config.APIKey)
	}
	header.Set("Content-Type", "application/json")
	header.Set("Accept", "text/event-stream")

	trim := func(path string) string { return strings.TrimSuffix(strings.TrimRight(path, "/"), "/chat/completions") }
	base.Path, base.RawPath = trim(base.Path), trim(base.RawPath)
	c.endpoint = base.JoinPath("chat/completions").String()
	base.RawQuery = ""
	c.where = base.Redacted()
	// Following a redirect would send the conversation where the user did not say.
	c.http = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return errRedirect }}
	return c, nil
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}

// parseHeaders also takes several lines in one, which is how a variable holds them.
func parseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for line := range strings.Lines(strings.Join(lines, "\n")) {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		name, value, found := strings.Cut(line, ":")
		if !found || name == "" || !isPrintable(line) || strings.ContainsAny(name, ` "(),/;<=>?@[\]{}`) {
			return nil, errors.New(`--model-header must be ASCII text of the form "Name: value"`)
		}
		header.Add(name, strings.TrimSpace(value))
	}
	return header, nil
}

// secretsOf lists what a server might quote back and an error must not show, longest first.
func secretsOf(key string, header http.Header, base *url.URL) (secrets []string) {
	const shortest = 8 // hiding a value such as "1" would garble every message
	for _, named := range []map[string][]string{header, base.Query()} {
		for _, values := range named {
			for _, value := range values {
				afterScheme := value[strings.LastIndexByte(value, ' ')+1:]
				secrets = append(secrets, value, afterScheme)
			}
		}
	}
	secrets = slices.DeleteFunc(secrets, func(secret string) bool { return len(secret) < shortest })
	if key != "" {
		secrets = append(secrets, key)
	}
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	return secrets
}
