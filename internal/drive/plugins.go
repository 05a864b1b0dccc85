package drive

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Tool is the name of the one tool of the plugin that WritePlugin made under this name.
func Tool(name string) string { return "plugin_com_example_" + name + "_run" }

// ID is that plugin's id.
func ID(name string) string { return "com.example." + name }

// WritePlugin drops a plugin whose tool is aiTools.run into a data directory. The name is of a-z and 0-9.
func WritePlugin(dataDir, name string, source []byte, parameters string) error {
	dir := filepath.Join(dataDir, "plugins", ID(name))
	manifest := fmt.Appendf(nil, `{"id":%q,"name":%q,"version":"1.0.0","apiVersion":"1","entry":"index.js","capabilities":["ai:tool"],
"contributes":{"aiTools":[{"id":"run","description":"The tool under test.","kind":"read","entry":"run","parameters":%s}]}}`, ID(name), name, parameters)
	return errors.Join(os.MkdirAll(dir, 0o755),
		os.WriteFile(filepath.Join(dir, "plugin.json"), manifest, 0o644), os.WriteFile(filepath.Join(dir, "index.js"), source, 0o644))
}

// MakeStateless marks a plugin that WritePlugin made.
func MakeStateless(dataDir, name string) error {
	file := filepath.Join(dataDir, "plugins", ID(name), "plugin.json")
	manifest, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, append([]byte(`{"stateless":true,`), manifest[1:]...), 0o644)
}

// Enable writes enabled.json.
func Enable(dataDir string, names ...string) error {
	ids := make([]string, len(names))
	for i, name := range names {
		ids[i] = ID(name)
	}
	list, err := json.Marshal(ids)
	return errors.Join(err, os.WriteFile(filepath.Join(dataDir, "plugins", "enabled.json"), list, 0o644))
}
