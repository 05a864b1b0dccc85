package mcpbridge

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func request(ctx context.Context, h *Handler, method, who, session, body string) *httptest.ResponseRecorder {
	return serve(ctx, h, Access{Who: who}, method, body, "Mcp-Session-Id", session)
}

func open(t testing.TB, h *Handler, who string) string {
	return request(t.Context(), h, http.MethodPost, who, "", initialize).Header().Get("Mcp-Session-Id")
}

func expectAlive(t *testing.T, h *Handler, who, session string, want bool) {
	t.Helper()
	synctest.Wait()
	if w := request(t.Context(), h, http.MethodPost, who, session, listLine); w.Code != map[bool]int{true: 200, false: 404}[want] {
		t.Errorf("status %d: %s", w.Code, w.Body)
	}
}

func TestASessionExpiresUnlessItsStreamIsOpen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := NewHandler(t.Context(), HTTPConfig{Catalog: tooltest.Catalog()})
		idle, listening, deleted := open(t, h, "a"), open(t, h, "a"), open(t, h, "a")
		go request(t.Context(), h, http.MethodGet, "a", listening, "")
		request(t.Context(), h, http.MethodDelete, "a", deleted, "")
		expectAlive(t, h, "a", deleted, false)
		expectAlive(t, h, "b", idle, false)
		expectAlive(t, h, "a", idle, true)
		time.Sleep(sessionIdle + time.Second)
		expectAlive(t, h, "a", idle, false)
		expectAlive(t, h, "a", listening, true)
	})
}

func TestAClientThatLeaksSessionsLosesItsOwn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		h := NewHandler(t.Context(), HTTPConfig{Catalog: tooltest.Catalog()})
		careful, first := open(t, h, "careful"), open(t, h, "leaky")
		time.Sleep(time.Second)
		for range maxSessions {
			open(t, h, "leaky")
		}
		expectAlive(t, h, "leaky", first, false)
		expectAlive(t, h, "careful", careful, true)
		var held []func()
		for id, session := range h.sessions.byID {
			held = append(held, h.sessions.use(id, session.who))
		}
		if w := request(t.Context(), h, http.MethodPost, "leaky", "", initialize); len(held) != maxSessions || !strings.Contains(w.Body.String(), "too many") {
			t.Errorf("%d sessions, and then %s", len(held), w.Body)
		}
		expectAlive(t, h, "late", open(t, h, "late"), true)
		for _, release := range held {
			release()
		}
	})
}

func TestAStopEndsStreamsAndAnswersCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow, started, release := tooltest.Held("slow", pluginsdk.Read)
		running, stop := context.WithCancel(t.Context())
		h := NewHandler(running, HTTPConfig{Catalog: tooltest.Catalog(slow)})
		session, ended := open(t, h, "a"), make(chan *httptest.ResponseRecorder)
		go func() { ended <- request(t.Context(), h, http.MethodGet, "a", session, "") }()
		go func() {
			ended <- request(t.Context(), h, http.MethodPost, "a", session, callLine(1, "slow", `{"a":"`+strings.Repeat("x", 4<<20-8)+`"}`))
		}()
		<-started
		stop()
		<-ended
		synctest.Wait()
		close(release)
		if body := (<-ended).Body.String(); !strings.Contains(body, `"structuredContent":{}}`) {
			t.Error(body)
		}
	})
}
