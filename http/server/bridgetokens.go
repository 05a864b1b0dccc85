package server

import (
	"errors"
	"math"
	"net/http"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/http/token"
)

func (s *Server) identifyBridge(secret string) (credential, bool) {
	info, err := s.config.BridgeTokens.Check(secret)
	if err != nil && !errors.Is(err, token.ErrUnknown) {
		s.config.Logger.Warn("Bridge tokens cannot be checked: " + err.Error())
	}
	return credential{who: "bridge:" + info.ID, bridgeOnly: true, Scope: info.Scope}, err == nil
}

func (s *Server) createBridgeToken(w http.ResponseWriter, r *http.Request, who string) {
	var request struct {
		Name string   `json:"name"`
		Days *float64 `json:"days"`
		token.Scope
	}
	if !readJSON(w, r, &request) {
		return
	}
	days := token.DefaultDays
	if request.Days != nil {
		days = 0 // which Create refuses
		if *request.Days == math.Trunc(*request.Days) && math.Abs(*request.Days) < math.MaxInt32 {
			days = int(*request.Days)
		}
	}
	info, secret, err := s.config.BridgeTokens.Create(request.Name, days, request.Scope)
	if err == nil {
		s.recordToken(who, audit.IssueToken, info.ID)
	}
	answerBridgeTokens(w, r, map[string]any{"info": info, "token": secret}, err)
}

func (s *Server) listBridgeTokens(w http.ResponseWriter, r *http.Request, _ string) {
	infos, err := s.config.BridgeTokens.List()
	answerBridgeTokens(w, r, infos, err)
}

func (s *Server) revokeBridgeToken(w http.ResponseWriter, r *http.Request, who string) {
	id := pathID(r)
	err := s.config.BridgeTokens.Revoke(id)
	if err == nil {
		s.recordToken(who, audit.RevokeToken, id)
	}
	answerBridgeTokens(w, r, map[string]string{"message": "The bridge token is revoked."}, err)
}

func answerBridgeTokens(w http.ResponseWriter, r *http.Request, answer any, err error) {
	switch {
	case err == nil:
		writeJSON(w, http.StatusOK, answer)
	case errors.Is(err, token.ErrInvalid):
		writeError(w, r, http.StatusBadRequest, err.Error())
	case errors.Is(err, token.ErrUnknown):
		writeError(w, r, http.StatusNotFound, err.Error())
	default:
		writeError(w, r, http.StatusInternalServerError, err.Error())
	}
}

func (s *Server) recordToken(who string, action audit.Action, id string) {
	s.config.Audit.Record(audit.Event{Action: action, Kind: "token", Subject: id, Interface: "http", Who: who})
}
