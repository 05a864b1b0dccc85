// Package browsertest gives tests a headless Chromium.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// patience bounds a whole test, so that a wait for something that never comes fails it.
const patience = 3 * time.Minute

// Start launches Chromium, and returns the chromedp context of a blank tab.
// The browser ends with the test. It is costly: share one between subtests.
// Without Chromium the test is skipped, or fails if CI is "true".
func Start(t testing.TB) context.Context {
	t.Helper()
	allocator, release := chromedp.NewExecAllocator(context.Background(),
		chromedp.ExecPath(find(t)),
		chromedp.StartTimeout(patience),
		chromedp.Flag("headless", true),
		chromedp.Flag("disable-gpu", true),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-first-run", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true),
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

func find(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal("chromium is not on the PATH")
	}
	t.Skip("chromium is not on the PATH")
	return ""
}
