// Package browsertest drives a headless Chromium or Firefox as a person does:
// by what is shown, the mouse and the keys. Neither can reach another machine by name.
package browsertest

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// The keys that are not text, for Keys and Type.
const (
	Enter     = "\r"
	Tab       = "\t"
	ArrowDown = "\u0301" // as chromedp has it
)

const (
	// patience bounds a whole browser, and waitLimit one wait, so that what never comes fails the test.
	patience  = 5 * time.Minute
	waitLimit = 40 * time.Second
	// clickGap is long enough for a page to change between two clicks, as it does for a person.
	clickGap = 200 * time.Millisecond
)

//go:embed page.js
var pageFunctions string

// driver is a browser's current tab.
type driver interface {
	navigate(url string) error
	reload() error
	openTab() error
	resize(width, height int) error
	evaluate(expression string) (json.RawMessage, error)
	// click presses the mouse once for each of counts, clickGap apart. A count is the system's: 2 ends a double click.
	click(at Point, counts ...int) error
	keys(keys string) error
	screenshot() ([]byte, error)
}

// Point is a place in the window.
type Point struct{ X, Y int }

// Page is a browser's current tab. Its methods take CSS selectors, wait for
// what they need, and fail the test with the page's text if it never comes.
type Page struct {
	t         testing.TB
	driver    driver
	downloads string
}

// For returns the same page for a subtest.
func (p Page) For(t testing.TB) Page {
	p.t = t
	return p
}

func (p Page) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p Page) call(function string, arguments ...any) (json.RawMessage, error) {
	encoded, _ := json.Marshal(append([]any{}, arguments...)) // strings and numbers always encode
	return p.driver.evaluate(fmt.Sprintf("%s.%s(...%s)", pageFunctions, function, encoded))
}

func (p Page) until(what string, isSo func() bool) {
	p.t.Helper()
	for deadline := time.Now().Add(waitLimit); !isSo(); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			var text string
			shown, err := p.call("property", "body", "innerText")
			_ = json.Unmarshal(shown, &text)
			p.Screenshot("failure")
			p.t.Fatalf("waited in vain for %s (%v). The page shows:\n%.3000s", what, err, text)
		}
	}
}

// await calls a function of page.js until it gives more than null. An error may be only a page that is loading.
func (p Page) await(function string, arguments ...any) (result json.RawMessage) {
	p.t.Helper()
	p.until(fmt.Sprintf("%s %v", function, arguments), func() bool {
		var err error
		result, err = p.call(function, arguments...)
		return err == nil && len(result) > 0 && string(result) != "null"
	})
	return result
}

// Open loads an address anew, even if only its fragment differs from the present one.
func (p Page) Open(url string) {
	p.t.Helper()
	p.must(p.driver.navigate("about:blank"))
	p.must(p.driver.navigate(url))
}

// Reload loads the page again.
func (p Page) Reload() { p.t.Helper(); p.must(p.driver.reload()) }

// OpenTab goes on in a new tab, and leaves the present one open.
func (p Page) OpenTab(url string) {
	p.t.Helper()
	p.must(p.driver.openTab())
	p.must(p.driver.navigate(url))
}

// Resize sets the size of the window.
func (p Page) Resize(width, height int) { p.t.Helper(); p.must(p.driver.resize(width, height)) }

// Find scrolls to an element that can be clicked, and returns its middle. label, unless it is empty, is its whole text.
func (p Page) Find(selector, label string) (at Point) {
	p.t.Helper()
	p.must(json.Unmarshal(p.await("point", selector, label), &at))
	return at
}

// DoubleClick clicks twice, on whatever is there each time.
func (p Page) DoubleClick(at Point) { p.t.Helper(); p.must(p.driver.click(at, 1, 2)) }

// DoubleTap is a DoubleClick that the system takes for two single ones. Firefox counts for itself.
func (p Page) DoubleTap(at Point) { p.t.Helper(); p.must(p.driver.click(at, 1, 1)) }

// Click clicks an element.
func (p Page) Click(selector string) { p.t.Helper(); p.must(p.driver.click(p.Find(selector, ""), 1)) }

// Press clicks the button with that text. A key goes first, to show that this is not the end of a double click.
func (p Page) Press(label string) {
	p.t.Helper()
	at := p.Find("button", label)
	p.Keys(shift)
	p.must(p.driver.click(at, 1))
}

const shift = "\u010d"

// Keys presses keys, wherever the focus is.
func (p Page) Keys(keys string) { p.t.Helper(); p.must(p.driver.keys(keys)) }

// Type presses keys in a field.
func (p Page) Type(selector, keys string) {
	p.t.Helper()
	p.await("focus", selector, false)
	p.Keys(keys)
}

// Replace types over what a field holds.
func (p Page) Replace(selector, keys string) {
	p.t.Helper()
	p.await("focus", selector, true)
	p.Keys(keys)
}

// ScrollToTop scrolls an element that has more content than room.
func (p Page) ScrollToTop(selector string) { p.t.Helper(); p.await("scrollToTop", selector) }

// Shows waits until each text is in some element that matches.
func (p Page) Shows(selector string, texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.await("shows", selector, text)
	}
}

// Has waits until some element matches.
func (p Page) Has(selector string) { p.t.Helper(); p.Shows(selector, "") }

// Lacks waits until no element matches.
func (p Page) Lacks(selector string) { p.t.Helper(); p.Count(selector, 0) }

// Count waits until that many elements match.
func (p Page) Count(selector string, count int) { p.t.Helper(); p.await("count", selector, count) }

// Holds waits until a field has the value.
func (p Page) Holds(selector, value string) { p.t.Helper(); p.await("holds", selector, value) }

// InView waits until an element can be seen without scrolling.
func (p Page) InView(selector string) { p.t.Helper(); p.await("isInView", selector) }

// Measure waits until a property of an element, such as offsetHeight, is at least a number.
func (p Page) Measure(selector, property string, least float64) {
	p.t.Helper()
	p.until(fmt.Sprint(property, " of ", selector, " to reach ", least), func() bool {
		var number float64
		return json.Unmarshal(p.await("property", selector, property), &number) == nil && number >= least
	})
}

// IsAt waits until the page has the address.
func (p Page) IsAt(url string) {
	p.t.Helper()
	p.until("the address "+url, func() bool {
		var address string
		return json.Unmarshal(p.await("address"), &address) == nil && address == url
	})
}

// Downloaded waits until the browser has saved a file with that content.
func (p Page) Downloaded(name, content string) {
	p.t.Helper()
	p.until("the download "+name, func() bool {
		saved, err := os.ReadFile(filepath.Join(p.downloads, name))
		return err == nil && string(saved) == content
	})
}

// Screenshot saves NAME.png in the folder that the variable SCREENSHOTS names, if it is set.
func (p Page) Screenshot(name string) {
	p.t.Helper()
	if dir := os.Getenv("SCREENSHOTS"); dir != "" {
		png, err := p.driver.screenshot()
		p.must(err)
		p.must(os.WriteFile(filepath.Join(dir, name+".png"), png, 0o644))
	}
}

// find skips the test if none of the programs is installed, or fails it if CI is "true".
func find(t testing.TB, names ...string) string {
	t.Helper()
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("CI") == "true" {
		t.Fatal(names[0], "is not on the PATH")
	}
	t.Skip(names[0], "is not on the PATH")
	return ""
}
