package main

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
)

type zone struct {
	// id is the name that CLDR's other files use, and path its parts.
	id      string
	path    []string
	aliases []string
	// country is empty for a zone that is no place, such as Etc/GMT+1.
	country string
}

var allZones = sync.OnceValue(func() (all []zone) {
	source := read("cldr-bcp47/bcp47/timezone.json").at("keyword", "u", "tz")
	for key := range source {
		entry := source.at(key)
		names := strings.Fields(entry.text("_alias"))
		if len(names) == 0 || entry["_deprecated"] != nil || key == "unk" {
			continue
		}
		primary := cmp.Or(entry.text("_iana"), names[0])
		z := zone{id: names[0], path: strings.Split(names[0], "/")}
		z.aliases = append([]string{primary}, slices.DeleteFunc(names, func(name string) bool { return name == primary })...)
		if len(z.path) > 1 && z.path[0] != "Etc" {
			z.country = cmp.Or(entry.text("_region"), strings.ToUpper(key[:2]))
		}
		all = append(all, z)
	}
	return all
})

func zones() cldr.ZoneTable {
	instant := func(text string) int64 {
		if text == "" {
			return 0
		}
		return must(time.Parse("2006-01-02 15:04", text)).Unix()
	}
	history := supplemental("metaZones").at("metaZones", "metazoneInfo", "timezone")
	table := cldr.ZoneTable{Aliases: map[string][]string{}, Metazones: map[string][]cldr.MetazonePeriod{}}
	for _, z := range allZones() {
		table.Aliases[z.id] = z.aliases
		last := len(z.path) - 1
		periods, _ := history.at(z.path[:last]...)[z.path[last]].([]any)
		for _, period := range periods {
			uses := node(period.(map[string]any)).at("usesMetazone")
			table.Metazones[z.id] = append(table.Metazones[z.id],
				cldr.MetazonePeriod{Name: uses.text("_mzone"), From: instant(uses.text("_from")), To: instant(uses.text("_to"))})
		}
	}
	return table
}

func zoneNames(locale string) cldr.ZoneNameTable {
	source := local("dates", locale, "timeZoneNames").at("dates", "timeZoneNames")
	plainSpaces(source)
	table := cldr.ZoneNameTable{
		Names: map[string]map[string]string{}, Places: map[string]string{},
		PlaceFormat: source.text("regionFormat"), OffsetFormat: source.text("hourFormat"), GMTFormat: source.text("gmtFormat"),
	}
	add := func(id string, entry node) {
		names := map[string]string{}
		for _, width := range []string{"long", "short"} {
			for kind, name := range entry.at(width).texts("") {
				if name != "∅∅∅" { // CLDR's mark for a name that is not inherited
					names[width+"-"+kind] = name
				}
			}
		}
		if len(names) > 0 {
			table.Names[id] = names
		}
	}
	for metazone := range source.at("metazone") {
		add(metazone, source.at("metazone", metazone))
	}
	countries := local("localenames", locale, "territories").at("localeDisplayNames", "territories")
	zonesIn := map[string]int{}
	for _, z := range allZones() {
		zonesIn[z.country]++
	}
	for _, z := range allZones() {
		entry := source.at("zone").at(z.path...)
		add(z.id, entry)
		switch {
		case z.country == "":
		case zonesIn[z.country] == 1 || supplemental("primaryZones").at("primaryZones").text(z.country) == z.id:
			table.Places[z.id] = cmp.Or(countries.text(z.country), z.country)
		default:
			table.Places[z.id] = cmp.Or(entry.text("exemplarCity"), strings.ReplaceAll(z.path[len(z.path)-1], "_", " "))
		}
	}
	return table
}
