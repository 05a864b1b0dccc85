package schema

import (
	"net/netip"
	"net/url"
	"regexp"
	"strings"
	"sync"
	"time"
)

// format is checked in drafts 4 to 7 only. Later drafts make it a note for the reader.
type format struct {
	description string
	accepts     func(text string) bool
}

// formatNamed is nil for a format that is not checked.
func formatNamed(name string) *format {
	switch name {
	case "date":
		return &format{"a date such as 2026-03-31", isDate}
	case "time":
		return &format{"a time with its zone, such as 14:30:00Z", isTime}
	case "date-time":
		return &format{"a date and time with its zone, such as 2026-03-31T14:30:00Z", isDateTime}
	case "duration":
		return &format{"a duration such as P1DT12H", isDuration}
	case "email":
		return &format{"an email address", isEmail}
	case "hostname":
		return &format{"a host name", isHostname}
	case "ipv4":
		return &format{"an IPv4 address", func(text string) bool { return addressOf(text).Is4() }}
	case "ipv6":
		return &format{"an IPv6 address", func(text string) bool { return addressOf(text).Is6() }}
	case "uri", "iri":
		return &format{"a URI with its scheme", func(text string) bool { u, err := url.Parse(text); return err == nil && u.IsAbs() }}
	case "uri-reference", "iri-reference":
		return &format{"a URI or a relative reference", func(text string) bool { _, err := url.Parse(text); return err == nil && !strings.Contains(text, `\`) }}
	case "uuid":
		return &format{"a UUID", matching(`(?i)^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)}
	case "json-pointer":
		return &format{"a JSON pointer", matching(`^(/([^~/]|~[01])*)*$`)}
	case "relative-json-pointer":
		return &format{"a relative JSON pointer", matching(`^(0|[1-9]\d*)(#|(/([^~/]|~[01])*)*)$`)}
	case "regex":
		return &format{"a regular expression", isPattern}
	}
	return nil
}

// matching compiles on first use.
func matching(expression string) func(string) bool {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return func(text string) bool { return compiled().MatchString(text) }
}

var (
	hasTimeForm     = matching(`^([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([zZ]|[+-]([01]\d|2[0-3]):[0-5]\d)$`)
	hasDurationForm = matching(`^P(\d+W|(\d+Y)?(\d+M)?(\d+D)?(T(\d+H)?(\d+M)?(\d+S)?)?)$`)
	isHostLabel     = matching(`^[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$`)
	isMailbox       = matching("^(\"[^\"\\\\]*\"|[\\w!#$%&'*+/=?^`{|}~-]+(\\.[\\w!#$%&'*+/=?^`{|}~-]+)*)$")
)

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}

func isTime(text string) bool {
	if !hasTimeForm(text) {
		return false
	}
	if text[6:8] != "60" {
		return true
	}
	// A leap second ends a day in UTC.
	minute, err := time.Parse("15:04Z07:00", text[:5]+strings.ToUpper(strings.TrimLeft(text[8:], ".0123456789")))
	return err == nil && minute.UTC().Format("15:04") == "23:59"
}

func isDateTime(text string) bool {
	return len(text) > 11 && text[10]|0x20 == 't' && isDate(text[:10]) && isTime(text[11:])
}

func isDuration(text string) bool {
	return hasDurationForm(text) && text != "P" && !strings.HasSuffix(text, "T")
}

func isHostname(text string) bool {
	text = strings.TrimSuffix(text, ".")
	for label := range strings.SplitSeq(text, ".") {
		if len(text) > 253 || !isHostLabel(label) {
			return false
		}
	}
	return true
}

func isEmail(text string) bool {
	at := strings.LastIndexByte(text, '@')
	if at < 0 || at > 64 || len(text) > 254 || !isMailbox(text[:at]) {
		return false
	}
	domain := text[at+1:]
	if strings.HasPrefix(domain, "[") && strings.HasSuffix(domain, "]") {
		address, isV6 := strings.CutPrefix(domain[1:len(domain)-1], "IPv6:")
		return isV6 && addressOf(address).Is6() || !isV6 && addressOf(address).Is4()
	}
	return isHostname(domain)
}

// addressOf is the zero address for anything else, and for one with a zone.
func addressOf(text string) netip.Addr {
	address, _ := netip.ParseAddr(text)
	if address.Zone() != "" {
		return netip.Addr{}
	}
	return address
}

// isPattern leaves out the names of Unicode properties and the ignoring of case, each of which would load a table.
func isPattern(text string) bool {
	if len(text) > maxPatternText {
		return false
	}
	_, err := compilePattern([]byte(strings.NewReplacer(`\\`, `\\`, `\p{`, `\w{`, `\P{`, `\w{`, "(?i:", "(?:").Replace(text)))
	return err == nil
}
