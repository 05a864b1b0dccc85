package server

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func TestLargeBodiesWaitAndSmallOnesDoNot(t *testing.T) {
	held, started, release := tooltest.Held("held", pluginsdk.Read)
	s := start(t, Config{Catalog: catalogOf(held, echoTool("echo", pluginsdk.Read))})
	var bridge struct{ Token string }
	s.send("POST", "/api/ai/bridge/tokens", "{}").decode(t, &bridge)
	// Spaces make it large, and leave its arguments small.
	body := `{"tool":"held","input":{}` + strings.Repeat(" ", 8<<20) + "}"
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			s.send("POST", invokePath, body, "Authorization", "Bearer "+bridge.Token).expect(t, 200, `"result":{}`)
		})
	}
	<-started
	<-started
	s.send("POST", invokePath, `{"tool":"echo"}`, "Authorization", "Bearer "+bridge.Token).expect(t, 200)
	s.send("POST", invokePath, strings.Replace(body, "held", "echo", 1)).expect(t, 200)
	if len(started) > 0 {
		t.Error("one bridge token holds more than its share")
	}
	close(release)
	callers.Wait()
	if !s.uploads.all.TryAcquire(uploadBudget) {
		t.Error("a share was not given back")
	}
}

func TestUploadsThatStallMakeWayForOthers(t *testing.T) {
	s := start(t, Config{})
	const size = 8 << 20
	for range uploadBudget / size {
		rest, unsent := io.Pipe()
		defer unsent.Close()
		request := s.request("POST", invokePath, "")
		request.Body, request.GetBody, request.ContentLength = io.NopCloser(io.MultiReader(strings.NewReader(strings.Repeat(" ", smallBody)), rest)), nil, size
		go func() {
			if response, err := http.DefaultClient.Do(request); err == nil {
				response.Body.Close()
			}
		}()
	}
	for s.uploads.all.TryAcquire(1) {
		s.uploads.all.Release(1)
		time.Sleep(time.Millisecond)
	}
	s.send("POST", invokePath, `{"tool":"echo"`+strings.Repeat(" ", 2*smallBody)+"}").expect(t, 200)
}

func TestBodyOfUnknownLengthIsMetered(t *testing.T) {
	s := start(t, Config{})
	for _, size := range []int{10, 1 << 20} {
		text := strings.Repeat("x", size)
		request := s.request("POST", invokePath, `{"tool":"echo","input":{"text":"`+text+`"}}`)
		request.ContentLength = -1
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		answer, _ := io.ReadAll(response.Body)
		if response.Body.Close(); !bytes.Contains(answer, []byte(text)) {
			t.Errorf("%d bytes gave %.200s", size, answer)
		}
	}
}

func TestAnswersThatNobodyReadsAreDropped(t *testing.T) {
	const clients, size = 4, stalledBudget / 2
	result := []byte(`"` + strings.Repeat("x", size) + `"`)
	s := start(t, Config{Catalog: catalogOf(tooltest.New("big", pluginsdk.Read, func(context.Context, []byte) ([]byte, error) { return result, nil }))})
	address := strings.TrimPrefix(s.URL(), "http://")
	var conns []net.Conn
	for range clients {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: 14\r\n\r\n"+`{"tool":"big"}`, invokePath, address, ownerToken)
		conns = append(conns, conn)
	}
	// An empty line before a request is allowed, and writing it shows whether the server has hung up.
	for cut, deadline := 0, time.Now().Add(writeTimeout/2); cut == 0; time.Sleep(20 * time.Millisecond) {
		for _, conn := range conns {
			if _, err := conn.Write([]byte("\r\n")); err != nil {
				cut++
			}
		}
		if time.Now().After(deadline) {
			t.Fatal("no client was cut off")
		}
	}
	if answer := s.send("POST", invokePath, `{"tool":"big"}`).expect(t, 200); len(answer.body) < size {
		t.Errorf("a client that reads got %d bytes", len(answer.body))
	}
}

func TestLeadingTool(t *testing.T) {
	for head, want := range map[string]string{` { "tool" : "a\u005fb", "input":{"x`: "a_b", `{"input":{"tool":"a"}`: "", `["tool","a"]`: "", `{"tool":"cut sho`: ""} {
		if got := leadingTool([]byte(head)); got != want {
			t.Errorf("%s: got %q, want %q", head, got, want)
		}
	}
}
