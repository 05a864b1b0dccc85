package worker

import (
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/js"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

const maxProfiledFunctions = 20

// profiling is the profile that is under way, if call is set. A process can have only one.
type profiling struct {
	call  *call
	began time.Time
	stop  func() ([]js.FunctionTime, int)
}

func (w *worker) startProfile(c *call) {
	if w.profiling.call == nil {
		w.profiling = profiling{call: c, began: time.Now(), stop: w.module.StartProfile()}
	}
}

// endProfile sends the profile as a log entry, which also reaches the host when the call has timed out.
func (w *worker) endProfile() {
	ended := w.profiling
	if ended.call == nil {
		return
	}
	w.profiling = profiling{}
	profile := &wire.Profile{Micros: time.Since(ended.began).Microseconds()}
	var functions []js.FunctionTime
	functions, profile.Samples = ended.stop()
	for _, function := range functions[:min(len(functions), maxProfiledFunctions)] {
		profile.Functions = append(profile.Functions, wire.FunctionTime(function))
	}
	w.log.send(wire.Log{Level: "info", Profile: profile})
}
