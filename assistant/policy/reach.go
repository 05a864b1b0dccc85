package policy

import (
	"errors"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// The reasons that a caller cannot reach a tool.
var (
	ErrNotChosen     = errors.New("it is not among the tools that were chosen for this client")
	ErrNeedsApproval = errors.New("a write tool needs a person's approval, so it cannot be called here")
)

// Reach decides which tools a caller sees and may call. The zero value reaches every read tool.
type Reach struct {
	Tools Selection
	// CanApprove is set when a person can be asked about a write.
	CanApprove bool
	// AsksForAddons is set when the user's own client asks before it calls an add-on.
	AsksForAddons bool
}

// NeedsApproval reports whether each call of such a tool must be approved.
func (r Reach) NeedsApproval(kind pluginsdk.ToolKind, ofAddon bool) bool {
	return kind != pluginsdk.Read && (!ofAddon || !r.AsksForAddons)
}

// Check returns nil if the tool with this full name is within reach.
func (r Reach) Check(name string, kind pluginsdk.ToolKind, ofAddon bool) error {
	switch {
	case !r.Tools.Includes(name):
		return ErrNotChosen
	case r.NeedsApproval(kind, ofAddon) && !r.CanApprove:
		return ErrNeedsApproval
	}
	return nil
}
