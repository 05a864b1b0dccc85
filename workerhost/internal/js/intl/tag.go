package intl

import (
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// tag is a well-formed language tag in its canonical form. x/text's parser does not
// serve here: it accepts "en_US", and refuses subtags that it does not know.
type tag struct {
	language, script, region string
	variants                 []string
	// keywords are those of the -u- extension, such as "hc": "h23".
	keywords map[string]string
	// extensions has the others by their letter, with the attributes of -u- under "u".
	extensions map[string][]string
}

const (
	letters = "abcdefghijklmnopqrstuvwxyz"
	digits  = "0123456789"
)

func madeOf(text, characters string, least, most int) bool {
	return len(text) >= least && len(text) <= most && strings.Trim(text, characters) == ""
}

func parseTag(text string) (t tag, ok bool) {
	subtags := strings.Split(strings.ToLower(text), "-")
	// take consumes the next subtag if it has the given form.
	take := func(characters string, least, most int) (subtag string) {
		if len(subtags) > 0 && madeOf(subtags[0], characters, least, most) {
			subtag, subtags = subtags[0], subtags[1:]
		}
		return subtag
	}
	takeAll := func(least int) (taken []string) {
		for subtag := take(letters+digits, least, 8); subtag != ""; subtag = take(letters+digits, least, 8) {
			taken = append(taken, subtag)
		}
		return taken
	}
	if t.language = take(letters, 2, 8); t.language == "" || len(t.language) == 4 {
		return t, false
	}
	if current, err := language.Deprecated.Parse(t.language); err == nil && len(t.language) <= 3 {
		base, _, _ := current.Raw()
		t.language = base.String()
	}
	if script := take(letters, 4, 4); script != "" {
		t.script = strings.ToUpper(script[:1]) + script[1:]
	}
	if t.region = strings.ToUpper(take(letters, 2, 2)); t.region == "" {
		t.region = take(digits, 3, 3)
	}
	t.variants = takeAll(4)
	slices.Sort(t.variants)
	for i, variant := range t.variants {
		if madeOf(variant[:1], letters, 1, 1) && len(variant) == 4 || i > 0 && variant == t.variants[i-1] {
			return t, false
		}
	}
	t.keywords, t.extensions = map[string]string{}, map[string][]string{}
	for len(subtags) > 0 {
		letter := take(letters+digits, 1, 1)
		if _, repeated := t.extensions[letter]; letter == "" || repeated {
			return t, false
		}
		before := len(subtags)
		switch letter {
		case "x":
			t.extensions[letter] = takeAll(1)
		case "u":
			t.extensions[letter] = takeAll(3)
			for key := take(letters+digits, 2, 2); key != ""; key = take(letters+digits, 2, 2) {
				value := strings.Join(takeAll(3), "-")
				if _, repeated := t.keywords[key]; !repeated {
					t.setKeyword(key, value)
				}
			}
		default:
			t.extensions[letter] = takeAll(2)
		}
		if len(subtags) == before {
			return t, false
		}
	}
	return t, true
}

func (t tag) setKeyword(key, value string) {
	if value == "true" {
		value = ""
	}
	t.keywords[key] = value
}

func (t tag) baseName() string {
	subtags := append([]string{t.language, t.script, t.region}, t.variants...)
	return strings.Join(slices.DeleteFunc(subtags, func(subtag string) bool { return subtag == "" }), "-")
}

func (t tag) String() string {
	subtags := []string{t.baseName()}
	for letter := range strings.SplitSeq(digits+"abcdefghijklmnopqrstuvwyzx", "") { // private use is last
		rest := slices.Clone(t.extensions[letter])
		if letter == "u" {
			for _, key := range slices.Sorted(maps.Keys(t.keywords)) {
				rest = append(rest, strings.TrimSuffix(key+"-"+t.keywords[key], "-"))
			}
		}
		if len(rest) > 0 {
			subtags = append(append(subtags, letter), rest...)
		}
	}
	return strings.Join(subtags, "-")
}
