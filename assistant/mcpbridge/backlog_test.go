package mcpbridge

import (
	"context"
	"io"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/assistant/tooltest"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

func TestAFloodWaitsForItsAnswersToBeRead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const flood = 2 * maxOwed
		var ran atomic.Int32
		p := openPipe(t, tooltest.Catalog(tooltest.New("count", pluginsdk.Read, func(context.Context, []byte) ([]byte, error) {
			ran.Add(1)
			return []byte("{}"), nil
		})))
		go func() {
			for id := range flood {
				p.send(callLine(id, "count", "{}"))
			}
		}()
		time.Sleep(time.Minute)
		if ran.Load() != maxOwed {
			t.Errorf("%d calls ran while nothing was read", ran.Load())
		}
		for range flood {
			p.expect(`"structuredContent":{}}`)
		}
	})
}

func TestACancellationIsReadPastTooManyCalls(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := openPipe(t, tooltest.Catalog(tooltest.New("endless", pluginsdk.Read, func(ctx context.Context, _ []byte) ([]byte, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		})))
		for id := range maxOwed {
			p.send(callLine(id, "endless", "{}"))
		}
		p.ask(callLine(`"more"`, "endless", "{}"), "too many requests")
		p.send(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":7}}`)
		synctest.Wait()
		p.ask(`{"jsonrpc":"2.0","id":"ping","method":"ping"}`, `"result":{}`)
		p.stop()
	})
}

func TestUnreadResultsAreDroppedPastTheLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const size, calls = 4 << 20, 40
		out := &watchedWriter{}
		out.since.Store(time.Now().UnixNano())
		unread := &newOutbox(nil).backlog
		unread.out = out
		var kept, dropped atomic.Int32
		read := make(chan struct{})
		for range calls {
			go func() {
				var s seat
				if unread.enter(t.Context(), &s, size) != nil {
					dropped.Add(1)
					return
				}
				<-read
				kept.Add(1)
				unread.leave(&s)
			}()
		}
		time.Sleep(stallTime / 2)
		if dropped.Load() > 0 {
			t.Errorf("%d results were dropped for a short pause", dropped.Load())
		}
		time.Sleep(time.Minute)
		out.since.Store(0)
		close(read)
		time.Sleep(time.Minute)
		if want := int32((roomSize + maxWaitingUnread) / size); kept.Load() != want || dropped.Load() != calls-want || unread.waiting.Load() != 0 {
			t.Errorf("kept %d, dropped %d, and %d bytes wait", kept.Load(), dropped.Load(), unread.waiting.Load())
		}
	})
}

func TestASignalEndsASessionThatNobodyReads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := openPipe(t, tooltest.Catalog(constant("large", catalog.Plugin, `"`+strings.Repeat("x", 2*smallAnswer)+`"`)))
		p.send(callLine(1, "large", "{}"))
		synctest.Wait()
		p.stop()
		if err := <-p.served; err == nil || !strings.Contains(err.Error(), "stopped reading") {
			t.Error(err)
		}
		_, _ = io.Copy(io.Discard, p.out)
	})
}
