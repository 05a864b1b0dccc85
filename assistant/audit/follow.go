package audit

import (
	"context"

	"github.com/pluginhost/pluginhost/assistant/catalog"
)

// Follow records each later change of the code behind a catalog, so that an
// edit by hand leaves a trace too. It blocks until ctx ends.
func (l *Log) Follow(ctx context.Context, tools *catalog.Catalog) {
	type owner struct {
		origin catalog.Origin
		id     string
	}
	var known map[owner]string
	for {
		_, changed := tools.List(catalog.Caller{})
		digests := map[owner]string{}
		for _, tool := range tools.All() {
			digests[owner{tool.Origin, tool.Owner}] = tool.Digest
		}
		for o, digest := range digests {
			if known != nil && known[o] != digest {
				l.Record(Event{Action: Load, Kind: string(o.origin), Subject: o.id, Detail: digest})
			}
		}
		for o := range known {
			if _, stays := digests[o]; !stays {
				l.Record(Event{Action: Unload, Kind: string(o.origin), Subject: o.id})
			}
		}
		known = digests
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}
