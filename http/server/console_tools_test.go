package server

import "github.com/pluginhost/pluginhost/internal/browsertest"

func forms(v *visit) {
	v.enableLathe()
	v.enter("tools", "tools/plugin_com_example_lathe_order")
	v.Shows(".prose", "⚠️ Returns")
	v.Press("Run")
	v.Has("[name=title][aria-invalid=true]:focus")
	v.Count(".problem", 1)
	v.audited(`"event":"call"`, 0)

	// What reads "(default)" is what is sent.
	v.Keys("a b")
	v.Lacks(".problem")
	v.Press("Run")
	v.Shows(".result", `{"title":"a b","folder":"inbox","copies":2,"unit":"mm","rush":false,"tags":["new"]}`)

	v.Type("[name=copies]", "0")
	v.Type("select[name=finish]", "F")
	v.Type(`[name="stock.length"]`, "-.5")
	v.Press("Make it empty")
	for _, list := range []string{"grid", "grid.0", "grid.0", "grid", "grid.1"} {
		v.Type(`[aria-label="Add to `+list+`"]`, " ")
	}
	v.Type(`[name="grid.0.0"]`, "01")
	v.Type(`[name="grid.0.1"]`, "10")
	v.Type(`fieldset[name="grid.1"] [name="grid.1.0"]`, "x")
	v.Press("Run")
	v.Shows(".problem", "Write a number")
	v.Lacks(".result")

	// The server's problems are at their fields, and each goes when its field is edited.
	v.Replace(`[name="grid.1.0"]`, "3")
	v.Press("Run")
	v.Has(`[name="grid.0.1"][aria-invalid=true]`)
	v.Has("[name=copies][aria-invalid=true]")
	v.Lacks(".json")
	v.Screenshot("form")
	v.Replace("[name=copies]", "4")
	v.Count(".problem", 1)
	v.Replace(`[name="grid.0.1"]`, "2")

	v.follow("calls")
	v.Reload()
	v.follow("tools", "tools/plugin_com_example_lathe_order")
	v.Press("Run")
	v.Shows(".result", `"copies":4,"unit":"mm","rush":false,"finish":"f","tags":[],"grid":[[1,2],[3]],"stock":{"metal":"steel","length":-0.5}}`)
}

func formsAndJSON(v *visit) {
	v.enter("tools", "tools/plugin_com_example_shop_measure")
	v.Type("[name=note]", "a")
	v.Press("JSON")
	v.Holds(".source", "{\n  \"note\": \"a\"\n}")
	v.Replace(".source", `{"count":3,"note":"","unit":"in","origin":{},"points":[{"x":1}],"more":1`)
	v.Press("Form")
	v.Shows(".notice", "not JSON")
	v.Type(".source", "}")
	v.Press("Form")
	v.Holds("[name=count]", "3")
	v.Type(`[name="points.0.y"]`, "2")
	v.Screenshot("form-from-json")
	v.Press("Run")
	v.Shows(".result", "{count:3,unit:in,note:,origin:{},points:[{x:1,y:2}],more:1}")

	v.follow("plugins/plugin/com.example.shop")
	v.Shows(".log", "measuring 3")
	v.site.send("POST", invokePath, `{"tool":"plugin_com_example_shop_measure","input":{"count":77}}`).expect(v.t, 200)
	v.Shows(".log", "measuring 77")
}

func writes(v *visit) {
	v.enableLathe()
	v.enter("tools", "tools/plugin_com_example_shop_save")
	v.Type("[name=serial]", "40.0"+browsertest.Enter)
	v.Shows(".approval", `"serial": 40.0`, `"copies": 2`)
	v.Press("Reject")
	v.Shows(".result", "rejected")
	v.Press("Run")
	v.Press("Stop")
	v.Shows(".result", "did not run")
	v.audited(`"approval":"approved"`, 0)

	// Once approved, it runs to its end through Stop, another page and a reload, and says how it ended.
	v.follow("tools/plugin_com_example_lathe_turn")
	v.Press("Run")
	v.Press("Approve once")
	v.Shows(".progress", "3 of 4 · <hr id=progress>")
	v.Press("Stop")
	v.Shows(".answer", "runs to its end")
	v.Screenshot("progress")
	v.follow("plugins")
	v.Reload()
	v.invoke("lathe_release")
	v.follow("tools", "tools/plugin_com_example_lathe_turn")
	v.Shows(".result", `"turned": 1`)
	v.Shows(".result .badge", "ok")
}

func markupIsText(v *visit) {
	v.enter("tools", "tools/plugin_com_example_markup_show")
	v.Shows(".detail", "<hr id=name>", "<hr id=description>", "<hr id=property>", "<hr id=help>", "<hr id=option>")
	v.Press("Run")
	v.Shows(".approval", "<hr id=name>", "<hr id=description>", "<hr id=option>")
	v.Press("Approve once")
	v.Shows(".result", `<hr id=result>\u202e`)
	v.follow("plugins/plugin/com.example.markup")
	v.Shows(".log", "<hr id=log>")
}

func imagesAndFiles(v *visit) {
	v.enableLathe()
	v.enter("tools", "tools/plugin_com_example_lathe_draw")
	v.Press("Run")
	v.Measure(`img[alt="dot.png"]`, "naturalWidth", 1)
	v.Measure(`img[alt="plan.svg"][src^="data:"]`, "naturalWidth", 240)
	v.Shows(".result .json", `"holes": 6`)
	v.Screenshot("result")
	v.Click(`[aria-label="Download drill.nc"]`)
	v.Downloaded("drill.nc", "G21\nG90 (ø6)\n")
	v.Click(`[aria-label="Download blank.bin"]`)
	v.Downloaded("blank.bin", "\x00\xff\x80")
	if v.Lacks(".result :is(svg, script, iframe, object, embed)"); v.touched.Load() {
		v.t.Error("the SVG made a request")
	}
}
