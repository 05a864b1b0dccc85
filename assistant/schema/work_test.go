package schema

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
)

func joined(count int, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ",")
}

func doubling(levels int) string {
	return `{"$id":"d","not":{"$ref":"#/$defs/0"},"$defs":{` + joined(levels, func(i int) string {
		return fmt.Sprintf(`"%d":{"anyOf":[{"$ref":"#/$defs/%d"},{"$ref":"#/$defs/%[2]d"}]}`, i, i+1)
	}) + fmt.Sprintf(`,"%d":{"maxLength":0}}}`, levels)
}

// Steps are what a check's time is made of, and they can be counted on a busy machine.
func TestWorkGrowsWithTheInputAlone(t *testing.T) {
	operations := func(branch string) string {
		return `{"$id":"e","oneOf":[{"type":"number"},` + joined(4, func(i int) string { return fmt.Sprintf(branch, i) }) + `]}`
	}
	tagged := operations(`{"type":"object","required":["op"],"properties":{"left":{"$ref":"#"},"op":{"const":"op%d"}}}`)
	untagged := operations(`{"type":"object","required":["op"],"properties":{"left":{"$ref":"#"},"op":{"pattern":"%d"}}}`)
	closed := operations(`{"type":"object","allOf":[{"properties":{"left":{"$ref":"#"},"op":{"pattern":"%d"}}}],"unevaluatedProperties":false}`)
	tree := func(leaf string) string {
		return strings.Repeat(`{"left":`, 250) + leaf + strings.Repeat(`,"op":"op3"}`, 250)
	}
	words := "[" + joined(20_000, func(i int) string { return fmt.Sprintf(`"w%d"`, i%1000) }) + "]"
	objects := joined(20_000, func(i int) string { return fmt.Sprintf(`{"n":%d}`, i) })
	for _, c := range []struct {
		name, schema, value, problem string
		stepsPerByte                 int
	}{
		{"a tagged tree", tagged, tree("1"), "", 2},
		{"a tagged tree with a bad leaf", tagged, tree(`"1"`), "must be an object or a number", 64},
		{"a tree with no tag", untagged, tree("1"), "", 32},
		{"a tree with no tag and a bad leaf", untagged, tree(`"1"`), "must be an object or a number", 128},
		{"a closed tree", closed, tree("1"), "", 64},
		{"references that double", doubling(40), `"a"`, "", 512},
		{"a long enum", `{"items":{"enum":[` + joined(1000, func(i int) string { return fmt.Sprintf(`"w%d"`, i) }) + `]}}`, words, "", 2},
		{"a long choice of constants", `{"items":{"oneOf":[` + joined(1000, func(i int) string { return fmt.Sprintf(`{"const":"w%d"}`, i) }) + `]}}`, words, "", 2},
		{"unique objects", `{"uniqueItems":true}`, "[" + objects + "]", "", 2},
		{"unique at each level", `{"$id":"u","uniqueItems":true,"items":{"$ref":"#"},"not":{"const":[1]}}`, strings.Repeat("[0,", 250) + objects + strings.Repeat("]", 250), "", 4},
		{"a pattern that backtracks", `{"pattern":"^(\\w+\\s?)+$"}`, `"` + strings.Repeat("a", 20_000) + `!"`, "must match", 128},
		{"a valid text that backtracks", `{"pattern":"^(a+)+$|!"}`, `"` + strings.Repeat("a", 20_000) + `!"`, "", 128},
		{"a pattern with many rounds", `{"pattern":"^(?:[a-z]{2}|x)*$"}`, `"` + strings.Repeat("x", 200_000) + `"`, "", 32},
		{"a backreference", `{"pattern":"^(\\w+\\s?)+\\1$"}`, `"` + strings.Repeat("a", 60) + `!"`, "takes too much work", baseSteps / 60},
	} {
		schema, text := New(holding(c.schema)), held(c.value)
		checker := newChecker(t.Context(), len(text))
		_, err := schema.check(checker, text)
		if len(schema.Faults()) > 0 || (err == nil) != (c.problem == "") || err != nil && !strings.Contains(err.Error(), c.problem) {
			t.Errorf("%s: got %v and %v, want %q", c.name, err, schema.Faults(), c.problem)
		}
		if checker.steps > c.stepsPerByte*len(text) {
			t.Errorf("%s: %d steps for %d bytes", c.name, checker.steps, len(text))
		}
	}
}

func TestARepairFindsItsWayDownATree(t *testing.T) {
	schema := New(holding(`{"$id":"e","oneOf":[{"type":"number"},` + joined(4, func(i int) string {
		return fmt.Sprintf(`{"type":"object","properties":{"left":{"$ref":"#"},"op":{"pattern":"%d"}}}`, i)
	}) + `]}`))
	tree := func(leaf string) []byte {
		return held(strings.Repeat(`{"op":"3","left":`, 100) + leaf + strings.Repeat("}", 100))
	}
	if got := outcome(schema.Repair(t.Context(), tree(`"1"`))); got != string(tree("1")) {
		t.Errorf("got %.300s", got)
	}
}

func TestManyProblemsCostLittle(t *testing.T) {
	schema, text := New(holding(`{"items":{"type":"string"}}`)), held("["+strings.Repeat("0,", 2_000_000)+"0]")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := schema.Prepare(text)
	runtime.ReadMemStats(&after)
	invalid, _ := errors.AsType[*InvalidError](err)
	if len(invalid.Problems) != 12 || invalid.Omitted != 1000 || !strings.HasPrefix(invalid.Problems[11], "v.11: ") {
		t.Errorf("got %+v", invalid)
	}
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 10*uint64(len(text)) {
		t.Errorf("%d bytes took %d", len(text), allocated)
	}
}

// endingContext ends after it has been asked a few times.
type endingContext struct {
	context.Context //nolint:containedctx // it is one
	asked           int
}

func (c *endingContext) Err() error {
	if c.asked++; c.asked > 3 {
		return context.Canceled
	}
	return nil
}

func TestACheckEndsWithItsContext(t *testing.T) {
	for schema, value := range map[string]string{
		`{}`:                             "[" + strings.Repeat("3e-324,", 1000) + "0]",
		`{"items":{"minimum":0}}`:        "[" + strings.Repeat("0,", 100_000) + "0]",
		`{"pattern":"^(\\w+\\s?)+\\1$"}`: `"` + strings.Repeat("a", 60) + `!"`,
		`{"pattern":"^(\\w+\\s?)+$"}`:    `"` + strings.Repeat("a", 1000) + `!` + strings.Repeat("a", 100_000) + `"`,
	} {
		ctx := &endingContext{Context: t.Context()}
		if _, err := ForWorker(holding(schema)).Repair(ctx, held(value)); !errors.Is(err, context.Canceled) || ctx.asked > 10 {
			t.Errorf("%s: got %v, and it asked %d times", schema, err, ctx.asked)
		}
	}
}
