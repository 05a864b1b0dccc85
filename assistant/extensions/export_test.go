package extensions

import "github.com/pluginhost/pluginhost/workerhost"

// Version is the one that serves.
func (m *Manager) Version(id string) *workerhost.Plugin { return m.loader.Entry(id).Plugin }
