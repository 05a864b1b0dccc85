package mcpbridge

import (
	"math"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/pluginhost/pluginhost/workerhost"
)

// progressTo sends a call's reports to the client. MCP demands that progress grows with each, so the others are left out.
func progressTo(client link, token any) func(workerhost.Progress) {
	done := math.Inf(-1)
	return func(report workerhost.Progress) {
		if report.Done > done {
			done = report.Done
			client.send(message("", "notifications/progress", mcp.ProgressNotificationParams{ProgressToken: token, Progress: done, Total: report.Total, Message: report.Message}))
		}
	}
}
