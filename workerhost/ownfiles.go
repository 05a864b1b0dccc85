package workerhost

import (
	"context"
	"maps"

	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost/internal/inventory"
	"github.com/pluginhost/pluginhost/workerhost/internal/session"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// takeInventory lists the plugin's folder for a snapshot's fs. It hashes only what has changed since the last list at hand.
func (p *Plugin) takeInventory(ctx context.Context, s *snapshot, previous *inventory.Inventory) (*inventory.Inventory, error) {
	if current := p.record.current.Load(); current != nil && current.snapshot.Files != nil {
		previous = current.snapshot.Files
	}
	private := append([]string{p.host.config.CacheDir}, p.host.config.PrivateDirs...)
	return inventory.Take(ctx, inventory.Scope{Dir: p.dir, CodeFolders: s.folders(), Private: private}, previous)
}

// withFiles makes the files that a new snapshot can read a part of it.
func (p *Plugin) withFiles(ctx context.Context, s *snapshot, previous *inventory.Inventory) (err error) {
	if !s.readsFiles || p.manifest.Platform != pluginsdk.PlatformNode {
		return nil
	}
	if s.Files, err = p.takeInventory(ctx, s, previous); err != nil {
		return err
	}
	s.Code = hashOf([]byte(s.Code), []byte(s.Files.Digest))
	return nil
}

// ifFilesAreSame returns a cached snapshot unless a file that it can read has changed, which its top-level code may have read.
func (p *Plugin) ifFilesAreSame(ctx context.Context, cached *snapshot) *snapshot {
	if cached == nil || cached.Files == nil {
		return cached
	}
	now, err := p.takeInventory(ctx, cached, cached.Files)
	if err != nil || now.Digest != cached.Files.Digest {
		return nil
	}
	cached.Files = now
	return cached
}

// verify shows Options.Verify what was compiled, and then what fs can read. A file may be in both, as it was at two moments.
func (s *snapshot) verify(check func(sums map[string]string) error) error {
	if check == nil {
		return nil
	}
	if err := check(maps.Clone(s.Inputs)); err != nil || s.Files == nil {
		return err
	}
	return check(s.Files.Sums())
}

// readOwnFile answers the plugin's fs.
func (p *Plugin) readOwnFile(request wire.Request) (reply wire.Reply, err error) {
	var verb, name string
	if len(request.Arguments) != 2 || wire.Decode(request.Arguments[0], &verb) != nil || wire.Decode(request.Arguments[1], &name) != nil {
		return reply, session.ErrProtocol
	}
	reply.Value, reply.Data, err = p.snapshot.Files.Answer(p.dir, verb, name)
	return reply, err
}
