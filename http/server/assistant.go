package server

import (
	"context"
	"errors"
	"net/http"

	"github.com/pluginhost/pluginhost/assistant/approval"
	"github.com/pluginhost/pluginhost/assistant/chat"
	"github.com/pluginhost/pluginhost/assistant/chat/model"
	"github.com/pluginhost/pluginhost/assistant/mcpbridge"
)

func (s *Server) mcp() bridgeHandler {
	bridge := mcpbridge.NewHandler(s.stopping, mcpbridge.HTTPConfig{Catalog: s.config.Catalog, Version: s.config.Version, Stateless: s.config.StatelessMCP})
	return func(w http.ResponseWriter, r *http.Request, by credential) {
		bridge.Serve(w, r, mcpbridge.Access{Who: by.who, Tools: by.Tools, Writes: mcpbridge.Writes(by.Writes)})
	}
}

func (s *Server) streamChat(w http.ResponseWriter, r *http.Request, who string) {
	var request struct {
		Message   string `json:"message"`
		SessionID string `json:"sessionId"`
	}
	if readJSON(w, r, &request) {
		streamTurn(w, r, func(ctx context.Context, show func(chat.Event)) error {
			return s.assistant.Chat(ctx, chat.Person{Interface: "chat", Who: who, Show: show}, request.SessionID, request.Message)
		})
	}
}

func (s *Server) streamCall(w http.ResponseWriter, r *http.Request, who string) {
	if tool, input, ok := readCall(w, r); ok {
		streamTurn(w, r, func(ctx context.Context, show func(chat.Event)) error {
			return s.assistant.Call(ctx, chat.Person{Interface: "console", Who: who, Show: show}, tool, input)
		})
	}
}

// streamTurn sends a turn's events, or the reason that it did not begin.
func streamTurn(w http.ResponseWriter, r *http.Request, turn func(context.Context, func(chat.Event)) error) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	stream := &turnStream{w: w, broken: cancel}
	defer stream.close()
	err := turn(ctx, stream.send)
	if err == nil {
		return
	}
	status := http.StatusBadRequest
	switch {
	case errors.Is(err, chat.ErrUnknownSession):
		status = http.StatusNotFound
	case errors.Is(err, chat.ErrBusy):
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
