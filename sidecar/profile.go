package main

import (
	"fmt"
	"os"
	"text/tabwriter"
	"time"

	"github.com/pluginhost/pluginhost/internal/plaintext"
	"github.com/pluginhost/pluginhost/workerhost"
)

// printProfile writes to stderr, so that the result can still be piped.
func (a *app) printProfile(profile workerhost.Profile) {
	a.bar.clear()
	took := profile.Duration.Round(100 * time.Microsecond)
	if profile.Samples == 0 {
		say("Profile: the call took %s, and its code ran too briefly for a sample. Give it more work.", took)
		return
	}
	say("Profile: the call took %s. Samples of its code: %d. SELF includes the built-ins that a function calls.", took, profile.Samples)
	table := tabwriter.NewWriter(os.Stderr, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "SELF\tTOTAL\tFUNCTION\tBUSIEST LINE")
	for _, function := range profile.Functions {
		fmt.Fprintf(table, "%3.0f%%\t%4.0f%%\t%s\t%s:%d\n", 100*function.Self, 100*function.Total, plaintext.Line(function.Name), plaintext.Line(function.File), function.Line)
	}
	_ = table.Flush()
}
