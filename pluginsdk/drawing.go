package pluginsdk

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
)

// Drawing is a drawing in memory that takes each patch in constant time. Fields
// that it does not know keep their place and their text. It is safe for concurrent use.
type Drawing struct {
	mu       sync.Mutex
	source   jsontext.Value
	version  int
	revision int
	entities []jsontext.Value // nil where one was removed
	indexes  map[string]int
}

// EmptyDrawing has the layer "layer-0" and no entities.
func EmptyDrawing(id, name string) *Drawing {
	quote := func(text string) []byte {
		quoted, _ := jsontext.AppendQuote(nil, text)
		return quoted
	}
	const layer = `{"id":"layer-0","name":"Layer 0","visible":true,"locked":false,"color":"#ffffff"}`
	return &Drawing{indexes: map[string]int{}, source: fmt.Appendf(nil,
		`{"schemaVersion":1,"id":%s,"name":%s,"units":"mm","layers":[%s],"entities":[],"version":0}`, quote(id), quote(name), layer)}
}

// ParseDrawing reads a drawing's JSON. Its entities need only distinct ids.
func ParseDrawing(data []byte) (*Drawing, error) {
	var read struct {
		SchemaVersion int              `json:"schemaVersion"`
		Version       int              `json:"version"`
		Entities      []jsontext.Value `json:"entities"`
	}
	if err := jsonfile.Decode(data, &read); err != nil {
		return nil, err
	}
	if read.SchemaVersion != 1 || read.Entities == nil {
		return nil, errors.New(`a drawing needs "schemaVersion": 1 and an array "entities"`)
	}
	d := &Drawing{source: bytes.Clone(jsonfile.UTF8(data)), version: read.Version, entities: read.Entities, indexes: map[string]int{}}
	for i, entity := range read.Entities {
		var identity struct {
			ID string `json:"id"`
		}
		if jsonv2.Unmarshal(entity, &identity) != nil || identity.ID == "" {
			return nil, fmt.Errorf("entities[%d].id must be %s", i, aName.must)
		}
		if first, repeated := d.indexes[identity.ID]; repeated {
			return nil, fmt.Errorf("entities[%d] has the id %q, as entities[%d] does", i, identity.ID, first)
		}
		d.indexes[identity.ID] = i
	}
	return d, nil
}

// Patch applies a patch, and returns the number applied so far. One that does not fit is ErrInvalidPatch.
// Removing an entity that is not there changes nothing, and is not counted.
func (d *Drawing) Patch(_ context.Context, patch Patch) (revision int, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	i, exists := d.indexes[patch.ID]
	switch {
	case patch.Tag == AddEntity && exists:
		return 0, invalidPatch("the drawing already has an entity %q", patch.ID)
	case patch.Tag == AddEntity:
		d.indexes[patch.ID] = len(d.entities)
		d.entities = append(d.entities, jsontext.Value(patch.Entity))
	case !exists && patch.Tag == RemoveEntity:
		return d.revision, nil
	case !exists:
		return 0, invalidPatch("the drawing has no entity %q", patch.ID)
	case patch.Tag == UpdateEntity:
		d.entities[i] = jsontext.Value(patch.Entity)
	default:
		d.entities[i] = nil
		delete(d.indexes, patch.ID)
	}
	d.revision++
	return d.revision, nil
}

// Read returns the drawing as compact JSON. Each patch has added one to its version.
func (d *Drawing) Read(context.Context) (json.RawMessage, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	out := jsontext.Value{'{'}
	members := jsontext.NewDecoder(bytes.NewBuffer(d.source))
	_, _ = members.ReadToken() // the source is known to be a valid object
	hasVersion := false
	for members.PeekKind() == '"' {
		token, _ := members.ReadToken()
		name := token.String()
		value, _ := members.ReadValue()
		out, _ = jsontext.AppendQuote(out, name)
		out = append(out, ':')
		switch name {
		case "entities":
			out = d.appendEntities(out)
		case "version":
			out, hasVersion = strconv.AppendInt(out, int64(d.version+d.revision), 10), true
		default:
			out = append(out, value...)
		}
		out = append(out, ',')
	}
	if !hasVersion {
		out = fmt.Appendf(out, `"version":%d,`, d.revision)
	}
	out[len(out)-1] = '}'
	err := out.Compact()
	return json.RawMessage(out), err
}

func (d *Drawing) appendEntities(out []byte) []byte {
	out = append(out, '[')
	for _, entity := range d.entities {
		if entity != nil {
			out = append(append(out, entity...), ',')
		}
	}
	return append(bytes.TrimSuffix(out, []byte{','}), ']')
}
