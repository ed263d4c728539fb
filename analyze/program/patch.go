package program

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// runPatch changes the file that it is given, or else those that the patch names.
func runPatch(c *Call) {
	patch, patchFile := c.inputWord(), "-"
	if file, ok := c.Value("-i"); ok {
		patch, patchFile = file.With(c.Text(file.Text)), file.Text
	}
	change := c.Read
	if !c.Has("-o") {
		change = c.edit
		c.undoDiffs(patchFile)
	}
	if len(c.Operands) > 0 {
		change(c.Operands[0])
		for _, w := range c.Operands[1:] {
			c.Read(w)
		}
		return
	}
	c.applyPatch(patch, c.intValue("-p", -1), change)
}

// applyPatch records what a diff creates, moves and deletes, and calls change for the other files.
func (c *Call) applyPatch(patch Word, strip int, change func(Word)) {
	for _, file := range patchedFiles(patch.Text, strip) {
		if c.Has("-R") {
			file.old, file.new = file.new, file.old
		}
		switch old, updated := patch.With(file.old), patch.With(file.new); {
		case file.new == "":
			c.Delete(old)
		case file.old == "":
			c.Write(updated, c.product())
		case file.renamed:
			c.move(transfer{old, updated})
		case c.Kind(file.new) == paths.Missing && c.Kind(file.old) != paths.Missing:
			change(old)
		default:
			change(updated)
		}
	}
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
		if name = strings.Trim(name, `" `); name == "/dev/null" {
			return ""
		}
		for ; strip != 0 && strings.Contains(name, "/"); strip-- {
			_, name, _ = strings.Cut(name, "/")
		}
		return name
	}
	previous := ""
	for _, line := range splitLines(diff, "\n") {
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

func gitApply(c *Call) {
	patches := c.Operands
	if len(patches) == 0 {
		patches = []Word{{Text: "-", Place: cmp.Or(c.Here, c.Place)}}
	}
	for _, w := range patches {
		c.apply(roleRead, w)
		if c.Has("--apply") || !c.Has("--check", "--cached") {
			c.applyPatch(w.With(c.Text(w.Text)), c.intValue("-p", 1), c.edit)
			c.undoDiffs(w.Text)
		}
	}
}

// undoDiffs records that a patch which comes straight from git diff, applied
// backwards, puts the working tree back. One that was saved to a file loses nothing.
func (c *Call) undoDiffs(patchFile string) {
	sources := c.Effects.Producers(c.Descriptors[patchFile])
	if patchFile == "-" {
		sources = slices.Collect(c.Upstream())
	}
	if slices.ContainsFunc(sources, func(from *effect.Command) bool { return from.Name == "tee" }) {
		return
	}
	for _, from := range sources {
		isDiff := from.Name == "git" && len(from.Sub) > 0 && hasField("diff diff-index diff-files", from.Sub[0])
		sameTree := paths.Within(c.Dir, from.Dir) || paths.Within(from.Dir, c.Dir)
		if !isDiff || !sameTree || !c.Spend(len(from.Words)) || from.Has("-R") == c.Has("-R") {
			continue
		}
		diff := Call{Command: from, World: c.World, View: c.View}
		revisions, words := from.Operands, []Word(nil)
		if i := slices.IndexFunc(revisions, func(w Word) bool { return diff.namesPath(w.Text) }); i >= 0 {
			revisions, words = revisions[:i], revisions[i:]
		}
		oneCommit := strings.HasSuffix(Join(revisions).Text, "^!")
		if betweenCommits(revisions) || oneCommit || diff.Has("--no-index") || diff.Has("--cached") && !c.Has("--index") {
			continue
		}
		specs := diff.pathspecs(words, ":/")
		for i, p := range specs.include {
			specs.include[i].root = Word{Text: diff.Path(p.root.Text), Place: c.Place}
		}
		c.overwrite("", specs)
	}
}
