package author

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/assistant/policy"
	"github.com/pluginhost/pluginhost/assistant/schema"
	"github.com/pluginhost/pluginhost/internal/suggest"
	"github.com/pluginhost/pluginhost/pluginsdk"
	"github.com/pluginhost/pluginhost/workerhost"
)

// Report is what a check found. A plugin passes if there are no Problems.
type Report struct {
	Problems pluginsdk.Problems `json:"problems"`
	Warnings pluginsdk.Problems `json:"warnings"`

	manifest *pluginsdk.Manifest
}

// Check looks at the manifest, the schemas, the code and its exports, and goes
// on past a problem wherever it can. It runs the module, activate and
// deactivate. It fails only when there is no manifest to read, or ctx ends.
func (p *Project) Check(ctx context.Context) (*Report, error) {
	c, err := p.check(ctx)
	if err != nil {
		return nil, err
	}
	defer c.host.close(ctx)
	if c.plugin != nil {
		c.addError(c.plugin.Disable(ctx))
	}
	return c.report(), ctx.Err()
}

// unnamed stands in for an id that the manifest gets wrong, so that the code can still be loaded.
const unnamed = "unnamed.plugin"

// checker holds a plugin that is still running, if it loaded.
type checker struct {
	*pluginsdk.Inspection
	project *Project
	host    *scratchHost
	plugin  *workerhost.Plugin
}

func (p *Project) check(ctx context.Context) (*checker, error) {
	inspection, err := pluginsdk.InspectManifest(p.Dir)
	if err != nil {
		return nil, err
	}
	c := &checker{Inspection: inspection, project: p}
	c.checkCapabilities()
	for i, tool := range c.Manifest.Contributes.AITools {
		c.checkParameters(fmt.Sprintf("contributes.aiTools[%d].parameters", i), tool.Parameters)
		c.checkOutput(fmt.Sprintf("contributes.aiTools[%d].output", i), tool.Output)
	}
	if c.Manifest.Entry != "" {
		c.checkCode(ctx)
	}
	c.checkStorage() // last, because a problem with the capabilities would keep activate from being tried
	return c, nil
}

func (c *checker) report() *Report {
	for _, list := range []pluginsdk.Problems{c.Problems, c.Warnings} {
		c.project.addSources(list)
		slices.SortStableFunc(list, func(a, b pluginsdk.Problem) int { return cmp.Or(cmp.Compare(b.File, a.File), a.Line-b.Line) })
	}
	return &Report{Problems: c.Problems, Warnings: c.Warnings, manifest: c.Manifest}
}

// add places a problem at its field, unless that field has been refused already.
func (c *checker) add(list *pluginsdk.Problems, field, message, suggestion string) {
	follows := func(known pluginsdk.Problem) bool {
		return known.Field != "" && (within(field, known.Field) || within(known.Field, field))
	}
	if !slices.ContainsFunc(c.Problems, follows) {
		problem := c.At(field, message)
		problem.Suggestion = suggestion
		*list = append(*list, problem)
	}
}

func within(field, outer string) bool {
	return field == outer || strings.HasPrefix(field, outer+".") || strings.HasPrefix(field, outer+"[")
}

func (c *checker) addError(err error) {
	if err != nil {
		c.Problems = append(c.Problems, problemsOf(err, c.Manifest.Entry)...)
	}
}

func (c *checker) checkCapabilities() {
	has := func(capability pluginsdk.Capability) bool {
		return pluginsdk.HasCapability(c.Manifest.Capabilities, capability)
	}
	contributes := c.Manifest.Contributes
	var lacking []pluginsdk.Capability
	if len(contributes.AITools) > 0 && !has(pluginsdk.CapAITool) {
		lacking = append(lacking, pluginsdk.CapAITool)
	} else if err := policy.Admit(c.Manifest); err != nil && len(contributes.AITools) > 0 {
		refusal := problemsOf(err, "")[0]
		c.add(&c.Warnings, refusal.Field, "its tools will not be offered: "+refusal.Message, refusal.Suggestion)
	}
	if len(contributes.Panels) > 0 && !has(pluginsdk.CapUIPanel) {
		lacking = append(lacking, pluginsdk.CapUIPanel)
	}
	if lacking != nil {
		c.add(&c.Problems, "capabilities", fmt.Sprintf("what it contributes needs %q", lacking), "add that to the list")
	}
}

