package author

import (
	"context"
	"errors"
	"net/http"
	"os"
	"slices"

	"github.com/pluginhost/pluginhost/assistant/extensions"
	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// offline is the network of every host that has no real grant.
type offline struct{}

func (offline) RoundTrip(*http.Request) (*http.Response, error) {
	return nil, errors.New("there is no network here")
}

// testAccess gives a test file's plugin all that it asks for, with nothing real behind it. The caller removes root.
func testAccess(asked pluginsdk.Access) (access workerhost.Access, root string, err error) {
	access = policy.StandIns(asked)
	access.Secrets, access.Folders, access.Storage = map[string]string{}, map[string]string{}, asked.Storage != nil
	for name := range asked.Secrets {
		access.Secrets[name] = "test-secret-" + name
	}
	if len(asked.Folders) > 0 {
		root, err = os.MkdirTemp("", "sidecar-folders")
	}
	for name := range asked.Folders {
		if err == nil {
			access.Folders[name], err = os.MkdirTemp(root, name)
		}
	}
	return access, root, err
}

// checkStorage refuses a plugin that could never be served: nothing but the assistant calls its tools, and that grants no such capability.
func (c *checker) checkStorage() {
	has := c.Manifest.Contributes
	if slices.Contains(c.Manifest.Capabilities, pluginsdk.CapStorage) && len(has.AITools) > 0 && len(has.Commands)+len(has.Panels)+len(has.PostProcessors)+len(has.Operations) == 0 {
		c.Warnings = slices.DeleteFunc(c.Warnings, func(warning pluginsdk.Problem) bool { return warning.Field == "capabilities" })
		c.add(&c.Problems, "capabilities", `the assistant does not load a plugin with the "storage" capability, so its tools could never be called`,
			`remove it, and use access.storage: add "access": {"storage": {"why": "…"}}, and import { storage } from "@cadcamfun/plugin-sdk/tool"`)
	}
}

// withGrant loads a plugin that has passed its check again, with its real grant, which it follows until the
// host is closed. The caller closes the host even after an error, for which extensions.IsNeed may hold.
func (d *devLoop) withGrant(ctx context.Context, manifest *pluginsdk.Manifest) (host *scratchHost, plugin *workerhost.Plugin, err error) {
	loan := d.Manager.Lend(d.Dir, manifest)
	access, err := loan.Access()
	if err == nil {
		host, plugin, err = d.install(ctx, d.Manager.HostConfig(), workerhost.Options{Manifest: manifest, Access: access})
	}
	if err == nil {
		if d.Listener != nil {
			host.BlockListener(d.Listener)
		}
		err = plugin.Enable(ctx)
	}
	if host == nil {
		host = &scratchHost{}
	}
	following, stop := context.WithCancel(context.Background())
	host.stopFollowing = stop
	d.retiring.Go(func() {
		loan.Follow(following, plugin, func(need error) {
			if need != nil {
				d.preview.AwaitGrant(manifest, need)
			}
			d.changed("the grant")
		})
	})
	return host, plugin, err
}

// offer serves a version that has passed its check, unless it needs a grant. c is left with the host that is no longer needed.
func (d *devLoop) offer(ctx, lifetime context.Context, c *checker) (lines []string) {
	var err error
	if !c.Manifest.Access.IsZero() && d.Manager != nil {
		c.host.close(lifetime)
		c.host, c.plugin, err = d.withGrant(ctx, c.Manifest)
	}
	switch {
	case extensions.IsNeed(err):
		d.preview.AwaitGrant(c.Manifest, err)
		lines = []string{"its tools are not served, because " + err.Error()}
	case err != nil:
		if ctx.Err() == nil {
			c.addError(err)
		}
		return nil
	default:
		for _, tool := range d.preview.Offer(c.plugin) {
			lines = append(lines, "serving "+tool.Name)
		}
	}
	d.offered, d.serving, c.host = c.plugin, c.host, d.serving
	return lines
}
