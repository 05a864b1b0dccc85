package wire

import "github.com/pluginhost/pluginhost/pluginsdk"

// The class and the _tag of the error that a full storage throws.
const (
	QuotaClass = "QuotaExceededError"
	QuotaTag   = "QuotaExceeded"
)

// Method is a member of a plugin's ctx that the host answers.
type Method struct {
	Surface, Name string
	Needs         pluginsdk.Capability
	// Arity is how many arguments reach the host.
	Arity int
	// Changes is set for one that a read tool may not use.
	Changes bool
}

func (m Method) String() string { return m.Surface + "." + m.Name }

// The methods.
var (
	ReadDrawing     = Method{"drawing", "read", pluginsdk.CapDrawingRead, 0, false}
	PatchDrawing    = Method{"drawing", "patch", pluginsdk.CapDrawingWrite, 1, true}
	ListToolpaths   = Method{"toolpath", "list", pluginsdk.CapToolpathRead, 0, false}
	ReadProgram     = Method{"toolpath", "program", pluginsdk.CapToolpathRead, 1, false}
	GetItem         = Method{"storage", "get", pluginsdk.CapStorage, 1, false}
	SetItem         = Method{"storage", "set", pluginsdk.CapStorage, 2, true}
	DeleteItem      = Method{"storage", "delete", pluginsdk.CapStorage, 1, true}
	ListKeys        = Method{"storage", "keys", pluginsdk.CapStorage, 0, false}
	RegisterCommand = Method{"ui", "registerCommand", pluginsdk.CapUIPanel, 1, false}
	RegisterPanel   = Method{"ui", "registerPanel", pluginsdk.CapUIPanel, 1, false}

	Methods = []Method{ReadDrawing, PatchDrawing, ListToolpaths, ReadProgram, GetItem, SetItem, DeleteItem, ListKeys, RegisterCommand, RegisterPanel}
)
