package policy

import (
	"slices"
	"testing"
)

func TestASelectionMatchesWholeNames(t *testing.T) {
	chosen, err := Select([]string{"*_a", " plugin_x_[b-c]? ", "addon_y_z"})
	for name, want := range map[string]bool{"plugin_x_a": true, "plugin_x_ab": false, "plugin_x_c1": true, "addon_y_z": true, "addon_y_zz": false} {
		if err != nil || chosen.Includes(name) != want || !Selection(nil).Includes(name) {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, globs := range [][]string{{}, {""}, {"a["}, {"a,b"}, {"com.example.*"}, slices.Repeat([]string{"a"}, maxGlobs+1)} {
		if _, err := Select(globs); err == nil {
			t.Errorf("%q passed", globs)
		}
	}
}
