// Package patch works out what a patch does to files.
package patch

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/paths"
)

// Apply records what a diff creates, moves and deletes, and calls change for the other files.
func Apply(c *program.Call, patch effect.Word, strip int, change func(effect.Word)) {
	if hasUnknownLines(patch.Text) && !c.Has("-o") {
		c.Alter(patch.With("."), effect.Edit)
	}
	for _, file := range patchedFiles(patch.Text, strip) {
		if c.Has("-R") {
			file.old, file.new = file.new, file.old
		}
		switch old, updated := patch.With(file.old), patch.With(file.new); {
		case file.new == "":
			c.Delete(old)
		case file.old == "":
			c.Write(updated, c.UnknownContent())
		case file.renamed:
			files.Move(c, files.Transfer{From: old, To: updated})
		case c.Kind(file.new) == paths.Missing && c.Kind(file.old) != paths.Missing:
			change(old)
		default:
			change(updated)
		}
	}
}

// hasUnknownLines reports whether a diff may name files that cannot be seen in it.
func hasUnknownLines(diff string) bool {
	return diff == "" || slices.ContainsFunc(program.SplitLines(diff, "\n"), func(line string) bool {
		return line != "" && effect.KnownPrefix(line) == ""
	})
}

// A patchedFile is one file of a diff. A name is empty where there is no file.
type patchedFile struct {
	old, new string
	renamed  bool
}

// patchedFiles reads the headers of a unified or context diff. It takes strip
// directories off each name, or all of them if strip is negative.
func patchedFiles(diff string, strip int) (files []patchedFile) {
	name := func(header string, strip int) string {
		name, _, _ := strings.Cut(strings.TrimSuffix(header, "\r"), "\t")
		name = strings.Trim(name, `" `)
		if name == "/dev/null" {
			return ""
		}
		for ; strip != 0 && strings.Contains(name, "/"); strip-- {
			_, name, _ = strings.Cut(name, "/")
		}
		return name
	}
	previous := ""
	for _, line := range program.SplitLines(diff, "\n") {
		pair := func(first, second string) bool {
			return strings.HasPrefix(previous, first) && strings.HasPrefix(line, second)
		}
		switch {
		case pair("--- ", "+++ "), pair("*** ", "--- ") && !strings.HasSuffix(line, "----"):
			files = append(files, patchedFile{old: name(previous[len("--- "):], strip), new: name(line[len("+++ "):], strip)})
		case pair("rename from ", "rename to "): // these names have no a/ and b/
			kept := max(strip-1, 0)
			files = append(files, patchedFile{name(previous[len("rename from "):], kept), name(line[len("rename to "):], kept), true})
		}
		previous = line
	}
	return files
}
