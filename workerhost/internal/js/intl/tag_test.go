package intl

import "testing"

func FuzzCanonicalTagIsStable(f *testing.F) {
	for _, seed := range []string{"en", "ZH-hant-tw", "de-1996-u-attr-kn-true-co-phonebk-t-en-x-a", "iw-IL", "en_US", "en-u"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		first, ok := parseTag(text)
		if !ok {
			return
		}
		if second, ok := parseTag(first.String()); !ok || second.String() != first.String() {
			t.Errorf("%q became %q and then %q", text, first, second)
		}
	})
}
