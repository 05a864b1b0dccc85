package js

import (
	"bytes"
	"cmp"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/file"
	"github.com/google/pprof/profile"
)

// FunctionTime is one function's part of a profile. Self and Total are shares from 0 to 1.
type FunctionTime struct {
	Name string
	// File and Line are where it spent the most.
	File string
	Line int
	// Self counts its own code and the built-ins that it called, and Total also the plugin's functions below it.
	Self, Total float64
}

// StartProfile samples the JavaScript of this process until stop, which gives the costliest function first.
// A second one must not start before then.
func (m *Module) StartProfile() (stop func() (functions []FunctionTime, samples int)) {
	var recorded bytes.Buffer
	// With one processor the sampler would run when the collector lets it, and so blame the code that allocates.
	processors := runtime.GOMAXPROCS(2)
	_ = goja.StartProfile(&recorded) // it fails only if one is under way
	return func() ([]FunctionTime, int) {
		// goja's profile has a line and no file, so it must be the bundle's line.
		m.file.SetSourceMap(nil)
		goja.StopProfile()
		m.file.SetSourceMap(m.origins)
		runtime.GOMAXPROCS(processors)
		parsed, err := profile.Parse(&recorded)
		if err != nil || m.origins == nil {
			return nil, 0
		}
		return m.summarise(parsed.Sample)
	}
}

func (m *Module) summarise(samples []*profile.Sample) (functions []FunctionTime, count int) {
	const period = 10 * time.Millisecond // goja's
	type tally struct {
		FunctionTime
		byPlace map[file.Position]float64
	}
	tallies, whole := map[*profile.Function]*tally{}, 0.0
	for _, sample := range samples {
		// A built-in that outlasts the period is still one sample.
		weight := float64(max(sample.Value[0]*int64(period), sample.Value[1]))
		counted := map[*tally]bool{}
		for _, location := range sample.Location { // the innermost comes first
			function, at := location.Line[0].Function, m.originOf(location.Line[0])
			if !(frame{at: at}).inPlugin() {
				continue
			}
			if tallies[function] == nil {
				name, _, _ := strings.Cut(function.Name, ".") // goja numbers namesakes
				tallies[function] = &tally{FunctionTime{Name: name}, map[file.Position]float64{}}
			}
			t := tallies[function]
			if len(counted) == 0 {
				t.Self, whole, count = t.Self+weight, whole+weight, count+int(sample.Value[0])
			}
			if !counted[t] {
				t.Total, t.byPlace[at], counted[t] = t.Total+weight, t.byPlace[at]+weight, true
			}
		}
	}
	for _, t := range tallies {
		most := 0.0
		for at, weight := range t.byPlace {
			if weight > most {
				most, t.File, t.Line = weight, at.Filename, at.Line
			}
		}
		t.Self, t.Total = t.Self/whole, t.Total/whole
		functions = append(functions, t.FunctionTime)
	}
	slices.SortFunc(functions, func(a, b FunctionTime) int { return cmp.Or(cmp.Compare(b.Self, a.Self), cmp.Compare(b.Total, a.Total)) })
	return functions, count
}

// originOf is empty for the host's own code. The bundle has a line for each statement.
func (m *Module) originOf(line profile.Line) file.Position {
	if line.Function.Filename != generatedFile {
		return file.Position{}
	}
	source, _, row, _, _ := m.origins.Source(int(line.Line), math.MaxInt32)
	return unescaped(file.Position{Filename: source, Line: row})
}
