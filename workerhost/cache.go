package workerhost

import (
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"hash/crc32"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/pluginhost/pluginhost/internal/jsonfile"
	"github.com/pluginhost/pluginhost/workerhost/internal/inventory"
	"github.com/pluginhost/pluginhost/workerhost/internal/wire"
)

// cache keeps one file for each plugin: the last snapshot that loaded.
// Nothing that goes wrong here is an error, since it only costs time.
type cache struct {
	dir string
	// salt stands for the build, which an entry is valid under.
	salt string
}

// cacheEntry is followed by the program, and the file ends with a checksum.
type cacheEntry struct {
	Salt     string
	Dir      string
	Recipe   string
	Listing  string
	Snapshot *snapshot
}

func openCache(dir, workerProgram string) cache {
	build, err := os.Stat(workerProgram)
	if err != nil {
		return cache{}
	}
	return cache{dir: dir, salt: fmt.Sprint(build.Size(), build.ModTime().UnixNano())}
}

func (c cache) path(id string) string {
	return filepath.Join(c.dir, hashOf([]byte(id))[:32])
}

// load returns the snapshot for a recipe, if the folder still holds what it was made from.
// Even if it does not, files spares hashing those that are as they were.
func (c cache) load(id, pluginDir, recipe string) (s *snapshot, files *inventory.Inventory) {
	if c.dir == "" {
		return nil, files
	}
	data, err := jsonfile.ReadFile(c.path(id), wire.MaxFrame)
	if err != nil {
		return nil, files
	}
	var entry cacheEntry
	header, program, err := wire.Cut(withoutChecksum(data))
	if err != nil || wire.Decode(header, &entry) != nil || entry.Snapshot == nil {
		return nil, files
	}
	files = entry.Snapshot.Files
	if entry.Salt != c.salt || entry.Dir != pluginDir || entry.Recipe != recipe {
		return nil, files
	}
	for name, sum := range entry.Snapshot.Inputs {
		if hashFile(filepath.Join(pluginDir, name)) != sum {
			return nil, files
		}
	}
	if listing(pluginDir, entry.Snapshot.folders()) != entry.Listing {
		return nil, files
	}
	entry.Snapshot.program = program
	return entry.Snapshot, files
}

// store keeps a snapshot whose compilation began at the given time.
func (c cache) store(id, pluginDir, recipe string, s *snapshot, began time.Time) {
	if c.dir == "" {
		return
	}
	folders := s.folders()
	entry := cacheEntry{Salt: c.salt, Dir: pluginDir, Recipe: recipe, Listing: listing(pluginDir, folders), Snapshot: s}
	for _, folder := range folders {
		// A file that came or went meanwhile is in the listing, and the compiler may not have seen it.
		if info, err := os.Stat(filepath.Join(pluginDir, folder)); err != nil || info.ModTime().After(began) && info.ModTime().Before(time.Now()) {
			return
		}
	}
	data := append(wire.Prefix(nil, wire.Encode(entry)), s.program...)
	if os.MkdirAll(c.dir, 0o700) == nil {
		_ = os.WriteFile(c.path(id), withChecksum(data), 0o600)
	}
}

func (c cache) remove(id string) {
	if c.dir != "" {
		_ = os.Remove(c.path(id))
		_ = os.RemoveAll(c.machineCodeDir(id))
	}
}

// withChecksum makes a torn or interleaved write a miss, so that a cache file needs no lock and no flush.
func withChecksum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(data, crc32.ChecksumIEEE(data))
}

// withoutChecksum returns nil for damaged data.
func withoutChecksum(data []byte) []byte {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil
	}
	return data[:end]
}

// folders are those that lead to an input.
func (s *snapshot) folders() []string {
	folders := map[string]bool{".": true}
	for name := range s.Inputs {
		for folder := path.Dir(name); !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	return slices.Sorted(maps.Keys(folders))
}

// listing changes when a file appears that an import could now resolve to.
func listing(pluginDir string, folders []string) string {
	var names []byte
	// A core that is installed later takes the place of the host's, which is no input.
	for _, folder := range slices.Concat(folders, []string{"node_modules/@cadcamfun"}) {
		entries, _ := os.ReadDir(filepath.Join(pluginDir, folder))
		for _, entry := range entries {
			names = append(names, entry.Name()...)
			if entry.Type()&os.ModeSymlink != 0 {
				target, _ := os.Readlink(filepath.Join(pluginDir, folder, entry.Name()))
				names = append(append(names, '>'), target...)
			}
			names = append(names, 0)
		}
		names = append(names, '/')
	}
	return hashOf(names)
}

func hashFile(name string) string {
	data, err := jsonfile.ReadFile(name, wire.MaxFrame)
	if err != nil {
		return ""
	}
	return hashOf(data)
}

func hashOf(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		_, _ = hash.Write(part)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
