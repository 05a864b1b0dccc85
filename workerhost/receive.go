package workerhost

import (
	"bufio"
	"errors"
	"fmt"
	"slices"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

var errProtocol = fmt.Errorf("%w: its worker broke the protocol, perhaps because the program prints before it calls workerhost.Main", ErrCrashed)

// receive handles frames until the worker's output ends or makes no sense. It trusts none of them.
func (s *session) receive(maxFrame int) {
	output := bufio.NewReader(s.process.Output)
	for {
		frame, err := wire.Read(output, maxFrame)
		if err == nil {
			err = s.handle(frame)
		}
		if errors.Is(err, wire.ErrMalformed) {
			s.kill(errProtocol)
		}
		if err != nil {
			return
		}
	}
}

func (s *session) handle(frame wire.Frame) error {
	switch frame.Kind {
	case wire.KindResult, wire.KindFailure, wire.KindSuspended:
		return s.settle(frame)
	case wire.KindRequest:
		return s.serve(frame.Payload)
	case wire.KindLog:
		var entry wire.Log
		if wire.Decode(frame.Payload, &entry) != nil || !slices.Contains([]string{"debug", "info", "warn", "error"}, entry.Level) {
			return wire.ErrMalformed
		}
		s.peer.logged(entry.Level, plaintext.Cut(entry.Message, wire.MaxText))
	case wire.KindPong:
		s.mu.Lock()
		if s.deaf != nil {
			s.deaf.Stop()
			s.deaf = nil
		}
		s.mu.Unlock()
	case wire.KindAwake:
		s.awake.Store(true)
		signal(s.woken)
	case wire.KindIdle:
		s.awake.Store(false)
	case wire.KindStuck:
		s.lastWords(frame.ID, errStuck)
	case wire.KindOverLimit:
		s.lastWords(frame.ID, overMemory(s.limits))
	default:
		return wire.ErrMalformed
	}
	return nil
}

func (s *session) lastWords(begun uint32, reason error) {
	s.mu.Lock()
	s.noneRan = len(s.unacked) == 0 || s.unacked[0].id != begun
	s.mu.Unlock()
	s.kill(reason)
}

// settle takes an acknowledgement, and passes an answer on if its caller still waits.
func (s *session) settle(frame wire.Frame) error {
	var failure wire.Failure
	if frame.Kind == wire.KindFailure && wire.Decode(frame.Payload, &failure) != nil {
		return wire.ErrMalformed
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.unacked) > 0 && s.unacked[0].id == frame.ID {
		s.inFlight -= s.unacked[0].size
		s.unacked = slices.Delete(s.unacked, 0, 1)
		s.release()
	}
	c := s.calls[frame.ID]
	if c == nil || frame.Kind == wire.KindSuspended {
		return nil
	}
	delete(s.calls, frame.ID)
	if frame.Kind == wire.KindFailure {
		c.done <- outcome{err: errorFromWorker(c.Op, failure)}
	} else {
		c.done <- outcome{value: frame.Payload}
	}
	return nil
}

// serve answers a request on a goroutine of its own, so that a slow application cannot hide the worker's death.
func (s *session) serve(payload []byte) error {
	var request wire.Request
	if wire.Decode(payload, &request) != nil || !s.requesting.CompareAndSwap(false, true) {
		return wire.ErrMalformed
	}
	go func() {
		kind := wire.KindReply
		reply, err := s.peer.requested(s.ended, request)
		if err == nil && len(reply) > wire.MaxFrame {
			err = fmt.Errorf("%s: the answer is over the limit of %d MiB", request.Method, wire.MaxFrame>>20)
		}
		if err != nil {
			kind, reply = wire.KindRefuse, wire.Encode(refusalOf(err))
		}
		s.requesting.Store(false)
		s.mu.Lock()
		defer s.mu.Unlock()
		s.send(kind, 0, reply)
	}()
	return nil
}
