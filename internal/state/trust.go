package state

import (
	"path/filepath"
	"slices"

	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

const trustFile = "trust.json"

// A pin is what the user trusts a project's rules to loosen.
type pin struct {
	Path    string   `json:"path"` // the rules file, of which only the project's directory counts
	Loosens []string `json:"loosens,omitempty"`
	// Content is the whole of a trusted file, as earlier releases stored it.
	Content []byte `json:"content,omitempty"`
}

func (p pin) loosenings() []string {
	if len(p.Content) > 0 {
		return append(p.Loosens, rules.Loosenings(p.Content)...)
	}
	return p.Loosens
}

// Approved returns the texts of the loosenings that the user trusts the project
// with. A damaged store trusts nothing.
func (d Dir) Approved(project string) (texts []string, err error) {
	pins, err := load[pin](d, trustFile)
	isOurs := pinOf(project)
	for _, p := range pins {
		if isOurs(p) {
			texts = append(texts, p.loosenings()...)
		}
	}
	return texts, err
}

// Trust adds to what the project may loosen. What it could before stays, since
// its branches and worktrees may each loosen something else.
func (d Dir) Trust(project string, loosenings []string) error {
	isOurs := pinOf(project)
	return update(d, trustFile, func(pins []pin) []pin {
		all := slices.Clone(loosenings)
		for _, p := range pins {
			if isOurs(p) {
				all = append(all, p.loosenings()...)
			}
		}
		slices.Sort(all)
		return append(slices.DeleteFunc(pins, isOurs), pin{Path: filepath.Join(trustKey(project), rules.FileName), Loosens: slices.Compact(all)})
	})
}

// Distrust ends all trust in the project, and reports whether there was any.
func (d Dir) Distrust(project string) (found bool, err error) {
	isOurs := pinOf(project)
	err = update(d, trustFile, func(pins []pin) []pin {
		found = slices.ContainsFunc(pins, isOurs)
		return slices.DeleteFunc(pins, isOurs)
	})
	return found, err
}

// pinOf returns a test for the pins of a project.
func pinOf(project string) func(pin) bool {
	key := trustKey(project)
	return func(p pin) bool {
		dir := filepath.Dir(filepath.Dir(p.Path))
		return dir == key || dir == project
	}
}

// trustKey returns the project's directory in the main worktree of its repository.
// It resolves only that directory: if .pi or the file were followed too, a clone
// could borrow trust by linking to another project's rules.
func trustKey(project string) string { return paths.InMainWorktree(paths.Real(project)) }
