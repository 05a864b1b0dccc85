package author

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/sidecar/internal/jsonedit"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Sync writes the tools that defineTool made into plugin.json, and prints what it changed or why it could not.
// It runs the module's top-level code in the sandbox, with nothing granted.
func (p *Project) Sync(ctx context.Context) (synced bool, err error) {
	inspection, err := pluginsdk.InspectManifest(p.Dir)
	if err != nil {
		return false, err
	}
	manifest := *inspection.Manifest
	manifest.ID = cmp.Or(manifest.ID, unnamed)
	if manifest.Entry == "" {
		err = inspection.Problems
	} else {
		err = p.loadAndSync(ctx, &manifest)
	}
	problems, faulty := errors.AsType[pluginsdk.Problems](err)
	if faulty {
		p.addSources(problems)
		p.Print(&Report{Problems: problems, manifest: inspection.Manifest})
		return false, nil
	}
	return err == nil, err
}

func (p *Project) loadAndSync(ctx context.Context, manifest *pluginsdk.Manifest) error {
	host, plugin, err := p.install(ctx, workerhost.Config{}, workerhost.Options{Manifest: manifest, Grant: []pluginsdk.Capability{}, Inspect: true})
	defer host.close(ctx)
	if err != nil {
		return err
	}
	switch written, err := p.writeDefinitions(plugin); {
	case err != nil || written != nil:
		return err
	case len(plugin.Inspection().Definitions) == 0:
		p.say("ok    no member of aiTools comes from defineTool, so %s stays as it is", pluginsdk.ManifestFile)
	default:
		p.say("ok    %s is up to date", pluginsdk.ManifestFile)
	}
	return nil
}

func (p *Project) manifestPath() string { return filepath.Join(p.Dir, pluginsdk.ManifestFile) }

// compareDefinitions reads plugin.json anew, since its author may have saved it while the code loaded.
func (p *Project) compareDefinitions(plugin *workerhost.Plugin) (*jsonedit.Document, []difference, error) {
	saved, err := jsonfile.ReadFile(p.manifestPath(), pluginsdk.MaxManifestSize)
	if err != nil {
		return nil, nil, err
	}
	document := jsonedit.Open(saved)
	if document == nil {
		_, err = pluginsdk.ParseManifest(saved)
		return nil, nil, err
	}
	found, problems := differences(document.Get("contributes", "aiTools"), plugin.Inspection(), plugin.Manifest().Entry)
	if problems != nil {
		return document, found, problems
	}
	return document, found, nil
}

// writeDefinitions returns the file's new bytes, or nil if it was up to date. It writes all or nothing.
func (p *Project) writeDefinitions(plugin *workerhost.Plugin) (written []byte, err error) {
	document, found, err := p.compareDefinitions(plugin)
	if err != nil || found == nil {
		return nil, err
	}
	contributes, tools := document.Get("contributes"), document.Get("contributes", "aiTools")
	if !isKindOrEmpty(contributes, '{') || !isKindOrEmpty(tools, '[') {
		_, err = pluginsdk.ParseManifest(document.Bytes())
		return nil, err
	}
	var news []string
	for _, d := range found {
		news = append(news, d.apply(document))
	}
	if written = document.Bytes(); len(written) > pluginsdk.MaxManifestSize {
		return nil, pluginsdk.Problems{{File: pluginsdk.ManifestFile, Message: "with these tools the file would be over the limit of 1 MiB"}}
	}
	if err := jsonfile.WriteFile(p.manifestPath(), written, 0o644); err != nil {
		return nil, fmt.Errorf("cannot write %s: %w", p.manifestPath(), err)
	}
	for _, line := range slices.Compact(news) {
		p.say("sync  %s: %s", pluginsdk.ManifestFile, line)
	}
	return written, nil
}

func isKindOrEmpty(value jsontext.Value, kind jsontext.Kind) bool {
	return value == nil || value.Kind() == 'n' || value.Kind() == kind
}

// apply mends a difference, and says what it did.
func (d difference) apply(document *jsonedit.Document) string {
	switch tool := []any{"contributes", "aiTools", d.index}; {
	case d.index < 0:
		document.Set(d.value, "contributes", "aiTools", math.MaxInt)
		return "added " + d.id
	case d.name == "":
		// It may have been written by hand after all, so its text must not be lost.
		old := document.Get(tool...)
		_ = old.Compact()
		document.Delete(tool...)
		return fmt.Sprintf("removed %s, which the code no longer has. It was %s", d.id, old)
	case d.value == nil:
		document.Delete(append(tool, d.name)...)
	default:
		document.Set(d.value, append(tool, d.name)...)
	}
	return "updated " + d.id
}

// staleDeclarations places each difference in plugin.json.
func (p *Project) staleDeclarations(manifest *pluginsdk.Inspection, plugin *workerhost.Plugin) (problems pluginsdk.Problems) {
	_, found, err := p.compareDefinitions(plugin)
	if err != nil {
		problems = problemsOf(err, pluginsdk.ManifestFile)
	}
	for _, d := range found {
		field := fmt.Sprintf("contributes.aiTools[%d]", d.index)
		var problem pluginsdk.Problem
		switch entry := plugin.Manifest().Entry; {
		case d.index < 0:
			problem = manifest.At("contributes.aiTools", fmt.Sprintf("lacks %s, which %s defines", d.id, entry))
		case d.name == "":
			problem = manifest.At(field, fmt.Sprintf("%s no longer defines %s", entry, d.id))
		default:
			problem = manifest.At(field+"."+d.name, fmt.Sprintf("differs from the definition of %s in %s", d.id, entry))
		}
		problem.Suggestion = fmt.Sprintf(`run "sidecar plugin sync %s"`, p.Dir)
		problems = append(problems, problem)
	}
	return problems
}

// lastSync is what "plugin dev" last wrote, and for which code.
type lastSync struct {
	inputs  map[string]string
	written []byte
}

// sync reports whether it changed plugin.json. It never answers its own write with another,
// as it would for ever if a definition came out differently each time.
func (d *devLoop) sync(c *checker) bool {
	if c.plugin == nil {
		return false
	}
	delete(c.host.inputs, pluginsdk.ManifestFile) // the code may import it
	saved, _ := jsonfile.ReadFile(d.manifestPath(), pluginsdk.MaxManifestSize)
	if bytes.Equal(saved, d.last.written) && maps.Equal(c.host.inputs, d.last.inputs) {
		return false
	}
	written, err := d.writeDefinitions(c.plugin)
	if err != nil && !errors.As(err, new(pluginsdk.Problems)) { // the check has reported those
		d.say("FAIL  %v", err)
	}
	if written != nil {
		d.last = lastSync{c.host.inputs, written}
	}
	return written != nil
}
