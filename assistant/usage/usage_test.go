package usage

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/pluginhost/pluginhost/assistant/catalog"
)

func TestTotals(t *testing.T) {
	var meter Meter
	tool := &catalog.Tool{Owner: "a.b", Name: "look"}
	meter.Record(catalog.Record{Tool: tool.Identity(), Outcome: catalog.Timeout, Duration: time.Minute})
	meter.Record(catalog.Record{Tool: tool.Identity(), Outcome: catalog.OK, Duration: time.Millisecond})
	meter.Record(catalog.Record{Tool: tool.Identity(), Outcome: catalog.OK, Duration: time.Second})
	want := []Totals{
		{Series{"a.b", "look", catalog.OK}, 2, 1001 * time.Millisecond, [...]uint64{0, 1, 1, 1, 1, 1, 2, 2, 2}},
		{Series: Series{"a.b", "look", catalog.Timeout}, Calls: 1, Time: time.Minute},
	}
	if diff := cmp.Diff(want, meter.Totals()); diff != "" {
		t.Error(diff)
	}
}
