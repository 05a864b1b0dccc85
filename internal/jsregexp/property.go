package jsregexp

import (
	_ "embed"
	"strconv"
	"strings"
)

// properties is written by generate/properties.js, which describes its format.
//
//go:embed properties.txt
var properties string

// property returns the members of \p{name}.
func property(name string) (members class, known bool) {
	if kind, value, qualified := strings.Cut(name, "="); qualified {
		switch kind {
		case "General_Category":
			name = "gc=" + value
		case "Script":
			name = "sc=" + value
		case "Script_Extensions":
			name = "scx=" + value
		}
	}
	_, line, known := strings.Cut(properties, "|"+name+"|")
	if !known {
		return class{}, false
	}
	line, _, _ = strings.Cut(line, "\n")
	fields := strings.Fields(line[strings.IndexByte(line, ':')+1:])
	steps, edge := numbers(fields[0]), rune(0)
	for i := 0; i+1 < len(steps); i += 2 {
		lo := edge + steps[i]
		edge = lo + steps[i+1]
		members.chars = append(members.chars, span{lo, edge})
	}
	for _, text := range fields[1:] {
		members.addText(numbers(text))
	}
	return members, true
}

func numbers(list string) (values []rune) {
	for digits := range strings.SplitSeq(list, ",") {
		value, _ := strconv.ParseInt(digits, 36, 32)
		values = append(values, rune(value))
	}
	return values
}
