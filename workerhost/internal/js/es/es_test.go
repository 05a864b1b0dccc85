package es_test

import (
	"runtime"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jstest"
)

// The expected values are Bun's, from jstest/record.js.
func TestMatchesBun(t *testing.T) {
	for _, name := range []string{"builtins", "json", "sort"} {
		t.Run(name, func(t *testing.T) { jstest.Probes(t, "testdata/"+name+".js") })
	}
}

func TestDatesMatchBun(t *testing.T) {
	zone, err := time.LoadLocation("America/Santiago")
	if err != nil {
		t.Fatal(err)
	}
	defer func(local *time.Location) { time.Local = local }(time.Local)
	time.Local = zone
	jstest.Probes(t, "testdata/dates.js")
}

func TestWeakTargetsAreCollected(t *testing.T) {
	p := jstest.Load(t, "testdata/weak.js")
	runtime.GC()
	if got := p.Call(t, "alive"); got != "[true,true]" {
		t.Errorf("before the task ends, alive = %s", got)
	}
	p.Call(t, "nextTask")
	runtime.GC()
	if got := p.Call(t, "alive"); got != "[true,false]" {
		t.Errorf("after the task, alive = %s", got)
	}
	if got := p.Call(t, "finalized"); got != `["dropped"]` {
		t.Errorf("finalized = %s", got)
	}
}
