// Package model talks to an OpenAI-compatible chat endpoint, and makes up for
// the ways in which real servers depart from OpenAI's.
package model

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	openai "github.com/sashabaranov/go-openai"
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
	// BaseURL usually ends in /v1. With an APIKey, the default is defaultBaseURL.
	BaseURL string
	// APIKey goes to that server and nowhere else: errors never hold it.
	APIKey string
	// Timeout bounds the wait for each piece of a reply. The default is DefaultTimeout.
	Timeout time.Duration
}

// Client is safe for concurrent use.
type Client struct {
	config Config
	where  string // the base URL without its password
	http   *http.Client
}

// New checks the configuration. It makes no request.
func New(config Config) (*Client, error) {
	config.APIKey = strings.TrimSpace(config.APIKey)
	if config.Model == "" || config.BaseURL == "" && config.APIKey == "" {
		return nil, ErrNotSet
	}
	if config.BaseURL == "" {
		config.BaseURL = defaultBaseURL
	}
	if config.Timeout <= 0 {
		config.Timeout = DefaultTimeout
	}
	config.BaseURL = strings.TrimSuffix(strings.TrimRight(config.BaseURL, "/"), "/chat/completions")
	base, err := url.Parse(config.BaseURL)
	if err != nil || base.Scheme != "http" && base.Scheme != "https" || base.Host == "" || base.RawQuery != "" || base.Fragment != "" {
		return nil, errors.New("--base-url must be an http or https URL with no query, such as http://127.0.0.1:11434/v1")
	}
	if strings.ContainsFunc(config.APIKey, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, errors.New("SIDECAR_API_KEY holds a line break or a character that is not ASCII: copy the key again")
	}
	// Following a redirect would send the conversation where the user did not say.
	refuse := func(*http.Request, []*http.Request) error { return errRedirect }
	return &Client{config: config, where: base.Redacted(), http: &http.Client{CheckRedirect: refuse}}, nil
}

// Tool is a function that the model may call.
type Tool struct {
	Name, Description string
	// Parameters is a schema from simplify.Schema.
	Parameters jsontext.Value
}

// Name is the model's.
func (c *Client) Name() string { return c.config.Model }

// Complete asks for the next message of a conversation, and passes its text to
// onText as it arrives. It never retries.
func (c *Client) Complete(ctx context.Context, messages []Message, tools []Tool, onText func(string)) (Reply, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(c.config.Timeout, func() { cancel(errSilent) })
	defer silence.Stop()

	hook := &exchange{client: c.http, messages: messages}
	library := openai.DefaultConfig(c.config.APIKey)
	library.BaseURL, library.HTTPClient = c.config.BaseURL, hook
	library.EmptyMessagesLimit = math.MaxUint32 // keep-alives are bounded by the timeout and maxReplyBytes
	request := openai.ChatCompletionRequest{Model: c.config.Model}
	for _, tool := range tools {
		function := &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters}
		request.Tools = append(request.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: function})
	}
	defer hook.close()
	stream, err := openai.NewClientWithConfig(library).CreateChatCompletionStream(ctx, request)

	var reply assembly
	for err == nil {
		var chunk []byte
		if chunk, err = stream.RecvRaw(); err == nil && len(chunk) > 0 {
			silence.Stop() // a slow reader is not the server's silence
			err = reply.add(chunk, onText)
			silence.Reset(c.config.Timeout)
		}
	}
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	done := stream != nil && errors.Is(err, io.EOF)
	if done && !reply.begun {
		done, err = false, errNotChat
	}
	// Some servers give a finish reason and no [DONE].
	if done || reply.finishReason != "" && (errors.Is(err, errDropped) || errors.Is(err, errSilent)) {
		return reply.finish(), nil
	}
	if ctx.Err() != nil && !errors.Is(err, errSilent) {
		return Reply{}, err
	}
	return Reply{}, fmt.Errorf("the model server at %s %s", c.where, c.explain(err, hook))
}
