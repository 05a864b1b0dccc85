package extensions_test

import (
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/assistant/extensions"
)

func TestAFaultedPluginStaysSoAndShowsItsBadFix(t *testing.T) {
	s := newSite(t)
	const id = "com.crashes"
	s.drop(id, "one")
	s.list(id)
	s.start(true)
	s.fault(id)
	for _, name := range []string{".index.js.swp", "index.js~", "unused.js"} {
		s.save(id+"/"+name, nil)
	}
	s.outlastAChange(id)
	s.saveModule(id+"/index.js", "syntax error")
	s.comesToFail(id, "index.js:2:")
	status := s.Plugin(id)
	if status.State != extensions.Faulted || !strings.Contains(status.Error, "3 crashes") || s.logged("keeps serving") > 0 {
		t.Errorf("got %+v, and %d claims that it serves", status, s.logged("keeps serving"))
	}
}

func TestStatusAndLogOfAPluginThatHasNotLoaded(t *testing.T) {
	s := newSite(t)
	const id = "com.starting"
	s.start(true)
	s.drop(id, "hangs")
	s.list(id)
	s.comesToLog("hanging")
	if status := s.Plugin(id); status.State != extensions.Loading || status.Error != "" {
		t.Errorf("got %+v", status)
	}
	s.saveModule(id+"/index.js", "throws")
	s.comesToFail(id, "no licence")
	if lines := s.PluginLog(id); len(lines) == 0 || lines[len(lines)-1].Message != "looking for a licence" {
		t.Errorf("its log is %+v", lines)
	}
}
