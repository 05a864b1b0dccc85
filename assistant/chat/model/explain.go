package model

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/plaintext"
)

// Each of these completes the sentence "the model server at URL …".
var (
	errDropped      = errors.New("dropped the connection before its reply was complete")
	errSilent       = errors.New("sent nothing")
	errRedirect     = errors.New("answered with a redirect: set --base-url to the final address")
	errNotChat      = errors.New("did not answer with a chat completion: check --base-url, which usually ends in /v1")
	errTooManyCalls = errors.New("asked for more than " + strconv.Itoa(maxCalls) + " tool calls at once, and none was run")
)

// explain names a failure's cause and its fix.
func (c *Client) explain(err error) string {
	if _, tooLong := errors.AsType[*http.MaxBytesError](err); tooLong {
		return fmt.Sprintf("sent a reply of over %d MiB", maxReplyBytes>>20)
	}
	if errors.Is(err, errSilent) {
		return fmt.Sprintf("%v for %v: try again, or raise --model-timeout", errSilent, c.config.Timeout)
	}
	for _, plain := range []error{errDropped, errRedirect, errNotChat, errTooManyCalls} {
		if errors.Is(err, plain) {
			return plain.Error()
		}
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		return c.explainRefusal(refused)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Sprintf("cannot be reached (%s): check that it is running, and --base-url", c.quote(failed.Err.Error()))
	}
	return "cannot be used: " + c.quote(err.Error())
}

func (c *Client) explainRefusal(refused *refusal) string {
	said := ""
	if text := c.quote(complaintIn(refused.body)); text != "" {
		said = " (" + text + ")"
	}
	answered := strings.TrimSpace(fmt.Sprintf("answered %d %s", refused.status, http.StatusText(refused.status)))
	when := "later"
	if wait, given := refused.retryAfter(); given && wait > 0 {
		when = fmt.Sprintf("in %d s", seconds(wait))
	}
	switch refused.status {
	case http.StatusOK:
		return refused.Error() + said
	case http.StatusUnauthorized: // its text is left out: servers quote parts of the key in it
		if c.config.APIKey == "" {
			return answered + ": set SIDECAR_API_KEY"
		}
		return answered + ": it does not accept the key in SIDECAR_API_KEY"
	case http.StatusNotFound:
		return answered + said + ": check --model, and --base-url, which usually ends in /v1"
	case http.StatusTooManyRequests:
		return answered + said + ": a rate limit or quota is used up, so try again " + when
	case http.StatusServiceUnavailable:
		return answered + said + ": try again " + when
	}
	return answered + said
}

// complaintIn finds the message in the many shapes of an error's body.
func complaintIn(body []byte) string {
	var value any
	if json.Unmarshal(body, &value, lenient()) != nil {
		return string(body)
	}
	return cmp.Or(messageIn(value), string(body))
}

func messageIn(value any) string {
	switch value := value.(type) {
	case string:
		return value
	case []any:
		if len(value) > 0 {
			return messageIn(value[0])
		}
	case map[string]any:
		message := cmp.Or(messageIn(value["message"]), messageIn(value["error"]), messageIn(value["detail"]))
		// OpenRouter says only "Provider returned error", and puts the provider's own answer here.
		metadata, _ := value["metadata"].(map[string]any)
		cause := messageIn(metadata["raw"])
		if raw, isText := metadata["raw"].(string); isText {
			cause = complaintIn([]byte(raw))
		}
		if cause != "" {
			return message + ": " + cause
		}
		return message
	}
	return ""
}

// quote makes a server's text one short line without a secret.
func (c *Client) quote(text string) string {
	for _, secret := range c.secrets {
		escaped, _ := jsontext.AppendQuote(nil, secret) // it fails only to say that it replaced invalid UTF-8
		for _, form := range []string{secret, string(escaped[1 : len(escaped)-1]), strings.ReplaceAll(secret, "/", `\/`), url.QueryEscape(secret)} {
			text = strings.ReplaceAll(text, form, "***")
		}
	}
	return plaintext.Line(plaintext.Cut(strings.Join(strings.Fields(text), " "), 400))
}
