package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/internal/drive"
)

// The callers here make legal requests that are hard on a host. No plugin may crash of them.

// sendTooMuch sends large arguments that are invalid, or that no worker could hold.
func (s *soak) sendTooMuch(random *rand.Rand) {
	item, want := "0,", "InvalidToolArguments"
	if random.IntN(2) == 0 {
		item, want = "[1,2],", "too many values"
	}
	via := pick(random, []toolCaller{s.server, s.mcp})
	if result, err := via.Call(drive.Tool("calm"), `{"items":[`+strings.Repeat(item, 150000)+`[]]}`); !bytes.Contains(result, []byte(want)) {
		s.Errorf("150,000 times %s gave %.200s, %v", item, result, err)
	}
}

// backlog asks for more work at once than fits in the timeout.
func (s *soak) backlog() {
	var callers sync.WaitGroup
	for range 12 {
		callers.Go(func() {
			if result, err := s.server.Call(drive.Tool("swamped"), `{"token":"t","work":200}`); string(result) != `{"token":"t"}` && !bytes.Contains(result, []byte("timed out")) {
				s.Errorf("a call in a backlog gave %.200s, %v", result, err)
			}
		})
	}
	callers.Wait()
}

// sendOnly makes a request, and reads nothing.
func (s *soak) sendOnly(name, input string) (hangUp func()) {
	conn, err := net.Dial("tcp", s.server.Address)
	if err != nil {
		s.Error(err)
		return func() {}
	}
	_ = conn.(*net.TCPConn).SetReadBuffer(4096)
	body := drive.InvokeBody(drive.Tool(name), input)
	fmt.Fprintf(conn, "POST %s HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n%s", drive.InvokePath, s.server.Address, drive.Token, len(body), body)
	return func() { conn.Close() }
}

func (s *soak) leaveEarly(random *rand.Rand) {
	hangUp := s.sendOnly("pooled", `{"work":1000}`)
	time.Sleep(time.Duration(random.IntN(50)) * time.Millisecond)
	hangUp()
}

// leaveUnread asks for a large answer, and keeps the connection until the storm ends.
func (s *soak) leaveUnread(storm context.Context, actors *sync.WaitGroup) {
	hangUp := s.sendOnly("quiet", `{"token":"x","times":4000000}`)
	actors.Go(func() {
		<-storm.Done()
		hangUp()
	})
}

func (s *soak) expectNoCrashes(names []string) {
	metrics := mustGet(s.server.Request(http.MethodGet, "/metrics", nil))(s.T)
	for _, name := range names {
		if !bytes.Contains(metrics, fmt.Appendf(nil, "sidecar_plugin_crashes_total{plugin=%q} 0\n", drive.ID(name))) {
			s.Errorf("%s crashed; the server's log ends:\n%s", name, s.server.Log())
		}
	}
}
