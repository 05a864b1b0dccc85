// Package intl provides Intl, and the toLocale methods that rest on it.
//
// This package reads options and makes objects as ECMA-402 says. The packages below it do the formatting.
package intl

import (
	"github.com/dop251/goja"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/collation"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/datetime"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/realm"
)

// intl is the state of one realm.
type intl struct {
	*realm.Realm
	slots slots
	// The toLocale methods take their options anew at each call, so what is slow to make is kept.
	tags        memo[string, tag]
	dateFormats memo[datetime.Options, *datetime.Format]
	collators   memo[collation.Options, *collation.Collator]
}

// Install adds Intl and replaces goja's toLocale methods, which ignore their arguments.
func Install(r *realm.Realm) {
	in := &intl{Realm: r}
	r.Lazy(r.VM.GlobalObject(), func() *goja.Object { return in.record("Intl", in.namespace()) }, "Intl")
	in.installMethods()
}

func (in *intl) namespace() *goja.Object {
	in.slots = newSlots(in.VM)
	namespace := in.VM.NewObject()
	in.setTag(namespace, "Intl")
	in.method(namespace, "getCanonicalLocales", 1, func(call goja.FunctionCall) goja.Value {
		return in.tagArray(in.requestedTags(call.Argument(0)))
	})
	in.method(namespace, "supportedValuesOf", 1, in.supportedValuesOf)
	in.defineCollator(namespace)
	in.defineDateTimeFormat(namespace)
	in.defineDisplayNames(namespace)
	in.defineListFormat(namespace)
	in.defineLocale(namespace)
	in.defineNumberFormat(namespace)
	in.definePluralRules(namespace)
	in.defineRelativeTimeFormat(namespace)
	in.defineSegmenter(namespace)
	return namespace
}

// memo keeps a bounded number of results.
type memo[K comparable, V any] map[K]V

func (m *memo[K, V]) get(key K, build func(K) V) V {
	const limit = 128
	value, ok := (*m)[key]
	if !ok {
		if value = build(key); *m == nil || len(*m) >= limit {
			*m = memo[K, V]{}
		}
		(*m)[key] = value
	}
	return value
}
