package server

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/pluginhost/pluginhost/assistant/chat/modeltest"
	"github.com/pluginhost/pluginhost/internal/browsertest"
)

// page drives the console as a person does: by what is shown, the mouse and the keys.
type page struct {
	t   *testing.T
	tab context.Context
	url string
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.tab, 40*time.Second)
	defer cancel()
	if err := chromedp.Do(ctx, steps...); err != nil {
		shown, _ := chromedp.Run(p.tab, chromedp.Text(chromedp.CSS("body")))
		p.t.Fatalf("%v; the page shows:\n%s", err, shown)
	}
}

// open follows a link of the page.
func (p page) open(routes ...string) {
	p.t.Helper()
	for _, route := range routes {
		p.click(`a[href="#/` + route + `"]`)
	}
}

func (p page) click(selector string) { p.t.Helper(); p.do(chromedp.Click(chromedp.CSS(selector))) }

func (p page) press(label string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.Search("//button[.='" + label + "']")))
}

func (p page) typeIn(selector, keys string) {
	p.t.Helper()
	p.do(chromedp.SendKeys(chromedp.CSS(selector), keys))
}

func (p page) has(selector string) { p.t.Helper(); p.do(chromedp.WaitReady(chromedp.CSS(selector))) }

// shows waits until an element of the class holds each text. It then fails if any text has become an element.
func (p page) shows(class string, texts ...string) {
	p.t.Helper()
	for _, text := range texts {
		p.do(chromedp.WaitReady(chromedp.Search(fmt.Sprintf("//*[contains(concat(' ', @class, ' '), ' %s ')][contains(., '%s')]", class, text))))
	}
	p.do(chromedp.WaitNotPresent(chromedp.CSS("hr")))
}

