package server

import (
	"context"
	"errors"
	"io"
	"net/http"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("timed out waiting until " + what)
		}
	}
}

// heldTool says when it has begun, and answers when it is released or cancelled.
func heldTool() (tool *catalog.Tool, begun, release chan struct{}) {
	tool, begun, release = echoTool("held", pluginsdk.Read), make(chan struct{}), make(chan struct{})
	tool.Run = func(ctx context.Context, _ []byte) (catalog.Result, error) {
		close(begun)
		select {
		case <-release:
			return catalog.Result{JSON: []byte(`"finished"`), Outcome: catalog.OK}, nil
		case <-ctx.Done():
			return catalog.Result{}, ctx.Err()
		}
	}
	return tool, begun, release
}

func TestReadyFollowsTheLoadAndEarlyCallsWait(t *testing.T) {
	loaded := make(chan struct{})
	s := start(t, Config{Loaded: loaded, Catalog: catalogOf()})
	early := make(chan answer)
	go func() { early <- s.send("POST", invokePath, `{"tool":"echo"}`) }()
	s.send("GET", "/api/health", "").expect(t, 200)
	s.send("GET", "/api/ready", "").expect(t, 503, "loading")
	s.config.Catalog.Set(catalog.Plugin, []*catalog.Tool{echoTool("echo", pluginsdk.Read)})
	close(loaded)
	(<-early).expect(t, 200)
	s.send("GET", "/api/ready", "", "Authorization", "", "Host", "10.0.0.7:7411").expect(t, 200)
}

func TestADrainingServerIsNotReadyButAnswers(t *testing.T) {
	s := start(t, Config{})
	s.draining.Store(true)
	s.send("GET", "/api/ready", "").expect(t, 503, "stopping")
	s.send("GET", "/api/health", "").expect(t, 200)
	s.send("POST", invokePath, `{"tool":"echo"}`).expect(t, 200)
}

func TestAStopLetsCallsFinish(t *testing.T) {
	tool, begun, release := heldTool()
	s := start(t, Config{Catalog: catalogOf(tool)})
	answered := make(chan answer)
	go func() { answered <- s.send("POST", invokePath, `{"tool":"held"}`) }()
	<-begun
	go s.shutDown()
	<-s.stopping.Done()
	close(release)
	(<-answered).expect(t, 200, "finished")
}

func TestAStopCutsOffCallsAtTheTimeout(t *testing.T) {
	tool, begun, _ := heldTool()
	s := start(t, Config{Catalog: catalogOf(tool), DrainTimeout: 20 * time.Millisecond})
	go func() { <-begun; s.shutDown() }()
	if response, err := http.DefaultClient.Do(s.request("POST", invokePath, `{"tool":"held"}`)); err == nil {
		response.Body.Close()
		t.Errorf("the call was answered with %s", response.Status)
	}
}

// A proxy repeats a call only if it could not connect, so any other error is a failed call.
func TestAStopUnderLoadOnlyRefusesConnections(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux can empty the accept queue")
	}
	for name, oneUse := range map[string]bool{"kept connections": false, "a connection for each call": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := start(t, Config{})
			var answered atomic.Int64
			var clients sync.WaitGroup
			for range 16 {
				clients.Go(func() {
					transport := &http.Transport{DisableKeepAlives: oneUse}
					for {
						request := s.request("POST", invokePath, `{"tool":"echo"}`)
						request.GetBody = nil // or the transport would repeat it
						response, err := transport.RoundTrip(request)
						if err != nil {
							if !errors.Is(err, syscall.ECONNREFUSED) {
								t.Error(err)
							}
							return
						}
						if _, err := io.Copy(io.Discard, response.Body); err != nil || response.StatusCode != http.StatusOK {
							t.Error(response.Status, err)
						}
						response.Body.Close()
						answered.Add(1)
					}
				})
			}
			eventually(t, "calls flow", func() bool { return answered.Load() > 200 })
			s.shutDown()
			clients.Wait()
		})
	}
}
