package server

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/pluginhost/pluginhost/assistant/audit"
	"github.com/pluginhost/pluginhost/assistant/catalog"
	"github.com/pluginhost/pluginhost/internal/browsertest"
)

func signingInAndOut(v *visit) {
	link := v.link()
	v.offline.Store(true)
	v.Open(link)
	v.Shows(".notice", "does not answer")
	v.offline.Store(false)
	v.Press("Try again")
	v.Shows(".rows", "Shop")
	v.IsAt(v.url + "/#/plugins")

	v.offline.Store(true)
	v.Press("Sign out")
	v.Shows(".toast", "still signed in")
	v.offline.Store(false)
	v.Press("Sign out")
	v.Has("#token")
	if left := len(v.site.sessions.expiries); left > 0 {
		v.t.Errorf("%d sessions live on", left)
	}

	v.Open(link)
	v.Shows(".notice", "used already")
	for _, reopen := range []bool{false, true} {
		v.Type("#token", ownerToken+browsertest.Enter)
		if v.Has(".rows"); reopen {
			v.Open(link)
		}
		v.Press("Sign out")
		v.Has("#token")
		v.Lacks(".notice")
	}
}

func switches(v *visit) {
	const lathe, spare = `[data-id="com.example.lathe"] `, `[data-id="com.example.spare"] `
	upload, form := v.site.rulerUpload()
	v.site.send("POST", "/api/plugins/install", upload, "Content-Type", form).expect(v.t, 201)
	v.enter("plugins/plugin/com.example.broken")
	v.Shows(".rows", "Shop", "dev", "notes", "<hr id=name>", "<hr id=ruler>")
	v.Shows(".notice", "index.js:1", "no licence file <hr id=cause>")
	v.Screenshot("plugins")

	// A double click switches one plugin, once, and its row stays.
	v.Click("button[value=off]")
	v.DoubleTap(v.Find(lathe+"[role=switch]", ""))
	v.Has(lathe + "[aria-checked=true][aria-busy=false]")
	v.audited(`"event":"enable"`, 1)
	v.audited(`"event":"disable"`, 0)

	// Tab and Space reach the switch of the row that was arrowed to.
	v.Type("input[type=search]", browsertest.ArrowDown+browsertest.ArrowDown+browsertest.Tab+" ")
	v.Has(spare + "[aria-checked=true]")
	v.invoke("spare_run")
	v.Click("[data-id=ruler] [role=switch]")
	v.Has("[data-id=ruler] [aria-checked=true]")

	v.follow("tools", "plugins")
	v.Has("button[value=off][aria-pressed=true]")
	v.Lacks(lathe)
	v.Keys("/")
	v.Has("input[type=search]:focus")
}

func aToolsSwitch(v *visit) {
	const measure = "[data-tool=measure] "
	v.site.send("PUT", pluginsPath+"/com.example.shop/limits", `{"memoryMB":300}`).expect(v.t, 200)
	v.enter("plugins/plugin/com.example.shop")
	v.Shows(".detail", "memoryMB 300")
	v.Click(measure + "[role=switch]")
	v.Has(measure + "[aria-checked=false][aria-busy=false]")
	v.Screenshot("tool-off")
	v.audited(`"event":"disable_tool"`, 1)
	v.site.send("POST", invokePath, `{"tool":"plugin_com_example_shop_measure"}`).expect(v.t, 400)
	v.Keys(" ")
	v.Has(measure + "a[href]")
}

func placesOfFaults(v *visit) {
	must(v.t, os.Remove(filepath.Join(v.site.dataDir, "plugins", "com.example.shop", "index.js")))
	v.site.add("testdata/faults.txtar")
	v.site.send("PUT", pluginsPath+"/com.example.shop/limits", `{"toolTimeout":"1s"}`).expect(v.t, 200)
	v.enter("plugins/plugin/com.example.shop")
	v.site.send("POST", invokePath, `{"tool":"plugin_com_example_shop_measure","input":{"count":1}}`).expect(v.t, 200, `"error":"too few"`)
	v.site.send("POST", invokePath, `{"tool":"plugin_com_example_shop_measure","input":{"count":2}}`).expect(v.t, 200, "timed out after 1s")
	v.Shows(".log", "at measure (index.js:3:", "at spin (index.js:8:")
}

