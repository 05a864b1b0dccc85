package pluginsdk

import (
	"encoding/json"
	"errors"
	"fmt"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// PatchTag says what a patch does.
type PatchTag string

// The patches.
const (
	AddEntity    PatchTag = "AddEntity"
	UpdateEntity PatchTag = "UpdateEntity"
	RemoveEntity PatchTag = "RemoveEntity"
)

// ErrInvalidPatch is a patch that is malformed, or does not fit the drawing.
var ErrInvalidPatch = errors.New("invalid patch")

// Patch is one well-formed change to a drawing.
type Patch struct {
	Tag PatchTag
	// ID is the entity's, for all three kinds.
	ID string
	// Entity is as the plugin wrote it, with any unknown fields. It is nil for RemoveEntity.
	Entity json.RawMessage
}

var (
	baseEntity = shape{{"id", aName}, {"layerId", aName}, {"visible", aFlag}, {"locked", aFlag}}
	entities   = variants{
		{"Line", shape{{"start", aPoint}, {"end", aPoint}}},
		{"Circle", shape{{"center", aPoint}, {"radius", positive}}},
		{"Rectangle", shape{{"corner1", aPoint}, {"corner2", aPoint}}},
		{"Arc", shape{{"center", aPoint}, {"radius", positive}, {"startAngle", aNumber}, {"endAngle", aNumber}, {"clockwise", aFlag}}},
		{"Polyline", shape{{"points", points}, {"closed", aFlag}}},
		{"Ellipse", nil}, {"Spline", nil}, {"Text", nil}, {"Dimension", nil}, {"Hatch", nil}, {"Block", nil},
	}
)

// ParsePatch checks a patch as a plugin sends it. A failure is ErrInvalidPatch.
func ParsePatch(data []byte) (Patch, error) {
	var sent struct {
		Tag    any            `json:"_tag"`
		ID     any            `json:"id"`
		Entity jsontext.Value `json:"entity"`
	}
	_ = jsonv2.Unmarshal(data, &sent, jsontext.AllowInvalidUTF8(true)) // what is no object has no _tag
	tag, _ := sent.Tag.(string)
	patch := Patch{Tag: PatchTag(tag)}
	patch.ID, _ = sent.ID.(string)
	switch {
	case patch.Tag != AddEntity && patch.Tag != UpdateEntity && patch.Tag != RemoveEntity:
		return Patch{}, invalidPatch("_tag must be AddEntity, UpdateEntity or RemoveEntity")
	case patch.Tag != AddEntity && patch.ID == "":
		return Patch{}, invalidPatch("id must be %s", aName.must)
	case patch.Tag == RemoveEntity:
		return patch, nil
	}
	var entity map[string]any
	_ = jsonv2.Unmarshal(sent.Entity, &entity, jsontext.AllowInvalidUTF8(true))
	if err := entities.check("entity.", entity, baseEntity); err != nil {
		return Patch{}, invalidPatch("%v", err)
	}
	if patch.Tag == UpdateEntity && entity["id"] != patch.ID {
		return Patch{}, invalidPatch("entity.id must be %q", patch.ID)
	}
	patch.ID, patch.Entity = entity["id"].(string), json.RawMessage(sent.Entity)
	return patch, nil
}

func invalidPatch(format string, arguments ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalidPatch, fmt.Sprintf(format, arguments...))
}
