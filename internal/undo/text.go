package undo

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/prose"
)

// This file words entries for a person. Every line that it returns may hold any
// character, a line break included, so whoever prints it must escape it.

// Nothing is what a person is told when no change stands.
const Nothing = "Nothing to undo: every kept file is as it was."

// Name returns a path as a person in the project would write it.
func Name(path, project string) string {
	if rel, ok := pathname.Relative(path, project); ok && path != project {
		return rel
	}
	return path
}

// Lines describes the call, and at most limit of its files. Directories are left
// out unless they are all that changed.
func (e *Entry) Lines(project string, limit int) []string {
	lines := []string{fmt.Sprintf("%s  %s  %s  %s", e.ID, e.Time.Local().Format(time.DateTime), e.Agent, e.Text)}
	if e.later > 0 {
		lines = append(lines, "and "+prose.Count(e.later, "later call"))
	}
	changes := e.files()
	for _, c := range changes[:min(len(changes), limit)] {
		lines = append(lines, fmt.Sprintf("    %-8s  %s", c.State(), Name(c.Before.Path, project)))
	}
	if len(changes) > limit {
		lines = append(lines, fmt.Sprintf("    and %d more", len(changes)-limit))
	}
	return lines
}

func (e *Entry) files() (files []Change) {
	for _, c := range e.Changes {
		if c.Before.Kind != Directory {
			files = append(files, c)
		}
	}
	if files == nil {
		return e.Changes
	}
	return files
}

// Question asks whether to undo the entry, and says if more than its own changes would go.
func (e *Entry) Question() string {
	files := e.files()
	question := "Put back " + prose.Count(len(files), "file") + "?"
	if newer := len(slices.DeleteFunc(slices.Clone(files), func(c Change) bool { return !e.isOutdatedBy(&c) })); newer > 0 && e.later == 0 {
		return fmt.Sprintf("That also takes back later changes to %s. %s", prose.Count(newer, "file"), question)
	}
	return question
}

// longestCall is how long a call is taken to run at most, with the wait for the user's approval.
const longestCall = 15 * time.Minute

// isOutdatedBy reports whether something other than the entry's call has written the file since.
func (e *Entry) isOutdatedBy(c *Change) bool {
	info, err := os.Lstat(c.Now.Path)
	return err == nil && c.Now.Kind == Regular && (c.again || info.ModTime().After(e.Time.Add(longestCall)))
}

// Lines says what was done. Command is how this user asks for an undo.
func (r *Restoration) Lines(project, command string) (lines []string) {
	for _, m := range r.Missed {
		lines = append(lines, fmt.Sprintf("Could not put back %s: %v.", Name(m.Path, project), m.Err))
	}
	for _, moved := range r.Renamed {
		lines = append(lines, fmt.Sprintf("What was at %s is now %s.", Name(moved.From, project), filepath.Base(moved.To)))
	}
	switch {
	case len(r.Back) == 0:
	case r.ID == "":
		lines = append(lines, fmt.Sprintf("Put back %s.", prose.Count(len(r.Back), "file")))
	default:
		lines = append(lines, fmt.Sprintf("Put back %s. To take that back: %s %s", prose.Count(len(r.Back), "file"), command, r.ID))
	}
	return lines
}

// Masked returns text as mask leaves it, which takes a JSON value and returns nil if nothing changed.
func Masked(text string, mask func(json.RawMessage) json.RawMessage) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	if masked := mask(quoted); masked != nil && json.Unmarshal(masked, &text) != nil {
		return ""
	}
	return text
}

// maxDiff is the size of the largest file whose lines are compared.
const maxDiff = 4 << 20

// Diff shows how a file has changed since it was kept, in the unified format.
// Of a secret file it says only that. Mask is given both texts before they are compared.
func (s *Store) Diff(c *Change, project string, secret bool, mask func(string) string) ([]string, error) {
	name := Name(c.Before.Path, project)
	before, now := &c.Before, c.Now
	var lines []string
	if before.Kind == Regular && now.Kind == Regular && before.Mode != now.Mode {
		lines = append(lines, fmt.Sprintf("%s: the mode was %03o, and is %03o", name, before.Mode, now.Mode))
	}
	switch {
	case before.Kind == Directory:
		return nil, nil
	case before.Kind == Link:
		return []string{fmt.Sprintf("%s: was a link to %s", name, before.Target)}, nil
	case before.Sum == now.Sum:
		return lines, nil
	case secret || before.Secret:
		return append(lines, name+": a secret file, so its text is not shown"), nil
	case max(before.Size, now.Size) > maxDiff:
		return append(lines, fmt.Sprintf("%s: too large to compare: %d bytes were kept, and it has %d", name, before.Size, now.Size)), nil
	}

	var old, current bytes.Buffer
	if err := s.copyTo(&old, before); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if now.Kind == Regular {
		if err := now.read(now.Path, &current); err != nil {
			return nil, err
		}
	}
	if !isText(old.Bytes()) || !isText(current.Bytes()) {
		return append(lines, fmt.Sprintf("%s: not text: %d bytes were kept, and it has %d", name, before.Size, now.Size)), nil
	}
	// The library is not given the name, which could break its header into more lines.
	unified := diff.Diff("", []byte(mask(old.String())), "", []byte(mask(current.String())))
	_, hunks, differs := strings.Cut(string(unified), "\n@@")
	if !differs {
		return append(lines, name+": no text that can be shown has changed"), nil
	}
	lines = append(lines, "--- "+name+" (kept)", "+++ "+name+" (now)")
	return append(lines, strings.Split(strings.TrimSuffix("@@"+hunks, "\n"), "\n")...), nil
}

func isText(data []byte) bool { return utf8.Valid(data) && !bytes.Contains(data, []byte{0}) }
