package workerhost

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/workerhost/internal/session"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// What one plugin may keep. Past that, a module is compiled at each start.
const (
	maxMachineCodeBytes = 256 << 20
	maxMachineCodeFiles = 100
)

// useMachineCode answers a worker that is about to compile WebAssembly, or has done so.
func (p *Plugin) useMachineCode(call *session.Call, request wire.Request) ([]byte, error) {
	if len(request.Data) < wire.MachineKeySize {
		return nil, session.ErrProtocol
	}
	kept, key := p.machineCode(), request.Data[:wire.MachineKeySize]
	if request.Method == wire.StoreMachineCode {
		if !p.record.uninstalled.Load() {
			kept.store(key, request.Data[wire.MachineKeySize:])
		}
		return nil, nil
	}
	code := kept.load(key)
	if code == nil && call != nil && call.Op.WaitsForCompiler() {
		call.Extend(max(p.limits.ToolTimeout-call.Timeout, 0))
	}
	return code, nil
}

// machineCode keeps the WebAssembly that one version of one plugin has compiled. A worker wrote it and workers
// run it unchecked, so it goes to no other plugin, and to no version with other code, grants or config.
// Each file ends with a checksum. Nothing that goes wrong here is an error, since it only costs time.
type machineCode struct {
	dir     string // empty if there is no cache
	version string
}

func (p *Plugin) machineCode() machineCode {
	c := p.host.cache
	if c.dir == "" {
		return machineCode{}
	}
	return machineCode{dir: c.machineCodeDir(p.manifest.ID), version: hashOf([]byte(c.salt), []byte(p.digest))[:32]}
}

func (c cache) machineCodeDir(id string) string { return c.path(id) + ".wasm" }

func (m machineCode) path(key []byte) string {
	return filepath.Join(m.dir, fmt.Sprintf("%s-%x", m.version, key))
}

func (m machineCode) load(key []byte) []byte {
	if m.dir == "" {
		return nil
	}
	data, err := jsonfile.ReadFile(m.path(key), wire.MaxRequest)
	if err != nil {
		return nil
	}
	return withoutChecksum(data)
}

// store also drops what other versions kept.
func (m machineCode) store(key, code []byte) {
	if m.dir == "" || os.MkdirAll(m.dir, 0o700) != nil {
		return
	}
	_ = os.Remove(m.path(key))
	entries, _ := os.ReadDir(m.dir)
	files, bytes := 1, int64(len(code))
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), m.version) {
			_ = os.Remove(filepath.Join(m.dir, entry.Name()))
		} else if info, err := entry.Info(); err == nil {
			files, bytes = files+1, bytes+info.Size()
		}
	}
	if files <= maxMachineCodeFiles && bytes <= maxMachineCodeBytes {
		_ = os.WriteFile(m.path(key), withChecksum(code), 0o600)
	}
}
