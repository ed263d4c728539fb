package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"

	"github.com/bulkhead/bulkhead/pi"
)

// The extension's two entries, by the names under which agent-hub seeks them.
const (
	piContinue = "damage-control-continue"
	piHardStop = "damage-control"
)

const (
	// piMark opens each entry written here, and tells it from anyone else's.
	piMark = "// Written by `bulkhead install pi`."
	// piBackup ends the name of an entry that was there before.
	piBackup = ".before-bulkhead"
	// piMade holds a "../" for each directory above the extension that was made for it.
	piMade = "bin/.made"
	// piIgnore keeps the link to the binary, which is good on this machine only,
	// out of a project's commits.
	piIgnore = "bin/.gitignore"
)

// A PiExtension is one place for the pi extension.
type PiExtension struct {
	// Dir holds the source in pi/, and a link to the binary in bin/.
	Dir string
	// Flag selects the place on the command line. The user's own has none.
	Flag string

	entries []piEntry
}

// A piEntry is a file that pi loads, which re-exports one of the extension's
// entries: that of its mode, or if it has none, the one chosen at Install.
type piEntry struct{ path, mode string }

// discoveredIn returns the extension in a directory of pi's settings.
func discoveredIn(dir, flag string) PiExtension {
	dir += "/extensions/bulkhead"
	return PiExtension{dir, flag, []piEntry{{path: dir + "/index.ts"}}}
}

// hubIn returns the extension that agent-hub finds in the project at root.
func hubIn(root string) PiExtension {
	dir := root + "/.pi/harnesses/"
	return PiExtension{dir + "bulkhead", "--hub", []piEntry{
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
func (x PiExtension) Install(binary string, hardStop bool) (backups []string, err error) {
	if x.foreign() {
		return nil, fmt.Errorf("%s holds files that bulkhead install did not write, and is left as it is: move it away first", x.Dir)
	}
	if err := x.unpack(binary); err != nil {
		return nil, err
	}
	mode := piContinue
	if hardStop {
		mode = piHardStop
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
		if err := e.write(x.Dir + "/pi/" + cmp.Or(e.mode, mode) + "/index.ts"); err != nil {
			return backups, err
		}
	}
	return backups, nil
}

// foreign reports whether something else is in the extension's place, such as
// a clone of this repository, which has the same folders.
func (x PiExtension) foreign() bool {
	has := func(name string) bool { return exists(filepath.Join(x.Dir, name)) }
	ours := has(piMade) || has(piIgnore) || len(x.Entries()) > 0
	return !ours && (has("pi") || has("bin"))
}

// unpack fills the extension's directory.
func (x PiExtension) unpack(binary string) error {
	write := func(name string, data []byte) error { return writePiFile(filepath.Join(x.Dir, name), data) }
	if !exists(x.Dir) {
		if err := write(piMade, []byte(missingAbove(x.Dir))); err != nil {
			return err
		}
	}
	if err := write(piIgnore, []byte("*\n")); err != nil {
		return err
	}
	if err := eachPiSource(write); err != nil {
		return err
	}
	return renameio.Symlink(binary, x.Engine())
}

// Uninstall undoes Install, and returns the entries that it removed.
func (x PiExtension) Uninstall() (removed []string, err error) {
	if x.foreign() {
		return nil, nil
	}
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

// write has the entry re-export the file at source.
func (e piEntry) write(source string) error {
	source, err := filepath.Rel(filepath.Dir(e.path), source)
	if err != nil {
		return err
	}
	if filepath.IsLocal(source) {
		source = "./" + source
	}
	return writePiFile(e.path, fmt.Appendf(nil, "%s\nexport { default } from %q;\n", piMark, source))
}

func (e piEntry) ours() bool {
	data, err := os.ReadFile(e.path)
	return err == nil && bytes.HasPrefix(data, []byte(piMark))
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

// writePiFile replaces a link at path, which a cloned project could point anywhere.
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
