package session

import (
	"bufio"
	"errors"
	"slices"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// receive handles frames until the worker's output ends or makes no sense.
func (s *Session) receive() {
	maxFrame := wire.MaxRequest
	if s.setup.CompileDir != "" {
		maxFrame = wire.MaxFrame
	}
	output := bufio.NewReader(s.process.Output)
	for {
		frame, err := wire.Read(output, maxFrame)
		if err == nil {
			s.receiving.Lock()
			s.handleMail(s.process.Inbox.Take())
			err = s.handle(frame)
			s.process.Inbox.Handled()
			s.receiving.Unlock()
		}
		if errors.Is(err, wire.ErrMalformed) {
			s.Kill(ErrProtocol)
		}
		if err != nil {
			return
		}
	}
}

func (s *Session) handle(frame wire.Frame) error {
	s.heard.Store(true)
	switch frame.Kind {
	case wire.KindResult, wire.KindFailure, wire.KindSuspended:
		return s.settle(frame)
	case wire.KindRequest:
		return s.serve(frame)
	case wire.KindAbort:
		s.abort(frame.ID)
	case wire.KindProgress:
		return s.report(frame)
	case wire.KindLog:
		return s.log(frame.Payload)
	case wire.KindAwake:
		if !s.awake.Swap(true) {
			signal(s.woken)
		}
	case wire.KindIdle:
		s.awake.Store(false)
	case wire.KindMemory:
		s.own.Store(int64(frame.ID) << 10)
	case wire.KindStuck:
		s.lastWords(frame.ID, errStuck)
	case wire.KindOverLimit:
		s.lastWords(frame.ID, s.overMemory())
	default:
		return wire.ErrMalformed
	}
	return nil
}

func (s *Session) log(payload []byte) error {
	var entry wire.Log
	if wire.Decode(payload, &entry) != nil || !slices.Contains([]string{"debug", "info", "warn", "error"}, entry.Level) {
		return wire.ErrMalformed
	}
	entry.Message = plaintext.Cut(entry.Message, wire.MaxText)
	s.peer.Logged(s.find(entry.Call), entry)
	return nil
}

func (s *Session) lastWords(begun uint32, reason error) {
	s.mu.Lock()
	s.noneRan = len(s.unacked) == 0 || s.unacked[0].ID != begun
	s.mu.Unlock()
	s.Kill(reason)
}

// settle takes an acknowledgement, and the answer if it is one.
func (s *Session) settle(frame wire.Frame) error {
	var failure error
	if frame.Kind == wire.KindFailure {
		var said wire.Failure
		if wire.Decode(frame.Payload, &said) != nil {
			return wire.ErrMalformed
		}
		frame.Payload, failure = nil, &said
		if said.Reason == wire.TakenBack {
			failure = ErrTakenBack
		}
	}
	s.mu.Lock()
	c := s.calls[frame.ID]
	if c == nil || slices.Contains(s.held, c) {
		s.mu.Unlock()
		return wire.ErrMalformed
	}
	if place := slices.Index(s.unacked, c); place >= 0 {
		s.inFlight -= c.size
		s.unacked = slices.Delete(s.unacked, place, place+1)
	}
	ends := frame.Kind != wire.KindSuspended
	if ends {
		delete(s.calls, c.ID)
		s.weight -= c.Weight
	}
	s.release()
	s.mu.Unlock()

	if ends {
		c.end(frame.Payload, failure)
	} else {
		c.acknowledge()
	}
	return nil
}

func (s *Session) report(frame wire.Frame) error {
	var report wire.Progress
	if wire.Decode(frame.Payload, &report) != nil || len(report.Message) > 4*wire.MaxProgressText {
		return wire.ErrMalformed
	}
	if c := s.find(frame.ID); c != nil {
		select {
		case c.progress <- report:
		default:
		}
	}
	return nil
}

func (s *Session) find(id uint32) *Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.calls[id]
}
