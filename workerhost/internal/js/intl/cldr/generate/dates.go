package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/pluginhost/pluginhost/workerhost/internal/js/intl/cldr"
)

var weekdays = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}

func dates(locale string) cldr.DateTable {
	source := gregorian(locale)
	formats := source.at("dateTimeFormats")
	table := cldr.DateTable{
		Names: map[string][]string{}, DayPeriods: map[string][]string{}, Intervals: map[string]map[string]string{},
		Date: source.at("dateFormats").texts(""), Time: source.at("timeFormats").texts(""),
		DateAtTime: dateAtTime(locale), DateAndTime: formats.texts(""),
		Skeletons:        formats.at("availableFormats").texts(""),
		Append:           appendItems(locale, formats.at("appendItems")),
		IntervalFallback: formats.at("intervalFormats").text("intervalFormatFallback"),
	}
	table.HourCycle, table.HourCycle12 = hourCycles(locale)
	for skeleton := range formats.at("intervalFormats") {
		if patterns := formats.at("intervalFormats", skeleton); patterns != nil {
			table.Intervals[skeleton] = patterns.texts("")
		}
	}
	months := strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12")
	for i, width := range []string{"abbreviated", "wide", "narrow"} {
		field := func(letter string) string { return strings.Repeat(letter, 3+i) }
		names := func(letter string, from node, keys ...string) {
			for _, key := range keys {
				table.Names[field(letter)] = append(table.Names[field(letter)], from.text(key))
			}
		}
		names("G", source.at("eras", []string{"eraAbbr", "eraNames", "eraNarrow"}[i]), "0", "1")
		names("M", source.at("months", "format", width), months...)
		names("L", source.at("months", "stand-alone", width), months...)
		names("E", source.at("days", "format", width), weekdays...)
		names("c", source.at("days", "stand-alone", width), weekdays...)
		names("a", source.at("dayPeriods", "format", width), "am", "pm")
		table.DayPeriods[field("B")] = dayPeriods(locale, source.at("dayPeriods", "format", width))
	}
	return table
}

func gregorian(locale string) node {
	source := local("dates", locale, "ca-gregorian").at("dates", "calendars", "gregorian")
	plainSpaces(source)
	return source
}

// dateAtTime keeps the parent's pattern where a region has changed only the plain one, as ICU does.
func dateAtTime(locale string) map[string]string {
	source := gregorian(locale)
	patterns := source.at("dateTimeFormats-atTime", "standard").texts("")
	if parent := parentOf(locale); parent != "" {
		plain, inheritedPlain := source.at("dateTimeFormats"), gregorian(parent).at("dateTimeFormats")
		for style, inherited := range dateAtTime(parent) {
			if patterns[style] == plain.text(style) && inherited == inheritedPlain.text(style) {
				patterns[style] = inherited
			}
		}
	}
	return patterns
}

// plainSpaces replaces the narrow spaces in dates as JavaScript engines do, because programs parse "2:07 PM".
func plainSpaces(n node) {
	for key, value := range n {
		if text, ok := value.(string); ok {
			n[key] = strings.NewReplacer("\u202f", " ", "\u2009", " ").Replace(text)
		} else {
			plainSpaces(n.at(key))
		}
	}
}

func appendItems(locale string, source node) map[string]string {
	fields := local("dates", locale, "dateFields").at("dates", "fields")
	items := map[string]string{}
	for letter, names := range map[string][2]string{
		"G": {"Era", "era"}, "y": {"Year", "year"}, "M": {"Month", "month"}, "E": {"Day-Of-Week", "weekday"}, "d": {"Day", "day"},
		"H": {"Hour", "hour"}, "m": {"Minute", "minute"}, "s": {"Second", "second"}, "v": {"Timezone", "zone"},
	} {
		items[letter] = strings.ReplaceAll(source.text(names[0]), "{2}", "'"+fields.at(names[1]).text("displayName")+"'")
	}
	return items
}

func dayPeriods(locale string, names node) []string {
	sets := supplemental("dayPeriods").at("dayPeriodRuleSet")
	rules := sets.at(locale)
	if rules == nil {
		rules = sets.at(cldr.Language(locale))
	}
	periods := make([]string, 25)
	for hour := range 24 {
		periods[hour] = names.text([]string{"am", "pm"}[hour/12])
		now := fmt.Sprintf("%02d:00", hour)
		for period := range rules {
			from, before := rules.at(period).text("_from"), rules.at(period).text("_before")
			if from <= now && now < before || before < from && (from <= now || now < before) {
				periods[hour] = cmp.Or(names.text(period), periods[hour])
			}
		}
	}
	periods[24] = periods[12]
	if rules.at("noon") != nil {
		periods[24] = cmp.Or(names.text("noon"), periods[12])
	}
	return periods
}

func hourCycles(locale string) (usual, twelve string) {
	full, table := likely(locale), supplemental("timeData").at("timeData")
	entry := table.at("001")
	for _, key := range []string{full[2], full[0] + "-" + full[2]} {
		if table.at(key) != nil {
			entry = table.at(key)
		}
	}
	twelve = "h12"
	if allowed := entry.text("_allowed"); strings.Contains(allowed, "K") && strings.Index(allowed, "K") < strings.Index(allowed, "h") {
		twelve = "h11"
	}
	return map[string]string{"h": "h12", "H": "h23"}[entry.text("_preferred")], twelve
}

func weeks() map[string]cldr.Week {
	source := supplemental("weekData").at("weekData")
	table := map[string]cldr.Week{}
	for _, key := range []string{"firstDay", "weekendStart", "weekendEnd"} {
		for region := range source.at(key).texts("") {
			day := func(key string) int {
				name := cmp.Or(source.at(key).text(region), source.at(key).text("001"))
				return cmp.Or(slices.Index(weekdays, name), 7)
			}
			table[region] = cldr.Week{FirstDay: day("firstDay"), Weekend: slices.Compact([]int{day("weekendStart"), day("weekendEnd")})}
		}
	}
	return table
}
