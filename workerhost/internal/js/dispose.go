package js

import (
	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// installDisposeSymbols adds the keys that "using" and "await using" look up.
func installDisposeSymbols(r *realm.Realm) {
	class := r.VM.Get("Symbol").ToObject(r.VM)
	for _, name := range []string{"dispose", "asyncDispose"} {
		realm.Must(class.DefineDataProperty(name, goja.NewSymbol("Symbol."+name), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
	}
}
