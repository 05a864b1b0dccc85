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
}

func (m Method) String() string { return m.Surface + "." + m.Name }

// The methods.
var (
	ReadDrawing     = Method{"drawing", "read", pluginsdk.CapDrawingRead, 0}
	PatchDrawing    = Method{"drawing", "patch", pluginsdk.CapDrawingWrite, 1}
	ListToolpaths   = Method{"toolpath", "list", pluginsdk.CapToolpathRead, 0}
	ReadProgram     = Method{"toolpath", "program", pluginsdk.CapToolpathRead, 1}
	GetItem         = Method{"storage", "get", pluginsdk.CapStorage, 1}
	SetItem         = Method{"storage", "set", pluginsdk.CapStorage, 2}
	DeleteItem      = Method{"storage", "delete", pluginsdk.CapStorage, 1}
	ListKeys        = Method{"storage", "keys", pluginsdk.CapStorage, 0}
	RegisterCommand = Method{"ui", "registerCommand", pluginsdk.CapUIPanel, 1}
	RegisterPanel   = Method{"ui", "registerPanel", pluginsdk.CapUIPanel, 1}

	Methods = []Method{ReadDrawing, PatchDrawing, ListToolpaths, ReadProgram, GetItem, SetItem, DeleteItem, ListKeys, RegisterCommand, RegisterPanel}
)
