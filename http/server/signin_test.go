package server

import (
	"encoding/json"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestLinksAndSessionsExpire(t *testing.T) {
	s := start(t, Config{})
	router := s.routes()
	// A fake clock cannot wait on a socket, so the requests go straight to the router.
	synctest.Test(t, func(t *testing.T) {
		expect := func(status int, method, path, secret string) (session string) {
			t.Helper()
			request, answer := httptest.NewRequestWithContext(t.Context(), method, s.URL()+path, nil), httptest.NewRecorder()
			request.Header.Set("Authorization", "Bearer "+secret)
			router.ServeHTTP(answer, request)
			var body struct{ Token string }
			if err := json.Unmarshal(answer.Body.Bytes(), &body); err != nil || answer.Code != status {
				t.Fatalf("%s at %s: %d %s", path, time.Now(), answer.Code, answer.Body)
			}
			return body.Token
		}
		_, early, _ := strings.Cut(s.ConsoleLink(), "#code=")
		_, late, _ := strings.Cut(s.ConsoleLink(), "#code=")
		time.Sleep(15*time.Minute - time.Second)
		session := expect(200, "POST", sessionPath, early)
		time.Sleep(time.Second)
		expect(401, "POST", sessionPath, late)

		time.Sleep(12*time.Hour - 2*time.Second)
		expect(200, "GET", "/api/console/tools", session)
		time.Sleep(time.Second) // using it has not renewed it
		expect(401, "GET", "/api/console/tools", session)
	})
}
