package main

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
)

// tableSet has each table by its locale and its name.
type tableSet map[string]map[string]table

type table struct {
	json    []byte
	comment string
}

func (tables tableSet) put(part, name string, t table) {
	if tables[part] == nil {
		tables[part] = map[string]table{}
	}
	if t.json != nil {
		tables[part][name] = t
	}
}

func putShared[T any](tables tableSet, name cldr.Shared[T], value T) {
	tables.put(cldr.SharedPart, string(name), table{json: must(json.Marshal(value))})
}

// putLocal keeps as little of a table as gives the whole when it is decoded over its parent's.
func putLocal[T any](tables tableSet, name cldr.Local[T], locale string, build func(locale string) T) {
	whole := must(json.Marshal(build(locale)))
	kept := table{json: whole}
	if parent := parentOf(locale); parent != "" {
		inherited := must(json.Marshal(build(parent)))
		for depth := 1; depth <= 4; depth++ {
			changes := difference(inherited, whole, depth)
			var merged T
			check(jsonv2.Unmarshal(inherited, &merged)) // as package cldr does
			if changes != nil {
				check(jsonv2.Unmarshal(changes, &merged))
			}
			if bytes.Equal(must(json.Marshal(merged)), whole) {
				kept = table{changes, cldr.Changes}
			}
		}
	}
	tables.put(locale, string(name), kept)
}

// difference returns the members of an object that are not as inherited, looking depth levels into it. It is nil if there are none.
func difference(inherited, own json.RawMessage, depth int) json.RawMessage {
	if bytes.Equal(inherited, own) {
		return nil
	}
	var before, after map[string]json.RawMessage
	if depth == 0 || json.Unmarshal(inherited, &before) != nil || json.Unmarshal(own, &after) != nil {
		return own
	}
	for key, value := range after {
		if after[key] = difference(before[key], value, depth-1); after[key] == nil {
			delete(after, key)
		}
	}
	return must(json.Marshal(after))
}

// parentOf returns "" for a locale whose tables stand alone.
func parentOf(locale string) string {
	switch parent := supplemental("parentLocales").at("parentLocales", "parentLocale").text(locale); parent {
	case "und":
		return ""
	case "":
		return locale[:max(strings.LastIndex(locale, "-"), 0)]
	default:
		return parent
	}
}

func (tables tableSet) zipped() []byte {
	var out bytes.Buffer
	outer := zip.NewWriter(&out)
	for _, part := range slices.Sorted(maps.Keys(tables)) {
		inner := zip.NewWriter(must(outer.CreateHeader(&zip.FileHeader{Name: part, Method: zip.Store})))
		check(inner.SetComment(parentOf(part)))
		for _, name := range slices.Sorted(maps.Keys(tables[part])) {
			t := tables[part][name]
			must(must(inner.CreateHeader(&zip.FileHeader{Name: name, Method: zip.Deflate, Comment: t.comment})).Write(t.json))
		}
		check(inner.Close())
	}
	check(outer.Close())
	return out.Bytes()
}
