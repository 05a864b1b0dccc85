package drive

import (
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// MCP is "sidecar mcp". It uses no client library, so that timings are the server's own.
type MCP struct {
	*Process
	mu      sync.Mutex
	lastID  int
	waiting map[int]chan message
	// broken is why no more answers will come.
	broken error
}

type message struct {
	ID     int            `json:"id"`
	Result jsontext.Value `json:"result"`
	Error  jsontext.Value `json:"error"`
}

// StartMCP starts a server on stdio, and initialises it.
func StartMCP(command []string, dataDir string, flags ...string) (*MCP, error) {
	p, err := start(command, append([]string{"mcp", "--data-dir", dataDir}, flags...)...)
	if err != nil {
		return nil, err
	}
	m := &MCP{Process: p, waiting: map[int]chan message{}}
	go m.receive()
	if _, err = m.request("initialize", `{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"drive","version":"1"}}`); err == nil {
		_, err = fmt.Fprintln(m.input, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	if err != nil {
		return nil, errors.Join(err, m.Stop())
	}
	return m, nil
}

func (m *MCP) receive() {
	var err error
	for err == nil {
		var line []byte
		if line, err = m.output.ReadBytes('\n'); err == nil {
			err = m.deliver(line)
		}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.broken = err
	for _, answer := range m.waiting {
		close(answer)
	}
}

func (m *MCP) deliver(line []byte) error {
	var received message
	if err := json.Unmarshal(line, &received); err != nil || received.ID == 0 {
		return err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	answer := m.waiting[received.ID]
	if answer == nil {
		return fmt.Errorf("a second answer to request %d", received.ID)
	}
	delete(m.waiting, received.ID)
	answer <- received
	return nil
}

func (m *MCP) request(method, params string) ([]byte, error) {
	answer := make(chan message, 1)
	m.mu.Lock()
	m.lastID++
	id, err := m.lastID, m.broken
	m.waiting[id] = answer
	m.mu.Unlock()
	if err == nil {
		_, err = fmt.Fprintf(m.input, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
	}
	if err != nil {
		return nil, err
	}
	received, answered := <-answer
	switch {
	case !answered:
		return nil, fmt.Errorf("the server ended (%w): %s", m.broken, m.Log())
	case received.Error != nil:
		return nil, fmt.Errorf("%s: %s", method, received.Error)
	}
	return received.Result, nil
}

// Call returns a tool's result, which must be an object.
func (m *MCP) Call(tool, input string) ([]byte, error) {
	result, err := m.request("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, tool, input))
	if err != nil {
		return nil, err
	}
	var parsed struct {
		StructuredContent jsontext.Value `json:"structuredContent"`
	}
	err = json.Unmarshal(result, &parsed)
	return parsed.StructuredContent, err
}

// List returns the answer to tools/list.
func (m *MCP) List() ([]byte, error) { return m.request("tools/list", "{}") }
