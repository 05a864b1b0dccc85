package model

import (
	"context"
	"errors"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

const hello = `data: {"choices":[{"delta":{"content":"Hi"}}]}` + "\n\ndata: [DONE]\n\n"

// script answers without a socket, which a fake clock cannot wait on. Its last step repeats.
type script []answer

type answer struct {
	status     int
	retryAfter string
	body       io.Reader
}

func (s *script) RoundTrip(request *http.Request) (*http.Response, error) {
	step := (*s)[0]
	*s = (*s)[min(1, len(*s)-1):]
	if pipe, ok := step.body.(*io.PipeReader); ok {
		context.AfterFunc(request.Context(), func() { pipe.Close() })
	}
	return &http.Response{StatusCode: step.status, Header: http.Header{"Retry-After": {step.retryAfter}}, Body: io.NopCloser(step.body)}, nil
}

func answers(status int, retryAfter, body string) answer {
	return answer{status, retryAfter, strings.NewReader(body)}
}

func (s *script) complete(ctx context.Context) (took time.Duration, notices []string, err error) {
	client, _ := New(Config{Model: "m", BaseURL: "http://127.0.0.1/v1", Timeout: time.Minute})
	client.http.Transport = s
	began := time.Now()
	_, err = client.Complete(ctx, nil, nil, Listener{Text: func(string) {}, Waiting: func(notice string) { notices = append(notices, notice) }})
	return time.Since(began), notices, err
}

func TestABusyServerIsWaitedOut(t *testing.T) {
	ok := func() answer { return answers(200, "", hello) }
	for name, test := range map[string]struct {
		script        script
		took, waits   int
		failsInTheEnd bool
	}{
		"as it says":          {script{answers(429, "7", ""), answers(503, "20", ""), ok()}, 27, 2, false},
		"until a date":        {script{answers(503, "Sat, 01 Jan 2000 00:00:30 GMT", ""), ok()}, 30, 1, false},
		"inside a stream":     {script{answers(200, "", `data: {"error":{"code":429}}`+"\n\n"), ok()}, 1, 1, false},
		"longer each time":    {script{answers(503, "soon", "")}, 1 + 2 + 4 + 8, 4, true},
		"a minute at most":    {script{answers(429, "25", "")}, 50, 2, true},
		"not for ever":        {script{answers(429, "1e300", "")}, 0, 0, true},
		"not another failure": {script{answers(500, "1", ""), ok()}, 0, 0, true},
	} {
		synctest.Test(t, func(t *testing.T) {
			took, notices, err := test.script.complete(t.Context())
			if took != time.Duration(test.took)*time.Second || len(notices) != test.waits || (err != nil) != test.failsInTheEnd {
				t.Errorf("%s: %v after %v, with %q", name, err, took, notices)
			}
		})
	}
}

func TestLeavingEndsAWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if took, _, err := (&script{answers(429, "30", "")}).complete(ctx); took != time.Second || !errors.Is(err, context.DeadlineExceeded) {
			t.Error(took, err)
		}
	})
}

func TestCommentsAreSignsOfLife(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		body, server := io.Pipe()
		go func() {
			for range 5 {
				time.Sleep(50 * time.Second)
				_, _ = io.WriteString(server, ": PROCESSING\n\n")
			}
			_, _ = io.WriteString(server, hello)
		}()
		if _, _, err := (&script{{status: 200, body: body}}).complete(t.Context()); err != nil {
			t.Error(err)
		}
	})
}
