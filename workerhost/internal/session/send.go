package session

import (
	"slices"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// sendWindow bounds the calls that wait inside a worker, whose memory is the plugin's.
const sendWindow = 1 << 20

// release sends the held calls that the worker has room for. The caller holds mu.
func (s *Session) release() {
	for i := 0; i < len(s.held) && s.inFlight < sendWindow && s.verdict == nil; {
		c := s.held[i]
		// Light calls pass a heavy one that waits for memory.
		if s.weight > 0 && s.weight+c.Weight > wire.ArgumentRoom(s.setup.MemoryLimit) {
			i++
			continue
		}
		s.held = slices.Delete(s.held, i, i+1)
		s.unacked = append(s.unacked, c)
		s.inFlight += c.size
		s.weight += c.Weight
		s.post(wire.AppendCall(s.outgoing, c.ID, c.Call))
		c.Arguments = nil
	}
}

// send queues a frame. The caller holds mu.
func (s *Session) send(kind wire.Kind, id uint32, payload ...[]byte) {
	s.post(wire.Append(s.outgoing, kind, id, payload...))
}

// interrupt sends a frame by the pipe, which the worker reads even while its JavaScript runs. The caller holds mu.
func (s *Session) interrupt(kind wire.Kind, id uint32, payload ...[]byte) {
	s.process.Outbox.Piped()
	s.outgoing = wire.Append(s.outgoing, kind, id, payload...)
	s.flush()
}

// post takes outgoing with one more frame, and puts that in the mailbox if it can. The caller holds mu.
func (s *Session) post(longer []byte) {
	if queued := len(s.outgoing); s.process.Outbox.Put(longer[queued:]) {
		s.outgoing = longer[:queued]
		return
	}
	s.outgoing = longer
	s.flush()
}

// flush writes at once to a worker that is waiting for it. For a busy one, frames gather. The caller holds mu.
func (s *Session) flush() {
	if !s.writing && len(s.unacked) <= 1 && len(s.outgoing) <= wire.PipeSize {
		written := s.process.Input.TryWrite(s.outgoing)
		if s.outgoing = slices.Delete(s.outgoing, 0, written); len(s.outgoing) == 0 {
			return
		}
	}
	signal(s.unsent)
}

// write is the one goroutine that can block on the worker's input. What queues up meanwhile goes in one write.
func (s *Session) write() {
	var batch []byte
	for {
		select {
		case <-s.unsent:
		case <-s.ended.Done():
			return
		}
		s.mu.Lock()
		batch, s.outgoing, s.writing = s.outgoing, batch, true
		s.mu.Unlock()
		if _, err := s.process.Input.Write(batch); err != nil {
			return // the reader sees the process end
		}
		batch = wire.Reuse(batch)
		s.mu.Lock()
		s.writing = false
		s.mu.Unlock()
	}
}
