package catalog

import (
	"context"
	"errors"
	"fmt"

	"github.com/pluginhost/pluginhost/assistant/content"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/pluginsdk"
)

// checkResult takes a tool's own answer apart. Content that is not valid, or a break of the output schema, makes it a failure.
func (t *Tool) checkResult(ctx context.Context, result Result) Result {
	parts, err := content.Find(result.JSON)
	if err != nil {
		return t.badResult(err)
	}
	value := result.JSON
	result.Content = parts
	if parts != nil {
		value = parts.JSON
		if parts.Failed {
			result.Outcome = Failed
		}
	}
	if t.OutputSchema == nil || result.Outcome != OK {
		return result
	}
	ctx, cancel := context.WithTimeout(ctx, t.checkTime())
	defer cancel()
	err = t.OutputSchema.Check(ctx, value)
	if invalid, ok := errors.AsType[*schema.InvalidError](err); ok {
		// Not wrapped: the caller must not take it for a fault in its arguments.
		return t.badResult(errors.New("it broke its own output schema, with an " + invalid.Error()))
	} else if err != nil {
		return t.badResult(fmt.Errorf("its result could not be checked: %w", err))
	}
	return result
}

func (t *Tool) badResult(err error) Result {
	var ran Ran
	if t.Kind != pluginsdk.Read {
		ran = RanYes
	}
	return failure(outcomeOf(err), ran, fmt.Errorf("the tool ran, but %w", err))
}
