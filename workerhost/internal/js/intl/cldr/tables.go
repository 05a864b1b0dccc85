package cldr

// Forms is a text for each plural category.
type Forms map[string]string

// For returns the text for a category, which is that of "other" unless it has its own.
func (f Forms) For(category string) string {
	if text, ok := f[category]; ok {
		return text
	}
	return f["other"]
}

// PluralRules are a language's rules. A number that meets none is "other".
type PluralRules struct {
	Cardinal, Ordinal []PluralRule
	// Ranges gives the category of a range by those of its ends, as in "one-other".
	Ranges map[string]string
}

// PluralRule applies when all the relations of any one of its alternatives hold.
type PluralRule struct {
	Category     string
	Alternatives [][]Relation
}

// Relation tests whether an operand, such as "i" for the integer digits, lies in one of some ranges.
type Relation struct {
	Operand string
	Modulus uint64 `json:",omitempty"`
	Negated bool   `json:",omitempty"`
	Ranges  [][2]uint64
}

// Week is how a region counts weeks. Monday is 1.
type Week struct {
	FirstDay int
	Weekend  []int
}

// NumberTable has a locale's number symbols and patterns.
type NumberTable struct {
	// Symbols is by CLDR's names, such as "decimal" and "minusSign".
	Symbols map[string]string
	// MinGrouping is how many digits the first group needs for a number to be grouped.
	MinGrouping int
	// Patterns has "decimal", "percent", "standard" (currency) and "accounting".
	Patterns map[string]string
	// Compact has "short", "long" and "currency", each by power of ten.
	Compact map[string]map[int]Forms
	// CurrencyName joins a number and the name of a currency.
	CurrencyName Forms
	Range        string
}

// Currency is how a locale writes one currency. An empty field has the usual value.
type Currency struct {
	Symbol string `json:",omitempty"`
	Narrow string `json:",omitempty"`
	Name   string `json:",omitempty"`
	// Names go with an amount.
	Names   Forms  `json:",omitempty"`
	Pattern string `json:",omitempty"`
	Decimal string `json:",omitempty"`
	Group   string `json:",omitempty"`
}

// UnitTable has the units at one width.
type UnitTable struct {
	Units map[string]Forms
	// PerUnit has the units with a pattern of their own as a divisor. Per serves the rest.
	PerUnit map[string]string
	Per     string
}

// DateTable has a locale's Gregorian calendar.
type DateTable struct {
	// Names is by pattern field, such as "MMM" or "cccc". Weeks start on Sunday.
	Names map[string][]string
	// DayPeriods names the hours 0 to 23, and then noon, by pattern field.
	DayPeriods map[string][]string
	// Date, Time and the two ways to join them are by style, such as "full".
	Date, Time, DateAtTime, DateAndTime map[string]string
	// Skeletons gives the pattern for a set of fields.
	Skeletons map[string]string
	// Append adds a field that no skeleton has, by its letter.
	Append map[string]string
	// Intervals is by skeleton, and then by the letter of the largest field that differs.
	Intervals        map[string]map[string]string
	IntervalFallback string
	// HourCycle is the usual one, and HourCycle12 the usual one with twelve hours.
	HourCycle, HourCycle12 string
}

// ZoneTable describes the IANA time zones.
type ZoneTable struct {
	// Aliases has the names of each zone, by its CLDR id. The first is IANA's primary name.
	Aliases map[string][]string
	// Metazones says which group of zones, such as Europe_Central, a zone was in at each time.
	Metazones map[string][]MetazonePeriod
}

// MetazonePeriod lasts from From until To, in Unix seconds. A zero To is open.
type MetazonePeriod struct {
	Name     string
	From, To int64 `json:",omitempty"`
}

// ZoneNameTable has a locale's names for time zones.
type ZoneNameTable struct {
	// Names is by CLDR id or metazone, and then by a key such as "long-daylight".
	Names map[string]map[string]string
	// Places has the country or city of each zone, which goes into PlaceFormat.
	Places      map[string]string
	PlaceFormat string
	// OffsetFormat is like "+HH:mm;-HH:mm", and goes into GMTFormat.
	OffsetFormat, GMTFormat string
}

// NameTable has a locale's names for languages, regions and scripts, by code. A short name's code ends in "-alt-short".
type NameTable struct {
	Languages, Regions, Scripts map[string]string
	// Qualified adds a script or region to a language, and Separator joins the two.
	Qualified, Separator string
}

// PhraseTable has a locale's lists and relative times.
type PhraseTable struct {
	// Lists is by type and style, as in "conjunction-long".
	Lists map[string]List
	// Relative is by unit and style, as in "day-long".
	Relative map[string]Relative
}

// List has the patterns that join two items.
type List struct{ Pair, Start, Middle, End string }

// Relative has the phrases for one unit of time.
type Relative struct {
	Future, Past Forms
	// Named has words such as "yesterday", by offset.
	Named map[int]string
}
