package main

import (
	"strings"
	"testing"

	"github.com/pluginhost/pluginhost/workerhost"
)

func TestAProgressLineFitsTheTerminal(t *testing.T) {
	for progress, want := range map[workerhost.Progress]string{
		{Done: 1, Total: 4, Message: "a\x1b[2J"}:      `[######------------------]  25% a\u001b`,
		{Done: 9, Total: 4}:                           `[########################] 100%`,
		{Done: -1, Total: 4}:                          `[------------------------]   0%`,
		{Done: 123456789, Message: "holes"}:           `123456789 holes`,
		{Done: 1.5, Message: strings.Repeat("孔", 40)}: "1.5 " + strings.Repeat("孔", 17),
	} {
		if got := progressLine(progress, 40); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
