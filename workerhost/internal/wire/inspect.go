package wire

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/pluginsdk"
)

// Inspected is what a loaded module shows to its author's tools.
type Inspected struct {
	Definitions    []Definition
	MissingGlobals pluginsdk.Problems
}

// Definition is a member of aiTools that defineTool made. It has a Declaration, or the Error that kept it from giving one.
type Definition struct {
	Key         string
	Declaration jsontext.Value `json:",omitzero"`
	Error       string
}

// Profile says where one call's time went.
type Profile struct {
	Micros    int64
	Samples   int
	Functions []FunctionTime
}

// FunctionTime is js.FunctionTime.
type FunctionTime struct {
	Name        string
	File        string
	Line        int
	Self, Total float64
}
