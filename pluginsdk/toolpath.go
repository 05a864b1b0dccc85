package pluginsdk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

var moves = variants{
	{"Rapid", shape{{"to", aPoint}}},
	{"Linear", shape{{"to", aPoint}, {"feed", aNumber}}},
	{"Arc", shape{{"to", aPoint}, {"center", aPoint}, {"clockwise", aFlag}, {"feed", aNumber}}},
	{"Dwell", shape{{"seconds", aNumber}}},
	{"Comment", shape{{"text", aString}}},
	{"Cycle", shape{{"cycle", aString}, {"to", aPoint}, {"feed", aNumber}}},
}

// CheckToolpath refuses JSON whose moves a machine could not follow, such as one to a coordinate that was NaN.
func CheckToolpath(data []byte) error {
	var toolpath map[string]any
	_ = jsonv2.Unmarshal(data, &toolpath, jsontext.AllowInvalidUTF8(true)) // what is no object has no moves
	if err := (shape{{"moves", anArray}}).check("", toolpath); err != nil {
		return err
	}
	for i, move := range toolpath["moves"].([]any) {
		if err := moves.check("", move, nil); err != nil {
			return fmt.Errorf("moves[%d].%w", i, err)
		}
	}
	return nil
}

// Program is a program in memory, which offers its toolpaths to plugins. The zero value has none.
type Program struct {
	source    json.RawMessage
	toolpaths json.RawMessage
	ids       map[string]bool
}

// ParseProgram reads a program's JSON, and keeps all of its fields.
func ParseProgram(data []byte) (*Program, error) {
	var read struct {
		Toolpaths []jsontext.Value `json:"toolpaths"`
	}
	if err := jsonfile.Decode(data, &read); err != nil {
		return nil, err
	}
	if read.Toolpaths == nil {
		return nil, errors.New(`a program needs an array "toolpaths"`)
	}
	p := &Program{ids: map[string]bool{}}
	for i, toolpath := range read.Toolpaths {
		var identity struct {
			ID string `json:"id"`
		}
		if jsonv2.Unmarshal(toolpath, &identity) != nil {
			return nil, fmt.Errorf("toolpaths[%d] must be an object whose id is a string", i)
		}
		p.ids[identity.ID] = true
	}
	source, sourceErr := jsontext.AppendFormat(nil, jsonfile.UTF8(data))
	toolpaths, err := jsonv2.Marshal(read.Toolpaths)
	p.source, p.toolpaths = source, toolpaths
	return p, errors.Join(sourceErr, err)
}

// JSON returns the whole program, compact.
func (p *Program) JSON() json.RawMessage { return p.source }

// List returns the toolpaths as a JSON array.
func (p *Program) List(context.Context) (json.RawMessage, error) {
	if p.toolpaths == nil {
		return json.RawMessage("[]"), nil
	}
	return p.toolpaths, nil
}

// Program returns the program if it holds the toolpath, or else nil.
func (p *Program) Program(_ context.Context, toolpathID string) (json.RawMessage, error) {
	if !p.ids[toolpathID] {
		return nil, nil
	}
	return p.source, nil
}
