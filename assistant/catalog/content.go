package catalog

import (
	"fmt"

	"github.com/pluginhost/pluginhost/assistant/content"
)

// withContent takes a tool's own answer apart. Content that is not valid makes it a failure.
func withContent(result Result) Result {
	parts, err := content.Find(result.JSON)
	if err != nil {
		return Failure(Failed, fmt.Errorf("the tool ran, but %w", err))
	}
	if result.Content = parts; parts != nil && parts.Failed {
		result.Outcome = Failed
	}
	return result
}
