package model

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// Each of these completes the sentence "the model server at URL …".
var (
	errDropped      = errors.New("dropped the connection before its reply was complete")
	errSilent       = errors.New("sent nothing")
	errReported     = errors.New("reported an error")
	errRedirect     = errors.New("answered with a redirect: set --base-url to the final address")
	errNotChat      = errors.New("did not answer with a chat completion: check --base-url, which usually ends in /v1")
	errTooManyCalls = errors.New("asked for more than " + strconv.Itoa(maxCalls) + " tool calls at once, and none was run")
)

// explain names a failure's cause and its fix.
func (c *Client) explain(err error, hook *exchange) string {
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return fmt.Sprintf("sent a reply of over %d MiB", maxReplyBytes>>20)
	}
	for _, plain := range []error{errDropped, errRedirect, errNotChat, errTooManyCalls} {
		if errors.Is(err, plain) {
			return plain.Error()
		}
	}
	if errors.Is(err, errSilent) {
		return fmt.Sprintf("%v for %v: try again, or raise --model-timeout", errSilent, c.config.Timeout)
	}
	if errors.Is(err, errReported) {
		return c.explainReport(hook.response, hook.complaint)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Sprintf("cannot be reached (%s): check that it is running, and --base-url", c.quote(failed.Err.Error()))
	}
	return "cannot be used: " + c.quote(err.Error())
}

func (c *Client) explainReport(response *http.Response, body []byte) string {
	said := ""
	if text := c.quote(complaintIn(body)); text != "" {
		said = " (" + text + ")"
	}
	answered := strings.TrimSpace(fmt.Sprintf("answered %d %s", response.StatusCode, http.StatusText(response.StatusCode)))
	switch response.StatusCode {
	case http.StatusOK:
		return errReported.Error() + said
	case http.StatusUnauthorized: // its text is left out: servers quote parts of the key in it
		if c.config.APIKey == "" {
			return answered + ": set SIDECAR_API_KEY"
		}
		return answered + ": it does not accept the key in SIDECAR_API_KEY"
	case http.StatusNotFound:
		return answered + said + ": check --model, and --base-url, which usually ends in /v1"
	case http.StatusTooManyRequests:
		wait := "later"
		if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
			wait = fmt.Sprintf("in %d s", seconds)
		}
		return answered + said + ": a rate limit or quota is used up, so try again " + wait
	}
	return answered + said
}

// complaintIn finds the message in the many shapes of an error's body.
func complaintIn(body []byte) string {
	var value any
	if json.Unmarshal(body, &value, lenient()) != nil {
		return string(body)
	}
	for {
		switch inner := value.(type) {
		case string:
			return inner
		case []any:
			if len(inner) == 0 {
				return ""
			}
			value = inner[0]
		case map[string]any:
			value = nil
			for _, name := range []string{"detail", "error", "message"} {
				if inner[name] != nil {
					value = inner[name]
				}
			}
		default:
			return string(body)
		}
	}
}

// quote makes a server's text one short line without the key.
func (c *Client) quote(text string) string {
	if key := c.config.APIKey; key != "" {
		escaped, _ := json.Marshal(key) // New saw that it is ASCII
		for _, form := range []string{key, string(escaped[1 : len(escaped)-1]), strings.ReplaceAll(key, "/", `\/`), url.QueryEscape(key)} {
			text = strings.ReplaceAll(text, form, "***")
		}
	}
	return plaintext.Line(plaintext.Cut(strings.Join(strings.Fields(text), " "), 400))
}