func TestConsoleInChromium(t *testing.T) {
	model := modeltest.Start(t,
		modeltest.Calls("plugin_com_example_markup_show", `{}`, "<hr id=tool>", `<hr id=arguments>`), modeltest.Text("Done <hr id=model>"),
		modeltest.Status(500, `{"error":{"message":"<hr id=failure>"}}`))
	s := startSite(t, Config{Model: model.Client()})
	upload, form := s.rulerUpload()
	s.send("POST", "/api/plugins/install", upload, "Content-Type", form).expect(t, 201)
	tab := browsertest.Start(t)
	messages := chromedp.Console(tab)
	complaints := make(chan string, 100)
	go func() {
		for message, err := range messages {
			if err == nil && message.Source != "network" && (message.IsException() || message.Type == "error") && len(complaints) < cap(complaints) {
				complaints <- message.Text
			}
		}
	}()
	step := func(name string, act func(p page)) {
		if !t.Run(name, func(t *testing.T) { act(page{t, tab, s.URL()}) }) {
			t.FailNow() // each step starts where the last one ended
		}
	}

	link := s.ConsoleLink()
	step("the link signs in, and leaves the address", func(p page) {
		p.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate(link))
		p.shows("rows", "Shop", "dev", "notes", "<hr id=name>", "<hr id=ruler>")
		if address, _ := chromedp.Run(tab, chromedp.Location()); address != p.url+"/#/plugins" {
			p.t.Errorf("the address is %s", address)
		}
	})
	step("a broken plugin says why", func(p page) {
		p.open("plugins/plugin/com.example.broken")
		p.shows("notice", "index.js:1", "no licence file <hr id=cause>")
	})
	step("the switches work, from the keyboard too", func(p page) {
		p.do(chromedp.KeyEvent("/"))
		p.has("input[type=search]:focus")
		// chromedp types a key even if the page has taken it.
		p.do(chromedp.KeyEvent(kb.Backspace+"spare"), chromedp.WaitNotPresent(chromedp.CSS(`[data-id="com.example.shop"]`)), chromedp.KeyEvent(kb.ArrowDown+kb.Tab+kb.Enter))
		p.has(`[data-id="com.example.spare"] [aria-checked=true]`)
		s.send("POST", invokePath, `{"tool":"plugin_com_example_spare_run"}`).expect(p.t, 200)
		p.typeIn("input[type=search]", kb.End+strings.Repeat(kb.Backspace, len("spare")))

		p.click(`[data-id=ruler] [role=switch]`)
		p.has(`[data-id=ruler] [aria-checked=true]`)
		p.click(`[data-id=notes] [role=switch]`)
		p.has("dialog[open]")
		s.send("GET", addonsPath, "").expect(p.t, 200, `"enabled":false`)
		p.press("Enable")
		p.has(`[data-id=notes] [aria-checked=true]`)
	})
	step("a tool runs from its form", func(p page) {
		p.open("tools", "tools/plugin_com_example_shop_measure")
		p.press("Run")
		p.shows("problem", "required")
		p.typeIn("[name=count]", "03")
		p.typeIn("[name=exact]", "f")
		p.typeIn("[name=note]", "a b")
		p.press("+ Add")
		p.typeIn(`[name="points.0.x"]`, "-.5")
		p.typeIn("[name=extra]", "[1")
		p.press("Run")
		p.shows("problem", "not JSON")
		p.typeIn("[name=extra]", "]")
		p.press("Run")
		p.shows("result", "{count:3,exact:false,note:a b,points:[{x:-0.5}],extra:[1],unit:mm}", "s round trip")
	})
	step("a write runs only when it is approved", func(p page) {
		p.open("tools/plugin_com_example_shop_save")
		p.typeIn("[name=serial]", "12345678901234567890")
		p.press("Run")
		p.shows("approval", `"serial": 12345678901234567890`, `"copies": 2`)
		p.press("Reject")
		p.shows("result", "rejected")
		p.press("Run")
		p.press("Approve once")
		p.shows("result", `"saves": 1`)
	})
	step("markup is text in the playground and the log", func(p page) {
		p.open("tools/plugin_com_example_markup_show")
		p.shows("detail", "<hr id=name>", "<hr id=description>", "<hr id=property>", "<hr id=help>", "<hr id=option>")
		p.press("Run")
		p.shows("approval", "<hr id=name>", "<hr id=description>", "<hr id=option>")
		p.press("Approve once")
		p.shows("result", `<hr id=result>\u202e`)
		p.open("plugins/plugin/com.example.markup")
		p.shows("log", "<hr id=log>")
	})
	step("the log is live", func(p page) {
		p.open("plugins/plugin/com.example.shop")
		p.shows("log", "measuring 3")
		s.send("POST", invokePath, `{"tool":"plugin_com_example_shop_measure","input":{"count":77}}`).expect(p.t, 200)
		p.shows("log", "measuring 77")
	})
	step("the chat asks, and the model's markup is text", func(p page) {
		p.open("chat")
		p.typeIn(".composer textarea", "Show <hr id=user>"+kb.Enter)
		p.shows("approval", "<hr id=option>")
		p.open("calls") // the question outlives this
		p.shows("page", "save Shop", "<hr id=name>", "rejected", "owner:console")
		p.has(".plot circle")
		p.open("chat")
		p.press("Approve once")
		p.shows("transcript", "Show <hr id=user>", "approved", "<hr id=result>", "<hr id=tool>", "<hr id=arguments>", "Done <hr id=model>")
		p.has(".composer .primary")
		p.typeIn(".composer textarea", "Again"+kb.Enter)
		p.shows("notice", "<hr id=failure>")
	})
	step("a used link is refused, and the token signs in", func(p page) {
		p.press("Sign out")
		p.has("#token")
		p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(link))
		p.shows("notice", "used already")
		p.typeIn("#token", ownerToken+kb.Enter)
		p.shows("rows", "Shop")
	})

	for len(complaints) > 0 {
		t.Errorf("the browser complained: %s", <-complaints)
	}
	if trail := s.auditTrail(); strings.Count(trail, `"approval":"approved"`) != 3 || strings.Count(trail, `"approval":"rejected"`) != 1 {
		t.Errorf("the audit log holds\n%s", trail)
	}
}

func TestTheConsoleHasAStrictPolicy(t *testing.T) {
	policy := start(t, Config{}).send("GET", "/", "", "Authorization", "").expect(t, 200, "<!doctype html>").header.Get("Content-Security-Policy")
	for _, want := range []string{"default-src 'none'", "script-src 'self';", "frame-ancestors 'none'", "require-trusted-types-for"} {
		if !strings.Contains(policy, want) {
			t.Errorf("no %s in %s", want, policy)
		}
	}
}
