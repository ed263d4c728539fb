package program

import (
	"path"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// splitRevisions sorts operands into revisions and pathspecs. Without "--" to
// say, whatever is not spelled as only a revision would be counts as a path.
func (c *Call) splitRevisions(operands []Word) (revisions, specs []Word) {
	if c.Dashes >= 0 {
		specs = c.afterDashes()
		return operands[:max(len(operands)-len(specs), 0)], specs[max(len(specs)-len(operands), 0):]
	}
	n := 0
	for n < len(operands) && isRevision(operands[n].Text) {
		n++
	}
	return operands[:n], operands[n:]
}

func isRevision(s string) bool {
	const shortestHash = 6
	first, _, _ := strings.Cut(s, "/")
	switch {
	case s == "" || strings.IndexByte(":./", s[0]) >= 0:
		return false
	case strings.ContainsAny(s, "~^@:"), strings.Contains(s, "..") && !strings.Contains(s, "/../"):
		return true
	}
	return hasField("HEAD FETCH_HEAD ORIG_HEAD MERGE_HEAD main master origin upstream refs", first) ||
		len(s) >= shortestHash && strings.Trim(s, "0123456789abcdef") == ""
}

// readBlobs records a read of the file behind each REV:path, and returns the other words.
func (c *Call) readBlobs(words []Word) (rest []Word) {
	for _, w := range words {
		revision, name, found := strings.Cut(w.Text, ":")
		if !found || name == "" || revision == "" && strings.IndexByte("(!^/", name[0]) >= 0 {
			rest = append(rest, w)
			continue
		}
		if stage, staged, ok := strings.Cut(name, ":"); ok && len(stage) == 1 {
			name = staged
		}
		if !strings.HasPrefix(name, "./") && !strings.HasPrefix(name, "../") {
			name = c.gitRoot() + "/" + name
		}
		c.Record(effect.Access{Op: effect.Read, Word: w.With(name)}, false)
	}
	return rest
}

// showsPatch reports whether a command that prints a patch by default still does.
func (c *Call) showsPatch() bool {
	return c.asksForPatch() ||
		!c.Has("--stat", "--numstat", "--shortstat", "--dirstat", "--summary", "--name-only", "--name-status", "--raw", "--quiet", "-s")
}

func (c *Call) asksForPatch() bool {
	return c.Has("-p", "-U", "--cc", "--patch-with-stat", "--patch-with-raw", "--word-diff", "--color-words")
}

func gitDiff(c *Call) {
	if c.Has("--no-index") {
		for _, w := range c.Operands {
			c.sweep(effect.Read, w, paths.Tree{})
		}
		return
	}
	if !c.showsPatch() {
		return
	}
	revisions, specs := c.splitRevisions(c.Operands)
	c.readBlobs(revisions)
	files, otherwise := c.changedFiles(), "."
	if len(revisions) > 0 || c.Has("--cached") {
		// What differs from a commit is not known, so only what is named counts.
		files, otherwise = trackedFiles(), ""
	}
	c.reach(effect.Access{Op: effect.Read}, c.pathspecs(specs, otherwise), files)
}

func gitLog(c *Call) {
	for lines := range c.Values("-L") {
		c.Read(lines.With(lines.Text[strings.LastIndexByte(lines.Text, ':')+1:]))
	}
	if c.asksForPatch() {
		_, specs := c.splitRevisions(c.Operands)
		c.reach(effect.Access{Op: effect.Read}, c.pathspecs(specs, ""), trackedFiles())
	}
}

func gitShow(c *Call) {
	objects, specs := c.Operands, c.afterDashes()
	objects = c.readBlobs(objects[:len(objects)-len(specs)])
	if c.Dashes < 0 {
		_, specs = c.splitRevisions(objects)
	}
	if c.showsPatch() {
		c.reach(effect.Access{Op: effect.Read}, c.pathspecs(specs, ""), trackedFiles())
	}
}

func gitCatFile(c *Call) {
	if !c.Has("-e", "-t", "-s") {
		c.readBlobs(c.Operands)
	}
}

func gitBlame(c *Call) {
	file := len(c.Operands) - 1
	if file == 1 && c.Dashes != file && isRevision(c.Operands[file].Text) {
		file = 0 // the revision may come second
	}
	if file >= 0 {
		c.Record(effect.Access{Op: effect.Read, Word: c.Operands[file]}, false)
	}
}

func gitGrep(c *Call) {
	revisions, specs := c.splitRevisions(c.searched())
	c.readBlobs(revisions)
	c.reach(effect.Access{Op: effect.Read}, c.pathspecs(specs, "."), c.gitGrepFiles())
}

func (c *Call) gitGrepFiles() paths.Tree {
	switch {
	case c.Has("--no-exclude-standard"), c.Has("--no-index") && !c.Has("--exclude-standard"):
		return (tracked | untracked | ignored).files()
	case c.Has("--untracked", "--no-index"):
		return (tracked | untracked).files()
	}
	return trackedFiles()
}

func gitHashObject(c *Call) {
	if c.Has("--stdin-paths") {
		for _, name := range c.namesIn(c.stdinName(), false) {
			c.Read(name)
		}
	}
}

// gitArchive takes the tracked files to stand for those of the commit.
func gitArchive(c *Call) {
	if len(c.Operands) == 0 || c.Has("--remote") {
		return
	}
	specs := c.pathspecs(c.Operands[1:], ".")
	c.reach(effect.Access{Op: effect.Read}, specs, trackedFiles())
	prefix, _ := c.Value("--prefix")
	for _, p := range specs.include {
		tree := specs.narrow(p, trackedFiles())
		tree.Root, tree.Name = c.Resolve(p.root.Text, false)[0].Path, path.Join(prefix.Text, p.root.Text)
		c.store(packed{view: c.View, tree: tree})
	}
}

func gitAdd(c *Call) {
	if c.Is(effect.DryRun) {
		return
	}
	set, otherwise := tracked|untracked, ""
	if c.Has("-f") {
		set |= ignored
	}
	if c.Has("-A", "-u") {
		otherwise = ":/"
	}
	files := c.changedFiles()
	if changed := files.Confirm; !c.Has("-u") {
		files = set.files()
		files.Confirm = func(e *paths.Entry) bool { return !e.Tracked() || changed(e) }
	}
	c.reach(effect.Access{Op: effect.Read}, c.pathspecs(c.Operands, otherwise), files)
}

func gitCommit(c *Call) {
	c.reach(effect.Access{Op: effect.Read}, c.pathspecs(c.Operands, ""), c.changedFiles())
}
