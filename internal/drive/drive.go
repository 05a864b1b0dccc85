// Package drive runs a sidecar from outside, as its users do, for the tests and
// the benchmark. It speaks only to the loopback port or the pipes of a process that it started.
package drive

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"sync"
	"syscall"
	"time"
)

// Token opens every server that Serve starts.
const Token = "drive-0123456789abcdef0123456789abcdef"

// Process is a running sidecar, or a peer with the same command line.
type Process struct {
	command *exec.Cmd
	output  *bufio.Reader
	input   io.WriteCloser
	log     tail
	// Stop sends SIGTERM, and waits for the exit. A second call gives the same answer.
	Stop func() error
}

func start(command []string, arguments ...string) (*Process, error) {
	p := &Process{command: exec.Command(command[0], slices.Concat(command[1:], arguments)...)}
	p.command.Env, p.command.Stderr = append(os.Environ(), "TZ=UTC", "SIDECAR_TOKEN="+Token), &p.log
	output, outputErr := p.command.StdoutPipe()
	input, inputErr := p.command.StdinPipe()
	p.output, p.input = bufio.NewReaderSize(output, 64<<10), input
	p.Stop = sync.OnceValue(func() error {
		_ = p.command.Process.Signal(syscall.SIGTERM) // Wait says more
		force := time.AfterFunc(time.Minute, func() { _ = p.command.Process.Kill() })
		defer force.Stop()
		return p.command.Wait()
	})
	return p, errors.Join(outputErr, inputErr, p.command.Start())
}

// PID is the process's id.
func (p *Process) PID() int { return p.command.Process.Pid }

// Log is the end of what the process wrote to stderr.
func (p *Process) Log() string {
	p.log.mu.Lock()
	defer p.log.mu.Unlock()
	return string(p.log.text)
}

type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-16<<10):]
	return len(data), nil
}

// Server is "sidecar serve".
type Server struct {
	*Process
	Client
}

// Serve starts a server on a free port, and waits until it is ready.
func Serve(command []string, dataDir string, flags ...string) (*Server, error) {
	p, err := start(command, append([]string{"serve", "--data-dir", dataDir, "--listen", "127.0.0.1:0"}, flags...)...)
	if err != nil {
		return nil, err
	}
	var ready struct{ Port int }
	if line, err := p.output.ReadBytes('\n'); err != nil || json.Unmarshal(line, &ready) != nil {
		return nil, fmt.Errorf("the server did not start (%w): %s", p.Stop(), p.Log())
	}
	return &Server{Process: p, Client: NewClient(ready.Port)}, nil
}

// Client makes requests to a loopback port, with the token.
type Client struct {
	Address string
	http    *http.Client
}

// NewClient keeps its connections open.
func NewClient(port int) Client {
	return Client{Address: fmt.Sprint("127.0.0.1:", port), http: &http.Client{Timeout: 2 * time.Minute, Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
}

// Request fails unless the status is 200.
func (c Client) Request(method, path string, body []byte) ([]byte, error) {
	request, err := http.NewRequest(method, "http://"+c.Address+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + Token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return answer, err
}

// InvokePath takes what InvokeBody makes.
const InvokePath = "/api/ai/actions/invoke"

// InvokeBody is the request for one call.
func InvokeBody(tool, input string) []byte {
	return fmt.Appendf(nil, `{"tool":%q,"input":%s}`, tool, input)
}

// Call returns a tool's result, through the action bridge.
func (c Client) Call(tool, input string) ([]byte, error) {
	answer, err := c.Request(http.MethodPost, InvokePath, InvokeBody(tool, input))
	if err != nil {
		return nil, err
	}
	var parsed struct{ Result json.RawMessage }
	err = json.Unmarshal(answer, &parsed)
	return parsed.Result, err
}

// List returns the catalog.
func (c Client) List() ([]byte, error) { return c.Request(http.MethodGet, "/api/ai/actions", nil) }