func aSmallScreen(v *visit) {
	const spare = `a[href="#/plugins/plugin/com.example.spare"]`
	v.Resize(390, 360)
	v.enter()
	v.Measure("[role=switch]", "offsetWidth", 44)
	v.Measure("[role=switch]", "offsetHeight", 44)
	v.Screenshot("small")
	v.Type(spare, browsertest.Enter)
	v.Has(".detail:focus")
	v.Keys(browsertest.Tab + browsertest.Enter) // "← All"
	v.InView(spare + ":focus")
}

func addonConsent(v *visit) {
	first, twin := v.site.addonDir("addon"), v.site.addonDir("twin")
	v.t.Setenv("AAMIO_ADDONS", strings.Join([]string{first, twin, v.site.addonDir("failing")}, ","))
	v.enter()
	v.Click("[data-id=notes] + [data-id=notes] [role=switch]")
	v.Shows("dialog[open]", "the name notes is taken")
	v.Lacks("dialog .primary")
	v.Press("Cancel")

	v.Click("[data-id=failing] [role=switch]")
	v.Press("Enable")
	v.Shows("dialog[open] .notice", "No module named <hr id=stderr>")
	v.Screenshot("consent-failed")
	v.Press("Cancel")

	v.Click("[data-id=notes] [role=switch]")
	v.Shows("dialog[open]", first, "echo '{", "1.0.0", "aamio_addon_notes_read", "NOTES_HOME")
	manifest := filepath.Join(first, "aamio-addon.json")
	reviewed, err := os.ReadFile(manifest)
	must(v.t, err)
	must(v.t, os.WriteFile(manifest, []byte(strings.Replace(string(reviewed), "NOTES_HOME", "AWS_SECRET", 1)), 0o644))
	v.Press("Enable")
	v.Shows("dialog .notice", "changed since you reviewed")
	v.audited(`"event":"enable"`, 0)
	v.Press("Review again")
	v.Shows("dialog", "AWS_SECRET")
	v.Screenshot("consent")
	v.Press("Enable")
	v.Has("[data-id=notes]:has([aria-checked=true]) + [data-id=notes] [aria-checked=false]")
}

func aBrokenList(v *visit) {
	plugins := filepath.Join(v.site.dataDir, "plugins")
	setList := func(text string) {
		must(v.t, os.WriteFile(filepath.Join(plugins, "enabled.json"), []byte(text), 0o644))
		must(v.t, v.site.config.Extensions.Load(v.t.Context()))
	}
	setList(`[]`)
	setList(`["com.example.shop",`)
	v.enter()
	v.Shows("nav .badge", "1")
	v.Shows(".detail .notice", "enabled.json:1")
	v.Press("Problems 1")
	v.Lacks(".none")

	v.Click("button[value=all]")
	v.Click(`[data-id="com.example.spare"] [role=switch]`)
	v.Shows(".toast", "enabled.json:1")
	v.Screenshot("broken-list")
	must(v.t, os.RemoveAll(plugins))
	must(v.t, v.site.config.Extensions.Load(v.t.Context()))
	v.Shows("button[value=problems]", "Problems 0")
	v.Lacks(".toast")

	v.t.Setenv("AAMIO_ADDONS", "")
	v.Reload()
	v.Shows(".empty pre", "install com.example.hello --data-dir '/srv/my data' --state-dir /srv/state")
}

func calls(v *visit) {
	_, bridge := v.site.newBridgeToken(`{"name":"<hr id=token>"}`)
	v.site.send("POST", invokePath, `{"tool":"plugin_com_example_shop_measure"}`, bridge...).expect(v.t, 200)
	otherProcess := audit.Open(v.site.dataDir, slog.Default())
	otherProcess.Call(catalog.Record{
		Tool: catalog.Identity{Name: "plugin_gone_away"}, Interface: "mcp", Outcome: catalog.OK, Began: time.Date(2021, 6, 15, 12, 0, 0, 0, time.UTC),
	})
	otherProcess.Flush()
	v.enter("calls")
	v.Shows("tbody tr:first-child", "measure Shop", "<hr id=token>", "invalid")
	v.Shows("tbody tr:last-child", "plugin_gone_away", "mcp", "2021")
	v.Count(".plot circle", 2)
	v.Screenshot("calls")
}
