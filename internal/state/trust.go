package state

import (
	"path/filepath"
	"slices"

	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

const trustFile = "trust.json"

// A trustRecord is what the user trusts a project's rules to loosen.
type trustRecord struct {
	Path    string   `json:"path"` // the rules file, of which only the project's directory counts
	Loosens []string `json:"loosens,omitempty"`
	// Content is the whole of a trusted file, as earlier releases stored it.
	Content []byte `json:"content,omitempty"`
}

func (r trustRecord) loosenings() []string {
	if len(r.Content) > 0 {
		return append(r.Loosens, rules.Loosenings(r.Content)...)
	}
	return r.Loosens
}

// Approved returns the texts of the loosenings that the user trusts the project
// with. A damaged store trusts nothing.
func (d Dir) Approved(project string) (texts []string, err error) {
	records, err := load[trustRecord](d, trustFile)
	isOurs := recordOf(project)
	for _, r := range records {
		if isOurs(r) {
			texts = append(texts, r.loosenings()...)
		}
	}
	return texts, err
}

// Trust adds to what the project may loosen. What it could before stays, since
// its branches and worktrees may each loosen something else.
func (d Dir) Trust(project string, loosenings []string) error {
	isOurs := recordOf(project)
	return update(d, trustFile, func(records []trustRecord) []trustRecord {
		all := slices.Clone(loosenings)
		for _, r := range records {
			if isOurs(r) {
				all = append(all, r.loosenings()...)
			}
		}
		slices.Sort(all)
		return append(slices.DeleteFunc(records, isOurs), trustRecord{Path: filepath.Join(trustKey(project), rules.FileName), Loosens: slices.Compact(all)})
	})
}

// Distrust ends all trust in the project, and reports whether there was any.
func (d Dir) Distrust(project string) (found bool, err error) {
	isOurs := recordOf(project)
	err = update(d, trustFile, func(records []trustRecord) []trustRecord {
		found = slices.ContainsFunc(records, isOurs)
		return slices.DeleteFunc(records, isOurs)
	})
	return found, err
}

// recordOf returns a test for the records of a project.
func recordOf(project string) func(trustRecord) bool {
	key := trustKey(project)
	return func(r trustRecord) bool {
		dir := filepath.Dir(filepath.Dir(r.Path))
		return dir == key || dir == project
	}
}

// trustKey returns the project's directory in the main worktree of its repository.
// It resolves only that directory: if .pi or the file were followed too, a clone
// could borrow trust by linking to another project's rules.
func trustKey(project string) string { return paths.InMainWorktree(paths.Real(project)) }
