package secret

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/internal/sys"
	"github.com/bulkhead/bulkhead/paths"
)

// MaxFile is the size of the largest settings file that is read.
const MaxFile = 4 << 20

// ErrNotText is the error for a directory, a FIFO or a file that has NUL bytes.
var ErrNotText = errors.New("it is not a regular file of text in UTF-8")

// Read returns the text of a regular file of at most limit bytes. It never waits on a FIFO.
func Read(path string, limit int64) ([]byte, error) {
	fault := func(cause error) ([]byte, error) { return nil, &fs.PathError{Op: "read", Path: path, Err: cause} }
	switch info, err := os.Stat(path); {
	case err != nil:
		return fault(errors.Unwrap(err))
	case !info.Mode().IsRegular():
		return fault(ErrNotText)
	case info.Size() > limit:
		return fault(fmt.Errorf("%w: the limit is %d KiB", paths.ErrTooLarge, limit>>10))
	}
	text, err := os.ReadFile(path)
	if bytes.IndexByte(text, 0) >= 0 {
		return fault(fmt.Errorf("%w, but binary or UTF-16", ErrNotText))
	}
	return text, err
}

// Templates yields the names that the example beside a file of secrets may have, the closest first.
func Templates(file string) iter.Seq[string] {
	return func(yield func(string) bool) {
		stems := []string{file}
		if dir, name := filepath.Split(file); strings.HasPrefix(name, ".env") && name != ".env" {
			stems = append(stems, dir+".env")
		}
		for _, stem := range stems {
			for _, suffix := range [...]string{".example", ".sample", ".template", ".dist"} {
				if !yield(stem + suffix) {
					return
				}
			}
		}
	}
}

// Template returns the text of the file's example, if git tracks one that is open to all.
func Template(disk paths.View, file string) []byte {
	for name := range Templates(file) {
		if texts, err := disk.ReadFile(name, MaxFile); err == nil && disk.Tracked(name) {
			return []byte(texts[0])
		}
	}
	return nil
}

// The limits of [Nearby], which runs after every call.
const (
	maxDirs    = 256
	maxEntries = 1000 // of one directory below the root
)

// Nearby yields each file's directory and name, in those directories of a project where settings files
// are kept, without a walk of the whole tree. They are each root and its
// subdirectories; below those, the members of a group such as packages/, and
// any named like config/; and each directory on the way to one of the given paths.
func Nearby(roots, also []string) iter.Seq2[string, string] {
	return func(yield func(dir, name string) bool) {
		queue := slices.Clone(roots)
		enqueue := func(dir string) {
			if len(queue) < maxDirs && !slices.Contains(queue, dir) {
				queue = append(queue, dir)
			}
		}
		isBelowRoot := func(dir string) bool {
			return slices.ContainsFunc(roots, func(root string) bool { return dir != root && pathname.Within(dir, root) })
		}
		for _, dir := range also {
			for ; isBelowRoot(dir) && len(queue) < maxDirs/4; dir = filepath.Dir(dir) {
				enqueue(dir)
			}
		}
		for i := 0; i < len(queue); i++ { //nolint:intrange // the queue grows
			dir, limit := queue[i], maxEntries
			if i < len(roots) {
				limit = -1
			}
			files, dirs := list(dir, limit)
			for _, name := range files {
				if !yield(dir, name) {
					return
				}
			}
			isGroup := i < len(roots) || matchesAny(groupNames, filepath.Base(dir)) ||
				slices.Contains(roots, filepath.Dir(dir)) && !slices.ContainsFunc(files, isContent)
			for _, name := range dirs {
				if isSettingsDir(name) || isGroup && name[0] != '.' && !places.IsDependency(name) && !places.IsBuildOutput(name) {
					enqueue(filepath.Join(dir, name))
				}
			}
		}
	}
}

const groupNames = "@* apps packages services examples envs environments"

func isSettingsDir(name string) bool {
	switch name {
	case "config", "conf", "env", "envs", ".envs", "environments", "secrets", ".secrets",
		"prisma", "docker", "deploy", "infra", "terraform", "supabase", ".devcontainer", ".vercel",
		".streamlit", "server", "backend", "certs", "keys":
		return true
	}
	return false
}

// isContent reports whether a directory that has this file is more than a group of other directories.
func isContent(name string) bool { return name[0] != '.' && !strings.HasSuffix(name, ".md") }

// list returns the sorted names in a directory, none if it cannot be read. A link counts as a file.
func list(dir string, limit int) (files, dirs []string) {
	_ = sys.ReadDir(dir, func(name []byte, typ uint32) bool { // what was read before a fault is all there is to go by
		if typ == syscall.S_IFDIR {
			dirs = append(dirs, string(name))
		} else {
			files = append(files, string(name))
		}
		return len(files)+len(dirs) != limit
	})
	if len(files)+len(dirs) == limit {
		return []string{".env", ".env.local"}, nil
	}
	slices.Sort(files)
	slices.Sort(dirs)
	return files, dirs
}
