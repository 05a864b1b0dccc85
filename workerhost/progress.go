package workerhost

import (
	"context"

	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// Progress is a plugin's report of how far a call has come.
type Progress struct {
	Done float64 `json:"done"`
	// Total is 0 when it is unknown.
	Total float64 `json:"total,omitzero"`
	// Message is the plugin's own text, and may hold control characters.
	Message string `json:"message,omitzero"`
}

type progressKey struct{}

// WithProgress makes the calls that get the returned context pass their progress to report.
// It runs on the calling goroutine, about ten times a second at most after the first few.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, func(progress wire.Progress) { report(Progress(progress)) })
}

func progressListener(ctx context.Context) func(wire.Progress) {
	report, _ := ctx.Value(progressKey{}).(func(wire.Progress))
	return report
}
