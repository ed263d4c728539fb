package git

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/archive"
	"github.com/bulkhead/bulkhead/analyze/internal/program/search"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/paths"
)

// splitRevisions sorts operands into revisions and pathspecs. Without "--" to
// say, whatever is not spelled as only a revision would be counts as a path.
func splitRevisions(c *program.Call, operands []effect.Word) (revisions, specs []effect.Word) {
	if c.Dashes >= 0 {
		specs = c.AfterDashes()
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
	return program.HasField("HEAD FETCH_HEAD ORIG_HEAD MERGE_HEAD main master origin upstream refs", first) ||
		len(s) >= shortestHash && strings.Trim(s, "0123456789abcdef") == ""
}

// readBlobs records a read of the file behind each REV:path, and returns the other words.
func readBlobs(c *program.Call, words []effect.Word) (rest []effect.Word) {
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
			name = gitRoot(c) + "/" + name
		}
		c.Record(effect.Access{Op: effect.Read, Word: w.With(name)}, false)
	}
	return rest
}

// showsPatch reports whether a command that prints a patch by default still does.
func showsPatch(c *program.Call) bool {
	return asksForPatch(c) ||
		!c.Has("--stat", "--numstat", "--shortstat", "--dirstat", "--summary", "--name-only", "--name-status", "--raw", "--quiet", "-s")
}

func asksForPatch(c *program.Call) bool {
	return c.Has("-p", "-U", "--cc", "--patch-with-stat", "--patch-with-raw", "--word-diff", "--color-words")
}

func runDiff(c *program.Call) {
	if c.Has("--no-index") {
		for _, w := range c.Operands {
			c.Sweep(effect.Read, w, paths.Tree{})
		}
		return
	}
	if !showsPatch(c) {
		return
	}
	revisions, specs := splitRevisions(c, c.Operands)
	readBlobs(c, revisions)
	files, otherwise := changedFiles(c), "."
	switch cached := c.Has("--cached"); {
	case len(revisions) == 0 && !cached:
	case len(specs) > 0 || len(revisions) > 1 || len(revisions) == 1 && strings.Contains(revisions[0].Text, ".."):
		// What differs between commits is not known, so only what is named counts.
		files, otherwise = trackedFiles(), ""
	default:
		files = differingFromHead(c, cached)
	}
	recordSelected(c, effect.Access{Op: effect.Read}, parsePathspecs(c, specs, otherwise), files)
}

// runStatus knows that -v shows the staged changes, and -vv the others too.
func runStatus(c *program.Call) {
	if level := c.Count("--verbose"); level > 0 && !c.Has("-s", "--short", "--porcelain") {
		recordSelected(c, effect.Access{Op: effect.Read}, wholeTree(c), differingFromHead(c, level == 1))
	}
}

// differingFromHead selects the files with changes that no commit holds, or only those that are staged.
func differingFromHead(c *program.Call, onlyStaged bool) paths.Tree {
	view := c.View
	return paths.Tree{Index: true, Confirm: func(e *paths.Entry) bool {
		class := view.Class(e.Path())
		return class == paths.Staged || class > paths.Staged && !onlyStaged
	}}
}

func runLog(c *program.Call) {
	for lines := range c.Values("-L") {
		c.Read(lines.With(lines.Text[strings.LastIndexByte(lines.Text, ':')+1:]))
	}
	if asksForPatch(c) {
		_, specs := splitRevisions(c, c.Operands)
		recordSelected(c, effect.Access{Op: effect.Read}, parsePathspecs(c, specs, ""), trackedFiles())
		if len(specs) == 0 && logsStash(c.Command) {
			readStashed(c, stashRef)
		}
	}
}

const stashRef = "refs/stash"

// logsStash reports whether git log comes to the newest stash, and so to the commit of its untracked files.
func logsStash(c *effect.Command) bool {
	excluded, _ := c.Value("--exclude")
	return c.Has("--all") && excluded.Text != stashRef || slices.ContainsFunc(c.Operands, func(w effect.Word) bool {
		return w.Text == "stash" || w.Text == stashRef || w.Text == "stash@{0}"
	})
}

var logForms = rewrite.Forms{
	LeaveOutSecret: "Leave out the patch, or name only other paths after --.",
	Safer: func(s *rewrite.Stop) []rewrite.Offer {
		return rewrite.Offering("Leave out the stash, which holds it", rewrite.SwapFlag(s.Command, "--all", "--exclude="+stashRef+" --all"))
	},
}

func runShow(c *program.Call) {
	objects, specs := readBlobs(c, c.BeforeDashes()), c.AfterDashes()
	if c.Dashes < 0 {
		_, specs = splitRevisions(c, objects)
	}
	if !showsPatch(c) {
		return
	}
	recordSelected(c, effect.Access{Op: effect.Read}, parsePathspecs(c, specs, ""), trackedFiles())
	for _, w := range objects {
		if stash, ok := strings.CutSuffix(w.Text, untrackedPart); ok && len(specs) == 0 {
			readStashed(c, stash)
		}
	}
}

