package sys

import (
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"golang.org/x/sys/unix"
)

// The reader for macOS is tried on Linux too.
func TestDirectoryReaders(t *testing.T) {
	dir := t.TempDir()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	want := map[string]uint32{"dir": unix.S_IFDIR, "link": unix.S_IFLNK, "file": unix.S_IFREG}
	must(os.Mkdir(filepath.Join(dir, "dir"), 0o755))
	must(os.Symlink("dir", filepath.Join(dir, "link")))
	must(os.WriteFile(filepath.Join(dir, "file"), nil, 0o644))
	for i := range 2500 { // more than one read of either
		want[strconv.Itoa(i)] = unix.S_IFREG
		must(os.Link(filepath.Join(dir, "file"), filepath.Join(dir, strconv.Itoa(i))))
	}
	opened, err := os.Open(dir)
	must(err)
	for name, read := range map[string]func(DirVisitor) error{
		"this system's": func(visit DirVisitor) error { return ReadDir(dir, visit) },
		"portable":      func(visit DirVisitor) error { return readPortably(opened, visit) },
	} {
		got := map[string]uint32{}
		must(read(func(name []byte, typ uint32) bool {
			got[string(name)] = typ
			return true
		}))
		if !maps.Equal(got, want) {
			t.Errorf("%s: got %d entries, want %d, or their types differ", name, len(got), len(want))
		}
	}
}