func (c *checker) checkParameters(field string, parameters []byte) {
	if parameters == nil {
		c.add(&c.Problems, field, "is missing, so the tool would accept any object", `for no arguments, write {"type": "object"}`)
		return
	}
	compiled := schema.ForWorker(parameters)
	if err := compiled.Err(); err != nil {
		c.add(&c.Problems, field, "cannot be used, so the tool would accept any object: "+err.Error(), "")
		return
	}
	c.addFaults(field, compiled)
	var top struct {
		Properties map[string]any `json:"properties"`
		Required   []string       `json:"required"`
	}
	_ = json.Unmarshal(parameters, &top) // other shapes only mean no advice
	for i, name := range top.Required {
		if _, described := top.Properties[name]; !described && len(top.Properties) > 0 {
			hint := suggest.DidYouMean(name, slices.Sorted(maps.Keys(top.Properties)))
			c.add(&c.Warnings, fmt.Sprintf("%s.required[%d]", field, i), fmt.Sprintf("%q is not among the properties", name), hint)
		}
	}
}

func (c *checker) checkOutput(field string, output []byte) {
	if output == nil {
		return
	}
	compiled := schema.ForResult(output)
	if err := compiled.Err(); err != nil {
		c.add(&c.Problems, field, "cannot be used, so results would not be checked: "+err.Error(), "")
	}
	c.addFaults(field, compiled)
}

// addFaults places each mistake in a schema at its own line of the manifest.
func (c *checker) addFaults(field string, compiled *schema.Schema) {
	for _, fault := range compiled.Faults() {
		list := &c.Problems
		if fault.Kind == schema.OddName {
			list = &c.Warnings
		}
		c.add(list, field+"."+fault.Field, fault.Explain(), "")
	}
}

func (c *checker) checkCode(ctx context.Context) {
	manifest := *c.Manifest
	manifest.ID = cmp.Or(manifest.ID, unnamed)
	var err error
	if c.host, c.plugin, err = c.project.install(ctx, workerhost.Config{}, workerhost.Options{Manifest: &manifest, Inspect: true}); err != nil {
		c.addError(err)
		c.suggestEntry()
		return
	}
	c.Problems = append(c.Problems, c.project.staleDeclarations(c.Inspection, c.plugin)...)
	c.Warnings = append(c.Warnings, c.plugin.Inspection().MissingGlobals...)
	// With a capability misspelt, activate would only fail for want of it.
	activated := !slices.ContainsFunc(c.Problems, func(p pluginsdk.Problem) bool { return within(p.Field, "capabilities") })
	if activated {
		err = c.plugin.Enable(ctx)
		c.addError(err)
		activated = err == nil
	}
	for _, missing := range c.plugin.MissingExports() {
		c.add(&c.Problems, missing.Field, missing.Message, missing.Suggestion)
	}
	for i, operation := range manifest.Contributes.Operations {
		if declared, err := c.plugin.OperationSchema(ctx, operation.ID); activated && err == nil && string(declared) != "null" {
			c.checkOperationSchema(fmt.Sprintf("contributes.operations[%d].entry", i), schema.ForWorker(declared))
		}
	}
}

func (c *checker) checkOperationSchema(field string, compiled *schema.Schema) {
	if err := compiled.Err(); err != nil {
		c.add(&c.Problems, field, "its schema cannot be used: "+err.Error(), "")
	}
	for _, fault := range compiled.Faults() {
		if fault.Kind != schema.OddName {
			c.add(&c.Problems, field, "in its schema, "+fault.Field+" "+fault.Explain(), "")
		}
	}
}

// suggestEntry moves the problem of an entry that does not exist to the manifest's line.
func (c *checker) suggestEntry() {
	var files []string
	_ = c.project.walk(func(name string, _ bool) { files = append(files, name) }) // without them, there is only no advice
	last := &c.Problems[len(c.Problems)-1]
	if last.File == c.Manifest.Entry && last.Line == 0 && c.project.isMissing(last.File) {
		hint := cmp.Or(suggest.DidYouMean(last.File, files), last.Suggestion)
		*last = c.At("entry", fmt.Sprintf("there is no file %q", last.File))
		last.Suggestion = hint
	}
}