// untrackedPart, after the name of a stash, is the commit that holds its untracked files.
const untrackedPart = "^3"

var stashShowForms = rewrite.Forms{LeaveOutSecret: "Leave out the patch, and list the stash's files with --stat."}

// runStashShow knows all that is in a stash that the call itself has made, and the untracked files of an older one.
func runStashShow(c *program.Call) {
	if !asksForPatch(c) {
		return
	}
	isOwn := stateOf(c).stashes > 0
	if isOwn {
		recordSelected(c, effect.Access{Op: effect.Read}, wholeTree(c), changedFiles(c))
	}
	if !c.Has("-u", "--include-untracked", "--only-untracked") {
		return
	}
	if isOwn {
		recordSelected(c, effect.Access{Op: effect.Read}, wholeTree(c), untracked.files())
	}
	stash := cmp.Or(c.Operand(0), "0")
	if strings.Trim(stash, "0123456789") == "" {
		stash = "stash@{" + stash + "}"
	}
	readStashed(c, stash)
}

// readStashed records a read of each untracked file that a stash holds. Since they
// are off the disk, masking would not know their secrets.
func readStashed(c *program.Call, stash string) {
	repository := c.View.Git(c.Dir)
	if repository == nil || program.HasHole(stash) {
		return
	}
	files, _ := repository.Differing("HEAD", stash+untrackedPart)
	for _, file := range files {
		if c.Spend(1) && !c.View.Tracked(file) {
			c.Record(effect.Access{Op: effect.Read, Word: effect.Word{Text: file, Place: c.Place}}, false)
		}
	}
}

func runCatFile(c *program.Call) {
	if !c.Has("-e", "-t", "-s") {
		readBlobs(c, c.Operands)
	}
}

func runBlame(c *program.Call) {
	file := len(c.Operands) - 1
	if file == 1 && c.Dashes != file && isRevision(c.Operands[file].Text) {
		file = 0 // the revision may come second
	}
	if file >= 0 {
		c.Record(effect.Access{Op: effect.Read, Word: c.Operands[file]}, false)
	}
}

func runGrep(c *program.Call) {
	revisions, specs := splitRevisions(c, search.Searched(c))
	readBlobs(c, revisions)
	recordSelected(c, effect.Access{Op: effect.Read}, parsePathspecs(c, specs, "."), gitGrepFiles(c))
}

func gitGrepFiles(c *program.Call) paths.Tree {
	switch {
	case c.Has("--no-exclude-standard"), c.Has("--no-index") && !c.Has("--exclude-standard"):
		return (tracked | untracked | ignored).files()
	case c.Has("--untracked", "--no-index"):
		return (tracked | untracked).files()
	}
	return trackedFiles()
}

func runHashObject(c *program.Call) {
	if c.Has("--stdin-paths") {
		for _, name := range c.NamesIn(c.StdinName(), false) {
			c.Read(name)
		}
	}
}

// runArchive takes the tracked files to stand for those of the commit.
func runArchive(c *program.Call) {
	if len(c.Operands) == 0 || c.Has("--remote") {
		return
	}
	specs := parsePathspecs(c, c.Operands[1:], ".")
	recordSelected(c, effect.Access{Op: effect.Read}, specs, trackedFiles())
	for _, p := range specs.include {
		tree := specs.filter(p, trackedFiles())
		tree.Root, tree.Name = c.Resolve(p.root.Text, false)[0].Path, path.Join(c.ValueText("--prefix"), p.root.Text)
		archive.Store(c, archive.Packed{View: c.View, Tree: tree, Partial: true})
	}
}

func runAdd(c *program.Call) {
	if c.Is(effect.DryRun) {
		return
	}
	set := tracked | untracked
	if c.Has("-f") {
		set |= ignored
	}
	onlyTracked := c.Has("-u", "-p", "--patch")
	files := changedFiles(c)
	if changed := files.Confirm; !onlyTracked {
		files = set.files()
		files.Confirm = func(e *paths.Entry) bool { return !e.Tracked() || changed(e) }
	}
	specs := parsePathspecs(c, c.Operands, impliedBy(c, ":/", "-A", "-u", "-p", "--patch"))
	recordSelected(c, effect.Access{Op: effect.Read}, specs, files)
	saveAdded(c, specs, files)
}

func runCommit(c *program.Call) {
	saveCommitted(c)
	recordSelected(c, effect.Access{Op: effect.Read}, parsePathspecs(c, c.Operands, impliedBy(c, ":/", "--all")), changedFiles(c))
}
