package server

import (
	"context"
	"errors"
	"net/http"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/assistant/chat"
	"github.com/pluginhost/pluginhost/assistant/chat/model"
	"github.com/pluginhost/pluginhost/assistant/mcpbridge"
	"github.com/pluginhost/pluginhost/http/internal/transcript"
)

func (s *Server) mcp() bridgeHandler {
	bridge := mcpbridge.NewHandler(s.stopping, mcpbridge.HTTPConfig{Catalog: s.config.Catalog, Version: s.config.Version, Stateless: s.config.StatelessMCP})
	return func(w http.ResponseWriter, r *http.Request, by credential) {
		if body, ok := readBody(w, r); ok {
			bridge.Serve(w, r, body, mcpbridge.Access{Who: by.who, Tools: by.Tools, Writes: mcpbridge.Writes(by.Writes)})
		}
	}
}

type chatRequest struct {
	Message   string `json:"message"`
	SessionID string `json:"sessionId"`
	// Retry, with no message, takes up the conversation's unanswered turn.
	Retry bool `json:"retry"`
}

func (s *Server) chatTurn(request chatRequest, who string) transcript.Turn {
	return func(ctx context.Context, show func(chat.Event)) error {
		person := chat.Person{Interface: "chat", Who: who, Show: show}
		if request.Retry && request.Message == "" {
			return s.assistant.Retry(ctx, person, request.SessionID)
		}
		return s.assistant.Chat(ctx, person, request.SessionID, request.Message)
	}
}

func (s *Server) callTurn(tool string, input []byte, who string) transcript.Turn {
	return func(ctx context.Context, show func(chat.Event)) error {
		return s.assistant.Call(ctx, chat.Person{Interface: "console", Who: who, Show: show}, tool, input)
	}
}

func (s *Server) streamChat(w http.ResponseWriter, r *http.Request, who string) {
	var request chatRequest
	if readJSON(w, r, &request) {
		streamTurn(w, r, s.chatTurn(request, who))
	}
}

func (s *Server) streamCall(w http.ResponseWriter, r *http.Request, who string) {
	if tool, input, ok := readCall(w, r); ok {
		streamTurn(w, r, s.callTurn(tool, input, who))
	}
}

// streamTurn sends a turn's events, or the reason that it did not begin.
func streamTurn(w http.ResponseWriter, r *http.Request, turn transcript.Turn) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	stream := &turnStream{w: w, broken: cancel}
	defer stream.close()
	if err := turn(ctx, stream.send); err != nil {
		refuseTurn(w, r, err)
	}
}

func refuseTurn(w http.ResponseWriter, r *http.Request, err error) {
	status := http.StatusBadRequest
	switch {
	case errors.Is(err, chat.ErrUnknownSession):
		status = http.StatusNotFound
	case errors.Is(err, chat.ErrBusy), errors.Is(err, chat.ErrNothingToRetry):
		status = http.StatusConflict
	case errors.Is(err, chat.ErrTooManyTurns):
		status = http.StatusTooManyRequests
	case errors.Is(err, model.ErrNotSet):
		status = http.StatusServiceUnavailable
	}
	writeError(w, r, status, err.Error())
}

func (s *Server) replyToPermission(w http.ResponseWriter, r *http.Request, _ string) {
	var reply struct {
		SessionID string            `json:"sessionId"`
		RequestID string            `json:"requestId"`
		Decision  approval.Decision `json:"decision"`
	}
	if !readJSON(w, r, &reply) {
		return
	}
	if reply.SessionID == "" || reply.RequestID == "" {
		writeError(w, r, http.StatusBadRequest, "sessionId and requestId are required: take them from the permission_request event")
		return
	}
	switch err := s.assistant.Reply(reply.SessionID, reply.RequestID, reply.Decision); {
	case errors.Is(err, approval.ErrNotOpen):
		writeError(w, r, http.StatusNotFound, err.Error())
	case err != nil:
		writeError(w, r, http.StatusBadRequest, err.Error())
	default:
		writeJSON(w, http.StatusOK, map[string]string{"message": "The answer is recorded."})
	}
}
