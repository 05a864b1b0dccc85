package workerhost

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/thlib/go-timezone-local/tzlocal"
)

// localZone finds the zone that workers must use, since they cannot look for
// themselves. Where it is only a file, as in many containers, data holds its rules.
func localZone() (name string, data []byte) {
	file := strings.TrimPrefix(os.Getenv("TZ"), ":")
	if !filepath.IsAbs(file) {
		if name, err := tzlocal.RuntimeTZ(); err == nil {
			return name, nil
		}
		file = "/etc/localtime"
	}
	if data, _ = os.ReadFile(file); len(data) == 0 {
		return "UTC", nil
	}
	_, name, _ = strings.Cut(file, "/zoneinfo/")
	return cmp.Or(name, "Local"), data
}
