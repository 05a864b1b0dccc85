package browsertest

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
)

// Start launches Chromium, and returns the chromedp context of a blank tab.
// The browser ends with the test. It is costly: share one between subtests.
// Without Chromium the test is skipped, or fails if CI is "true".
func Start(t testing.TB) context.Context {
	t.Helper()
	allocator, release := chromedp.NewExecAllocator(context.Background(),
		chromedp.ExecPath(find(t, "chromium", "chromium-browser", "google-chrome")),
		chromedp.StartTimeout(patience),
		chromedp.Flag("headless", true),
		chromedp.Flag("disable-gpu", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-first-run", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"),
		chromedp.Flag("no-sandbox", os.Getuid() == 0), // Chromium's sandbox refuses root
	)
	t.Cleanup(release)
	tab, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	if err := chromedp.Do(tab); err != nil {
		t.Fatalf("Chromium did not start: %v", err)
	}
	ctx, cancel := context.WithTimeout(tab, patience)
	t.Cleanup(cancel)
	return ctx
}

// Chromium is Start for a test that drives a Page. The test fails if its first tab throws or logs an error.
func Chromium(t testing.TB) Page {
	t.Helper()
	var watching sync.WaitGroup
	t.Cleanup(watching.Wait) // after the browser has ended
	downloads := t.TempDir()
	c := &chromium{t: t, tab: Start(t)}
	messages := chromedp.Console(c.tab)
	watching.Go(func() {
		for message, err := range messages {
			if err == nil && message.Source != "network" && (message.IsException() || message.Type == "error") {
				t.Errorf("the browser complained: %s", message.Text)
			}
		}
	})
	page := Page{t, c, downloads}
	_, err := chromedp.CallBrowser(c.tab, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "allow", DownloadPath: downloads})
	page.must(err)
	return page
}

type chromium struct {
	t   testing.TB
	tab context.Context
}

func (c *chromium) navigate(url string) error { return chromedp.Do(c.tab, chromedp.Navigate(url)) }

func (c *chromium) reload() error { return chromedp.Do(c.tab, chromedp.Reload()) }

func (c *chromium) openTab() error {
	var closeTab context.CancelFunc
	c.tab, closeTab = chromedp.NewContext(c.tab)
	c.t.Cleanup(closeTab)
	return chromedp.Do(c.tab)
}

func (c *chromium) resize(width, height int) error {
	return chromedp.Do(c.tab, chromedp.EmulateViewport(int64(width), int64(height)))
}

func (c *chromium) evaluate(expression string) (json.RawMessage, error) {
	return chromedp.Run(c.tab, chromedp.Evaluate[json.RawMessage](expression))
}

func (c *chromium) click(at Point, counts ...int) (err error) {
	first := time.Now()
	for i, count := range counts {
		due := first.Add(time.Duration(i) * clickGap)
		time.Sleep(time.Until(due))
		// The page gets the time at which the click was due, however busy the machine is.
		stamp := func(event *input.DispatchMouseEventParams) {
			event.Timestamp = input.TimeSinceEpoch(float64(due.UnixMicro()) / 1e6)
		}
		err = errors.Join(err, chromedp.Do(c.tab, chromedp.MouseClickXY(float64(at.X), float64(at.Y), chromedp.ClickCount(count), stamp)))
	}
	return err
}

func (c *chromium) keys(keys string) error { return chromedp.Do(c.tab, chromedp.KeyEvent(keys)) }

func (c *chromium) screenshot() ([]byte, error) {
	return chromedp.Run(c.tab, chromedp.CaptureScreenshot())
}
