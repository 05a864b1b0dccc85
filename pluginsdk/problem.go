package pluginsdk

import (
	"fmt"
	"strings"
)

// Problem is one fault in a plugin's files. Only Message is always set.
type Problem struct {
	// File is relative to the plugin's folder, with forward slashes.
	File string `json:"file,omitempty"`
	// Line and Column count from 1.
	Line   int `json:"line,omitzero"`
	Column int `json:"column,omitzero"`
	// Source is the text of that line.
	Source string `json:"source,omitempty"`
	// Field is the manifest's field, such as contributes.aiTools[0].id.
	Field      string `json:"field,omitempty"`
	Message    string `json:"message"`
	Suggestion string `json:"suggestion,omitempty"`
}

// String gives the problem on one line: "file:line:column: field: message (suggestion)".
func (p Problem) String() string {
	var text strings.Builder
	switch {
	case p.Line > 0:
		fmt.Fprintf(&text, "%s:%d:%d: ", p.File, p.Line, max(p.Column, 1))
	case p.File != "":
		text.WriteString(p.File + ": ")
	}
	if p.Field != "" {
		text.WriteString(p.Field + ": ")
	}
	text.WriteString(p.Message)
	if p.Suggestion != "" {
		text.WriteString(" (" + p.Suggestion + ")")
	}
	return text.String()
}

// Problems is the error for a manifest or a module that cannot be loaded.
type Problems []Problem

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "; ")
}
