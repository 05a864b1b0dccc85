package node

import (
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// Advice returns what to add to the message of a ReferenceError that the Node platform could cure, and otherwise nothing.
func Advice(r *realm.Realm, message string, inPackage bool) string {
	name, undefined := strings.CutSuffix(message, " is not defined")
	if !undefined || isPlatform(r) {
		return ""
	}
	switch name {
	case "process", "require", "__dirname", "__filename", "MessageChannel", "MessagePort":
		return ` (set "platform": "node" in plugin.json)`
	case "window", "document", "navigator", "location", "DOMParser", "XMLHttpRequest", "Worker":
		if inPackage {
			return ` (this is a package's code for browsers: to get its build for Node, set "platform": "node" in plugin.json)`
		}
	}
	return ""
}
