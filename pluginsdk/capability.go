package pluginsdk

import "slices"

// Capability is something that a plugin asks for and its host may grant.
type Capability string

// The capabilities of API version 1.
const (
	CapAITool       Capability = "ai:tool"
	CapDrawingRead  Capability = "drawing:read"
	CapDrawingWrite Capability = "drawing:write"
	CapToolpathRead Capability = "toolpath:read"
	CapStorage      Capability = "storage"
	CapUIPanel      Capability = "ui:panel"
)

// Capabilities lists every capability.
func Capabilities() []Capability {
	return []Capability{CapAITool, CapDrawingRead, CapDrawingWrite, CapToolpathRead, CapStorage, CapUIPanel}
}

// EffectiveCapabilities adds what is implied, and sorts.
func EffectiveCapabilities(granted []Capability) []Capability {
	effective := append([]Capability{}, granted...)
	if slices.Contains(granted, CapDrawingWrite) {
		effective = append(effective, CapDrawingRead)
	}
	slices.Sort(effective)
	return slices.Compact(effective)
}

// HasCapability reports whether granted holds or implies one.
func HasCapability(granted []Capability, one Capability) bool {
	return slices.Contains(EffectiveCapabilities(granted), one)
}

// MissingCapabilities returns those of needed that granted lacks, in their order.
func MissingCapabilities(needed, granted []Capability) []Capability {
	return slices.DeleteFunc(slices.Clone(needed), func(one Capability) bool { return HasCapability(granted, one) })
}
