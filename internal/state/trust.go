package state

import (
	"bytes"
	"path/filepath"
	"slices"
)

const trustFile = "trust.json"

// A Pin is a rules file as it was when the user trusted it.
type Pin struct {
	Path    string `json:"path"`
	Content []byte `json:"content"`
}

// Pins returns the contents of the trust store.
func (d Dir) Pins() ([]Pin, error) { return load[Pin](d, trustFile) }

// Trusted reports whether the user trusted the rules file at path with exactly
// this content. A damaged store trusts nothing.
func (d Dir) Trusted(path string, content []byte) bool {
	pins, _ := d.Pins()
	i := slices.IndexFunc(pins, PinOf(path))
	return i >= 0 && bytes.Equal(pins[i].Content, content)
}

// Trust pins the content of the rules file at path, in place of any earlier pin.
func (d Dir) Trust(path string, content []byte) error {
	return update(d, trustFile, func(pins []Pin) []Pin {
		return append(slices.DeleteFunc(pins, PinOf(path)), Pin{pinPath(path), content})
	})
}

// Distrust removes the pin of the rules file at path, and reports whether there was one.
func (d Dir) Distrust(path string) (found bool, err error) {
	err = update(d, trustFile, func(pins []Pin) []Pin {
		found = slices.ContainsFunc(pins, PinOf(path))
		return slices.DeleteFunc(pins, PinOf(path))
	})
	return found, err
}

// PinOf returns a test for the pin of the rules file at path.
func PinOf(path string) func(Pin) bool {
	path = pinPath(path)
	return func(p Pin) bool { return p.Path == path }
}

// pinPath resolves only the project's directory: if .pi or the file were
// followed too, a clone could borrow trust by linking to another project's rules.
func pinPath(path string) string {
	folder := filepath.Dir(path)
	project, err := filepath.EvalSymlinks(filepath.Dir(folder))
	if err != nil {
		return path
	}
	return filepath.Join(project, filepath.Base(folder), filepath.Base(path))
}
