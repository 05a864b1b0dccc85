package session

import (
	"time"

	"github.com/pluginhost/pluginhost/internal/spin"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// openMailbox makes a lone caller the reader of the worker's frames, if answers have been coming soon. poll must then follow.
func (s *Session) openMailbox() bool {
	if !s.answers.Pays() || !s.receiving.TryLock() {
		return false
	}
	defer s.receiving.Unlock()
	s.process.Inbox.Open()
	return s.process.Inbox.Exists()
}

// poll handles the worker's mail until the call ends, or for a moment at most.
func (s *Session) poll(c *Call, began time.Time) {
	inbox := &s.process.Inbox
	spin.Until(began, func() bool {
		if !s.receiving.TryLock() {
			return true // the pipe's reader has a frame, and may take its time
		}
		defer s.receiving.Unlock()
		s.handleMail(inbox.Take())
		return c.HasEnded() || inbox.PipeHasMore()
	})
	s.receiving.Lock()
	defer s.receiving.Unlock()
	s.handleMail(inbox.Close())
}

// handleMail takes the host's own copy, which the worker can no longer change. The caller holds receiving.
func (s *Session) handleMail(mail []byte) {
	for len(mail) > 0 {
		frame, rest, err := wire.Split(mail)
		if err == nil {
			err = s.handle(frame)
		}
		if err != nil {
			s.Kill(ErrProtocol)
			return
		}
		mail = rest
	}
}
