package datetime

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a worker cannot read the system's

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/parts"
)

// Zone is a time zone. Two values for the same name are equal.
type Zone struct{ location *time.Location }

// LocalZone returns the host's zone.
func LocalZone() Zone { return Zone{time.Local} }

func (z Zone) String() string { return z.location.String() }

type zoneName struct{ spelling, id string }

// zoneNames is by lower-case name.
var zoneNames = sync.OnceValue(func() map[string]zoneName {
	names := map[string]zoneName{}
	for id, aliases := range cldr.Zones.Get().Aliases {
		for _, alias := range aliases {
			names[strings.ToLower(alias)] = zoneName{alias, id}
		}
	}
	return names
})

var loadedZones sync.Map

// FindZone returns the zone with an IANA name in any case, or with an offset such as "+05:30".
func FindZone(name string) (Zone, bool) {
	key := strings.ToLower(name)
	if z, ok := loadedZones.Load(key); ok {
		return z.(Zone), true
	}
	location := offsetLocation(name)
	if key == "utc" {
		location = time.UTC
	} else if known, ok := zoneNames()[key]; ok {
		location, _ = time.LoadLocation(known.spelling)
	}
	if location == nil {
		return Zone{}, false
	}
	loadedZones.Store(key, Zone{location})
	return Zone{location}, true
}

func offsetLocation(name string) *time.Location {
	for _, layout := range []string{"-07:00", "-0700", "-07"} {
		t, err := time.Parse(layout, name)
		if _, offset := t.Zone(); err == nil && max(offset, -offset) < 24*3600 && !strings.HasSuffix(name, "60") {
			return time.FixedZone(t.Format("-07:00"), offset)
		}
	}
	return nil
}

// ZoneNames lists the primary name of every zone, in order.
func ZoneNames() []string {
	names := []string{"UTC"}
	for id, aliases := range cldr.Zones.Get().Aliases {
		if strings.Contains(id, "/") && id != "Etc/UTC" && id != "Etc/GMT" {
			names = append(names, aliases[0])
		}
	}
	slices.Sort(names)
	return names
}

// EnglishName returns a name such as "Central European Summer Time". Date's toString uses today's names for any year.
func (z Zone) EnglishName(instant time.Time) string {
	if z.String() == "UTC" { // which needs no tables
		return "Coordinated Universal Time"
	}
	return z.nameAt(instant.In(z.location), time.Now(), field{'z', 4}, "en")
}

// nameAt names the zone at a time, with the names of an era. Where the locale has no name, it gives the offset.
func (z Zone) nameAt(t, era time.Time, shown field, locale string) string {
	table := cldr.ZoneNames.For(locale)
	id := zoneNames()[strings.ToLower(z.String())].id
	metazone := metazoneAt(id, era)
	long := shown.width == 4
	lookUp := func(kind string) string {
		key := "short-" + kind
		if long {
			key = "long-" + kind
		}
		return cmp.Or(table.Names[id][key], table.Names[metazone][key])
	}
	var name string
	switch {
	case shown.letter == 'z' && isSummer(t):
		name = lookUp("daylight")
	case shown.letter == 'z':
		name = lookUp("standard")
	case shown.letter == 'v':
		const halfYear = 184 * 24 * time.Hour
		name = lookUp("generic")
		if metazone != "" && !slices.ContainsFunc([]time.Duration{-halfYear, -halfYear / 2, 0, halfYear / 2, halfYear}, func(d time.Duration) bool { return isSummer(t.Add(d)) }) {
			name = cmp.Or(lookUp("standard"), name)
		}
		if place := table.Places[id]; name == "" && place != "" {
			name = parts.Substitute(table.PlaceFormat, place, "")
		}
	}
	if name != "" {
		return name
	}
	_, offset := t.Zone()
	return parts.Substitute(table.GMTFormat, offsetText(table.OffsetFormat, offset, long), "")
}

func metazoneAt(id string, t time.Time) string {
	for _, period := range cldr.Zones.Get().Metazones[id] {
		if t.Unix() >= period.From && (period.To == 0 || t.Unix() < period.To) {
			return period.Name
		}
	}
	return ""
}

// isSummer reports whether clocks are put forward. That is not IsDST, which IANA's data sets for Ireland's winter.
func isSummer(t time.Time) bool {
	start, end := t.ZoneBounds()
	if start.IsZero() || end.IsZero() {
		return t.IsDST()
	}
	before := start.Add(-time.Second)
	_, offset := t.Zone()
	_, offsetBefore := before.Zone()
	_, offsetAfter := end.Zone()
	if t.IsDST() {
		return offset >= offsetBefore || before.IsDST() || offset >= offsetAfter
	}
	return end.IsDST() && offsetAfter < offset
}

// offsetText writes seconds east of UTC with a pattern such as "+HH:mm;-HH:mm".
func offsetText(patterns string, offset int, long bool) string {
	east, west, _ := strings.Cut(patterns, ";")
	if offset < 0 {
		east, offset = west, -offset
	}
	sign, rest, _ := strings.Cut(east, "H")
	separator, suffix, _ := strings.Cut(strings.TrimPrefix(rest, "H"), "mm")
	text := padded(offset/3600, 1)
	if long {
		text = padded(offset/3600, 2)
	}
	if long || offset%3600 != 0 {
		text += separator + padded(offset/60%60, 2)
	}
	if offset%60 != 0 {
		text += separator + padded(offset%60, 2)
	}
	return sign + text + suffix
}
