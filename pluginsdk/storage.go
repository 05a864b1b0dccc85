package pluginsdk

import (
	"fmt"
	"strings"
)

// KeyError is a storage key that tries to leave its plugin's namespace.
// Plugin code sees it as a RangeError.
type KeyError struct{ Key string }

func (e *KeyError) Error() string {
	return fmt.Sprintf(`storage key "%s" may not escape the plugin namespace`, e.Key)
}

// StorageNamespace is the prefix of every key that a plugin stores.
func StorageNamespace(pluginID string) string { return "plugin:" + pluginID + ":" }

// StorageKey puts key in the plugin's namespace. A leading "/" or a ".." is a *KeyError.
func StorageKey(pluginID, key string) (string, error) {
	if strings.HasPrefix(key, "/") || strings.Contains(key, "..") {
		return "", &KeyError{Key: key}
	}
	return StorageNamespace(pluginID) + key, nil
}
