package install

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/pi"
)

// The extension's two entries, by the names under which agent-hub seeks them.
const (
	piContinue = "damage-control-continue"
	piHardStop = "damage-control"
)

const (
	// piMark opens each entry written here, and tells it from anyone else's.
	piMark = "// Written by `bulkhead install pi`.\n"
	// piBackup ends the name of an entry that was there before.
	piBackup = ".before-bulkhead"
	// piMade holds a "../" for each directory above the extension that was made for it.
	piMade = "bin/.made"
)

// A PiExtension is one place for the pi extension.
type PiExtension struct {
	// Dir holds the source, and a link to the binary. It is all bulkhead's.
	Dir     string
	entries []piEntry
}

// A piEntry is a file that pi loads, which re-exports one of the extension's entries.
type piEntry struct{ path, mode string }

// Pi returns the extension that pi discovers in dir: the user's settings
// directory, or a project's .pi. Only Install heeds hardStop.
func Pi(dir string, hardStop bool) PiExtension {
	dir += "/extensions/bulkhead"
	entry := piEntry{dir + "/index.ts", piContinue}
	if hardStop {
		entry.mode = piHardStop
	}
	return PiExtension{dir, []piEntry{entry}}
}

// PiHub returns the extension that agent-hub finds in the project at root.
func PiHub(root string) PiExtension {
	dir := root + "/.pi/harnesses/"
	return PiExtension{dir + "bulkhead", []piEntry{
		{dir + piContinue + "/index.ts", piContinue},
		{dir + piHardStop + "/index.ts", piHardStop},
	}}
}

// Engine returns the binary that the extension starts, unless it is missing or
// BULKHEAD_BIN names another.
func (x PiExtension) Engine() string { return x.Dir + "/bin/bulkhead" }

// Entries returns the files that pi loads, as far as they are installed.
func (x PiExtension) Entries() (installed []string) {
	for _, e := range x.entries {
		if e.ours() {
			installed = append(installed, e.path)
		}
	}
	return installed
}

// Current reports whether the installed source is that of this binary.
func (x PiExtension) Current() bool {
	return eachPiSource(func(name string, want []byte) error {
		got, err := os.ReadFile(filepath.Join(x.Dir, name))
		if err == nil && !bytes.Equal(got, want) {
			return errors.New("changed")
		}
		return err
	}) == nil
}

// Install writes the extension, with binary as its engine. Another guard's
// entry is kept for Uninstall to put back, under the names that it returns.
func (x PiExtension) Install(binary string) (backups []string, err error) {
	write := func(name string, data []byte) error { return writePiFile(filepath.Join(x.Dir, name), data) }
	if !exists(x.Dir) {
		if err := write(piMade, []byte(missingAbove(x.Dir))); err != nil {
			return nil, err
		}
	}
	if err := eachPiSource(write); err != nil {
		return nil, err
	}
	// A project's copy may be committed, but the link is good on this machine only.
	if err := write("bin/.gitignore", []byte("*\n")); err != nil {
		return nil, err
	}
	if err := renameio.Symlink(binary, x.Engine()); err != nil {
		return nil, err
	}
	for _, e := range x.entries {
		if exists(e.path) && !e.ours() {
			backup := e.path + piBackup
			if exists(backup) {
				return backups, fmt.Errorf("%s is not bulkhead's, and %s is taken: move one of them away", e.path, backup)
			}
			if err := os.Rename(e.path, backup); err != nil {
				return backups, err
			}
			backups = append(backups, backup)
		}
		source, err := filepath.Rel(filepath.Dir(e.path), x.Dir+"/pi/"+e.mode+"/index.ts")
		if err != nil {
			return backups, err
		}
		if filepath.IsLocal(source) {
			source = "./" + source
		}
		if err := writePiFile(e.path, fmt.Appendf(nil, "%sexport { default } from %q;\n", piMark, source)); err != nil {
			return backups, err
		}
	}
	return backups, nil
}

// Uninstall undoes Install, and returns the entries that it removed.
func (x PiExtension) Uninstall() (removed []string, err error) {
	for _, entry := range x.Entries() {
		err := os.Rename(entry+piBackup, entry)
		if errors.Is(err, fs.ErrNotExist) {
			err = os.Remove(entry)
		}
		if err != nil {
			return removed, err
		}
		removed = append(removed, entry)
	}
	made, _ := os.ReadFile(filepath.Join(x.Dir, piMade)) // without it, they stay
	if err := errors.Join(os.RemoveAll(x.Dir+"/pi"), os.RemoveAll(x.Dir+"/bin")); err != nil {
		return removed, err
	}
	// Directories go only if that has left them empty.
	for _, entry := range removed {
		_ = syscall.Rmdir(filepath.Dir(entry))
	}
	dir := x.Dir
	for range 1 + bytes.Count(made, []byte("../")) {
		_ = syscall.Rmdir(dir)
		dir = filepath.Dir(dir)
	}
	return removed, nil
}

// missingAbove returns the way up from dir through the directories that do not exist.
func missingAbove(dir string) (up string) {
	for above := filepath.Dir(dir); !exists(above) && above != filepath.Dir(above); above = filepath.Dir(above) {
		up += "../"
	}
	return up
}

// piPackage returns the clone in which `pi install` built binary, if it did.
// Any other clone is the user's to edit.
func piPackage(agentDir, binary string) (root string, ok bool) {
	// The first test spares a hook the look at the disk.
	return filepath.Dir(filepath.Dir(binary)), strings.Contains(binary, "/git/") && paths.Within(binary, paths.Real(agentDir)+"/git")
}

func (e piEntry) ours() bool {
	data, err := os.ReadFile(e.path)
	return err == nil && bytes.HasPrefix(data, bytes.TrimSpace([]byte(piMark)))
}

// eachPiSource calls do for each file of the extension, named as in the repository.
func eachPiSource(do func(name string, data []byte) error) error {
	return fs.WalkDir(pi.Source, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := pi.Source.ReadFile(name)
		if err != nil {
			return err
		}
		return do("pi/"+name, data)
	})
}

func writePiFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(path, data, 0o644)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
