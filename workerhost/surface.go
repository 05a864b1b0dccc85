package workerhost

import (
	"context"
	"encoding/json"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// The interfaces below are what an application lends to plugins. The host has
// checked the capability and the arguments before it calls one. Calls come from
// several goroutines, and ctx ends with the plugin's call or worker. An error is
// thrown in the plugin's code, with its text.

// Drawing is ctx.drawing. See pluginsdk.Drawing for one in memory.
type Drawing interface {
	// Read returns the drawing as JSON.
	Read(ctx context.Context) (json.RawMessage, error)
	// Patch applies all of a patch or none of it, and returns the new revision.
	// Plugins count on it being no error to remove an entity that is not there.
	Patch(ctx context.Context, patch pluginsdk.Patch) (revision int, err error)
}

// Toolpaths is ctx.toolpath.
type Toolpaths interface {
	// List returns a JSON array of toolpaths.
	List(ctx context.Context) (json.RawMessage, error)
	// Program returns the program that holds a toolpath as JSON, or nil if there is none.
	Program(ctx context.Context, toolpathID string) (json.RawMessage, error)
}

// StorageQuota is the most bytes of keys and values that one plugin may store.
const StorageQuota = 16 << 20

// Storage is ctx.storage, and granted storage. Keys arrive in the plugin's namespace, as
// "plugin:<id>:<key>". See boltstore for a durable one.
type Storage interface {
	Get(ctx context.Context, pluginID, key string) (value string, found bool, err error)
	// Set fails with ErrQuotaExceeded, and changes nothing, if the plugin would then store more than StorageQuota.
	Set(ctx context.Context, pluginID, key, value string) error
	Delete(ctx context.Context, pluginID, key string) error
	// Keys returns the plugin's keys as Set got them, in any order.
	Keys(ctx context.Context, pluginID string) ([]string, error)
	// Drop deletes all that the plugin has stored.
	Drop(ctx context.Context, pluginID string) error
}

// missingPart names the field that must be set before capability can be granted.
func (c Config) missingPart(capability pluginsdk.Capability) string {
	switch {
	case capability == pluginsdk.CapDrawingRead && c.Drawing == nil:
		return "Drawing"
	case capability == pluginsdk.CapToolpathRead && c.Toolpaths == nil:
		return "Toolpaths"
	case capability == pluginsdk.CapStorage && c.Storage == nil:
		return "Storage"
	}
	return ""
}
