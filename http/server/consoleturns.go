package server

import (
	"context"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/assistant/chat"
	"github.com/pluginhost/pluginhost/http/internal/transcript"
)

const unknownTranscript = "this conversation or call is no longer kept, or never existed"

func (s *Server) startChat(w http.ResponseWriter, r *http.Request, who string) {
	var request chatRequest
	if !readJSON(w, r, &request) {
		return
	}
	turn := s.chatTurn(request, who)
	s.startTurn(w, r, func(ctx context.Context, show func(chat.Event)) error {
		return turn(ctx, func(event chat.Event) {
			if event.Type == chat.Session { // a page that reloads no longer knows what it sent
				event.Message = request.Message
			}
			show(event)
		})
	})
}

func (s *Server) startCall(w http.ResponseWriter, r *http.Request, who string) {
	if tool, input, ok := readCall(w, r); ok {
		s.startTurn(w, r, s.callTurn(tool, input, who))
	}
}

func (s *Server) startTurn(w http.ResponseWriter, r *http.Request, turn transcript.Turn) {
	sessionID, err := s.transcripts.Start(turn)
	if err != nil {
		refuseTurn(w, r, err)
		return
	}
	writeJSON(w, http.StatusAccepted, map[string]string{"sessionId": sessionID})
}

func (s *Server) readTranscript(w http.ResponseWriter, r *http.Request, _ string) {
	after, _ := strconv.Atoi(r.URL.Query().Get("after")) // without a number, all of it
	page, found := s.transcripts.Read(pathID(r), after)
	if !found {
		writeError(w, r, http.StatusNotFound, unknownTranscript)
		return
	}
	encoded, err := json.Marshal(page, chat.Exactly())
	if err != nil {
		writeError(w, r, http.StatusInternalServerError, err.Error())
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	writeEncoded(w, http.StatusOK, encoded)
}

func (s *Server) stopTurn(w http.ResponseWriter, r *http.Request, _ string) {
	if !s.transcripts.Stop(pathID(r)) {
		writeError(w, r, http.StatusNotFound, unknownTranscript)
		return
	}
	writeJSON(w, http.StatusOK, map[string]string{"message": "The turn is told to stop. An approved write runs to its end."})
}
