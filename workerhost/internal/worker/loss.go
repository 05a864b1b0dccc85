package worker

import (
	"fmt"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/jsonvalue"
)

// lossSite is one kind of loss in the results of one function.
type lossSite struct {
	name string
	kind *jsonvalue.LossKind
}

// warnOfLoss says, once for each function and kind, where the result held a value that JSON cannot.
func (w *worker) warnOfLoss(c *call, loss jsonvalue.Loss) {
	site := lossSite{c.Name, loss.Kind}
	if w.lossesTold[site] {
		return
	}
	if w.lossesTold == nil {
		w.lossesTold = map[lossSite]bool{}
	}
	w.lossesTold[site] = true
	w.log.write("warn", fmt.Sprintf("%s returned %s at result%s, which JSON writes as %s: %s",
		c.Name, loss.Kind.What, loss.Path(w.result), loss.Kind.Became, loss.Kind.Fix))
}
