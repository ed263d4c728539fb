package undo

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// A Choice says which calls and files a user means. Each field that is set narrows it.
type Choice struct {
	Project string // the calls of this project
	ID      string // this call
	Path    string // this file, or those below this directory

	FirstID int       // this call and the later ones
	Since   time.Time // the calls from this time on

	target string // what Path leads to, since a write to a link changes that
}

// Choose reads a user's word, given in dir: an ID, a path, or nothing for the project's calls.
// A number is an ID, so a file of such a name is written ./12.
func Choose(word, dir, project string) Choice {
	switch {
	case word == "":
		return Choice{Project: project}
	case strings.Trim(word, "0123456789") == "":
		return Choice{ID: word}
	case !filepath.IsAbs(word):
		word = dir + "/" + word
	}
	parent, name := filepath.Split(filepath.Clean(word))
	path := filepath.Join(paths.Real(filepath.Clean(parent)), name)
	return Choice{Path: path, target: paths.Real(path)}
}

// includes reports whether the choice takes in this file of this call.
func (c Choice) includes(call *Call, f *File) bool {
	switch {
	case c.ID != "" && c.ID != call.ID, call.number() < c.FirstID, call.Time.Before(c.Since):
		return false
	case c.Path != "":
		return pathname.Within(f.Path, c.Path) || pathname.Within(f.Path, c.target)
	case c.Project != "" && c.Project != call.Project:
		// An agent that was started further up, or in another worktree, may work here too.
		return !pathname.Within(call.Project, c.Project) && pathname.Within(f.Path, c.Project)
	}
	return true
}

// Latest returns the latest chosen call that is not undone, with only the changes
// that still stand. If there is none, the entry has no changes. An ID or a path
// of which nothing is kept is an error.
func (s *Store) Latest(c Choice) (Entry, error) {
	for e, err := range s.History(c) {
		e.Changes = e.standing()
		if err != nil || len(e.Changes) > 0 {
			return e, err
		}
	}
	return Entry{}, s.whyNone(c)
}

// Merged is [Store.Latest] for all the chosen calls at once. The entry is that of
// the first, with each file as it was before any of them changed it.
func (s *Store) Merged(c Choice) (Entry, error) {
	merged, oldest := Entry{later: -1}, make(map[string]Change)
	for e, err := range s.History(c) {
		if err != nil {
			return Entry{}, err
		}
		merged.Call, merged.later = e.Call, merged.later+1
		for _, change := range e.Changes {
			oldest[change.Before.Path] = change
		}
	}
	for _, path := range slices.Sorted(maps.Keys(oldest)) {
		isBelowFile := false // so that its directory came later
		for dir := range pathname.Upward(pathname.Parent(path)) {
			above, isKept := oldest[dir]
			isBelowFile = isBelowFile || isKept && above.Before.Kind != Directory
		}
		if change := oldest[path]; !change.undone() && !isBelowFile {
			merged.Changes = append(merged.Changes, change)
		}
	}
	if merged.Changes == nil {
		return Entry{}, s.whyNone(c)
	}
	return merged, nil
}

// whyNone returns an error if the choice has an ID or a path of which nothing is kept.
func (s *Store) whyNone(c Choice) error {
	switch {
	case c.FirstID > 0 && !s.holds(Choice{ID: strconv.Itoa(c.FirstID)}):
		return fmt.Errorf("no call has the ID %d", c.FirstID)
	case c.ID == "" && c.Path == "" || s.holds(Choice{ID: c.ID, Path: c.Path, target: c.target}):
		return nil
	case c.ID != "":
		return fmt.Errorf("no call has the ID %s; a file of that name is written ./%[1]s", c.ID)
	}
	// The file or a folder above it may have been moved since.
	for call := range s.calls {
		if i := slices.IndexFunc(call.Files, func(f File) bool { return filepath.Base(f.Path) == filepath.Base(c.Path) }); i >= 0 {
			return fmt.Errorf("no copy of %s is kept, but one of %s is", c.Path, call.Files[i].Path)
		}
	}
	return fmt.Errorf("no copy of %s is kept", c.Path)
}

// number returns the call's ID as the number that it is.
func (c *Call) number() int {
	n, _ := strconv.Atoi(c.ID)
	return n
}

// holds reports whether any call has a copy of a chosen file, changed or not.
func (s *Store) holds(choice Choice) bool {
	for c := range s.calls {
		if slices.ContainsFunc(c.Files, func(f File) bool { return choice.includes(&c, &f) }) {
			return true
		}
	}
	return false
}
