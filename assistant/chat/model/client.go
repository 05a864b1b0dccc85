// Package model talks to an OpenAI-compatible chat endpoint, and makes up for
// the ways in which real servers depart from OpenAI's.
package model

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	maxReplyBytes = 64 << 20
	maxErrorBytes = 64 << 10
	// A busy server is asked at most maxAttempts times, with at most maxWait between them in all.
	maxAttempts = 5
	maxWait     = time.Minute
)

// What an error of Complete may match, when a changed request could succeed.
var (
	ErrContextFull   = errors.New("the request is larger than the model's context")
	ErrImagesRefused = errors.New("the model does not take the request's images")
)

// Client is safe for concurrent use.
type Client struct {
	config   Config
	endpoint string
	where    string // the base URL without its password and query
	header   http.Header
	secrets  []string
	http     *http.Client
}

// Name is the model's.
func (c *Client) Name() string { return c.config.Model }

// TextOnly reports that the model is known to take no images.
func (c *Client) TextOnly() bool { return c.config.TextOnly }

// Listener follows a request as it goes. Both functions must be set.
type Listener struct {
	// Text gets each piece of the answer.
	Text func(string)
	// Waiting gets a sentence for the person, before each wait for a busy server.
	Waiting func(string)
}

// Complete asks for the next message of a conversation. It waits out a server
// that is busy and has sent no text, and repeats nothing else.
func (c *Client) Complete(ctx context.Context, messages []Message, tools []Tool, listener Listener) (Reply, error) {
	body, err := encodeRequest(c.config.Model, messages, tools)
	if err != nil {
		return Reply{}, err
	}
	var waited time.Duration
	for attempt := 1; ; attempt++ {
		var reply assembly
		err := c.exchange(ctx, body, &reply, listener.Text)
		if err == nil {
			finished := reply.finish()
			finished.MayBeTruncated = reply.fromOllama && len(body) > ollamaContextBytes
			return finished, nil
		}
		if ctx.Err() != nil {
			return Reply{}, context.Cause(ctx)
		}
		failed := &failure{text: fmt.Sprintf("the model server at %s %s", c.where, c.explain(err))}
		refused, _ := errors.AsType[*refusal](err)
		if refused == nil || reply.text.Len() > 0 {
			return Reply{}, failed
		}
		if !refused.isBusy() {
			failed.kind = refused.kind(hasImages(messages))
			return Reply{}, failed
		}
		wait, given := refused.retryAfter()
		if !given {
			wait = time.Second << (attempt - 1)
		}
		if waited += wait; attempt == maxAttempts || waited > maxWait {
			return Reply{}, failed
		}
		listener.Waiting(fmt.Sprintf("The model server is busy (%d). Trying again in %d s.", refused.code(), seconds(wait)))
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return Reply{}, context.Cause(ctx)
		}
	}
}

// exchange makes one request, and reads its answer into reply.
func (c *Client) exchange(ctx context.Context, body []byte, reply *assembly, onText func(string)) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	silence := time.AfterFunc(c.config.Timeout, func() { cancel(errSilent) })
	defer silence.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.endpoint, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header, request.Host = c.header.Clone(), c.header.Get("Host")
	response, err := c.http.Do(request)
	if err != nil {
		return errors.Join(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	answer := watchedReader{http.MaxBytesReader(nil, response.Body, maxReplyBytes), silence, c.config.Timeout}
	if response.StatusCode != http.StatusOK {
		complaint, _ := io.ReadAll(io.LimitReader(answer, maxErrorBytes)) // the status says enough without it
		return &refusal{status: response.StatusCode, header: response.Header, body: complaint}
	}
	err = readEvents(answer, func(chunk []byte) error { return reply.add(chunk, onText) })
	switch {
	case err == nil && !reply.begun:
		return errNotChat
	case !errors.Is(err, errDropped):
		return err
	case reply.finishReason != "": // some servers give a finish reason and no [DONE]
		return nil
	}
	return errors.Join(context.Cause(ctx), err)
}

// watchedReader runs the silence timer only while it waits. So any byte is a
// sign of life, a comment too, and a slow listener is not the server's silence.
type watchedReader struct {
	source  io.Reader
	silence *time.Timer
	timeout time.Duration
}

func (r watchedReader) Read(p []byte) (int, error) {
	r.silence.Reset(r.timeout)
	defer r.silence.Stop()
	return r.source.Read(p)
}

// failure is an explained error. Its kind is ErrContextFull, ErrImagesRefused or nil.
type failure struct {
	text string
	kind error
}

func (f *failure) Error() string { return f.text }
func (f *failure) Unwrap() error { return f.kind }
