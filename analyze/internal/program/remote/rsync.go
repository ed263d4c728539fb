package remote

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
)

func runRsync(c *program.Call) {
	if shell, ok := c.Value("--rsh"); ok && effect.KnownPrefix(shell.Text) != "" {
		c.RunHelper(shell)
	}
	if len(c.Operands) < 2 || c.Is(effect.DryRun) {
		files.ListDirs(c, slices.DeleteFunc(slices.Clone(c.Operands), func(w effect.Word) bool { return IsPath(w.Text) }), nil)
		return
	}
	last := len(c.Operands) - 1
	dest, filters := c.Operands[last], filtersOf(c)
	if c.Has("--delete", "--delete-excluded") && IsPath(dest.Text) {
		hazard.Add(&c.Hazards, hazard.DeletesAway)
	}
	for _, source := range c.Operands[:last] {
		list, ok := c.Value("--files-from")
		if !ok {
			for _, words := range c.ExpandShortLists(source) {
				rsync(c, words[0], dest, filters)
			}
			continue
		}
		for _, name := range c.NamesIn(list, c.Has("-0")) {
			for _, words := range c.ExpandLists([]effect.Word{name}) {
				rsync(c, program.Below(source, words[0].Text), dest.With(program.Below(dest, program.Dirname(words[0].Text)).Text+"/"), filters)
			}
		}
	}
}

// rsync records the transfer of one source, either end of which may be remote.
func rsync(c *program.Call, source, dest effect.Word, filters rsyncFilters) {
	sends, receives := !IsPath(source.Text), !IsPath(dest.Text)
	kind, name := paths.File|paths.Dir, source.Text
	if sends {
		kind = c.LinkKind(name)
	} else {
		name = name[strings.LastIndexByte(name, ':')+1:]
	}
	// With a slash, the directory's content is sent, and not the directory.
	top := c.MapName(name, path.Base)
	if c.Has("-R") {
		top = path.Clean(name)
	} else if strings.HasSuffix(name, "/") || top == "." || top == ".." {
		top = ""
	}
	recursive := c.Has("-r", "-d") || c.Has("-a") && !c.Has("--files-from")
	isTree := kind&paths.Dir != 0 && recursive
	if top != "" && filters.excludes(top, kind == paths.Dir) || kind == paths.Dir && !recursive {
		return
	}
	t := files.Transfer{From: source, To: dest}
	if isTree || len(c.Operands) > 2 || strings.HasSuffix(dest.Text, "/") || receives && c.Kind(dest.Text) == paths.Dir {
		t.To = program.Below(dest, top)
	}
	reaches := func(e *paths.Entry) bool {
		return e.Depth == 0 || !filters.excludes(path.Join(top, e.Rel()), pick.IsDir(e)) && !e.Ignored()
	}
	tree := paths.Tree{Links: c.Has("-L"), IgnoreFiles: filters.ignoreFiles}
	if len(filters.rules)+len(filters.ignoreFiles) > 0 {
		tree.Enter, tree.Pick = reaches, reaches
	}
	deletes := c.Has("--delete", "--delete-excluded") && (isTree || top == "")
	if dir, ok := c.Value("--backup-dir"); ok && receives {
		backUp(c, t, dest, dir, tree, deletes || !sends)
	}
	if receives && deletes {
		DeleteExtraneous(c, t, tree, sends)
	}
	if sends && receives && !c.Has("--ignore-existing") {
		files.MayReplaceAny(c, t)
	}
	switch {
	case sends && isTree:
		c.Sweep(effect.Read, source, tree)
		if receives {
			files.WriteTreeCopy(c, t, tree, c.Has("--ignore-existing"))
		}
	case sends:
		c.Record(effect.Access{Op: effect.Read, Word: source}, c.Has("-L"))
		if receives && (!c.Has("--ignore-existing") || c.Kind(t.To.Text)&paths.Missing != 0) {
			files.WriteCopy(c, t, c.Has("-L"), false)
		}
	case receives:
		c.Alter(t.To, effect.Replace)
	}
	if sends && c.Has("--remove-source-files") {
		tree.Pick = pick.Both(tree.Pick, pick.NotDir)
		c.Record(effect.Access{Op: effect.Delete, Word: source, Tree: &tree, Moved: true}, false)
	}
}

// backUp records that what a transfer replaces is saved in dir, which starts from
// the destination. With all, so may be the files that the source lacks.
func backUp(c *program.Call, t files.Transfer, dest, dir effect.Word, sent paths.Tree, all bool) {
	base := dest.Text
	if c.Kind(base) == paths.File {
		base = program.Dirname(base)
	}
	if !path.IsAbs(dir.Text) && effect.KnownPrefix(dir.Text) != "" {
		dir.Text = base + "/" + dir.Text
	}
	saved := files.Transfer{From: t.To, To: program.Below(dir, strings.TrimPrefix(path.Clean(c.Path(t.To.Text)), path.Clean(c.Path(base))))}
	view, source := c.View, c.Path(t.From.Text)
	sent.Pick = pick.Both(sent.Pick, func(e *paths.Entry) bool { return all || view.Kind(source+"/"+e.Rel()) != paths.Missing })
	if kind := c.LinkKind(t.To.Text); kind&paths.Dir != 0 {
		files.WriteTreeCopy(c, saved, sent, false)
	} else if kind != paths.Missing {
		files.WriteCopy(c, saved, false, false)
	}
}

// DeleteExtraneous records the removal of what the destination has and the
// source lacks, which for a remote source may be anything.
func DeleteExtraneous(c *program.Call, t files.Transfer, sent paths.Tree, local bool) {
	if c.Kind(t.To.Text)&paths.Dir == 0 {
		return
	}
	view, source := c.View, c.Path(t.From.Text)
	local = local && !program.HasHole(source)
	extra := paths.Tree{IgnoreFiles: sent.IgnoreFiles, Enter: sent.Enter, Pick: pick.Both(sent.Pick, func(e *paths.Entry) bool {
		return e.Depth > 0 && (!local || view.Kind(source+"/"+e.Rel())&paths.Missing != 0)
	})}
	if lacked := extra.Pick; c.Has("--delete-excluded") && sent.Pick != nil {
		extra.Enter, extra.Pick = nil, func(e *paths.Entry) bool { return !sent.Pick(e) || lacked(e) }
	}
	whole := local && sent.Pick == nil && pick.IsEmptyDir(view, source)
	c.Record(effect.Access{Op: effect.Delete, Word: t.To, Tree: &extra, Whole: whole, Clears: true}, true)
}

// rsyncFilters are rules of which the first that matches decides.
type rsyncFilters struct {
	rules       []pick.NameFilter
	ignoreFiles []string
}

func filtersOf(c *program.Call) (f rsyncFilters) {
	for _, o := range c.Options {
		include := strings.HasPrefix(o.Spellings, "--include")
		switch o.Spellings {
		case "--exclude", "--include":
			f.add(o.Value.Text, include)
		case "--exclude-from", "--include-from":
			for _, line := range c.NamesIn(o.Value, c.Has("-0")) {
				f.add(line.Text, include)
			}
		case "-f|--filter":
			switch kind, pattern, _ := strings.Cut(o.Value.Text, " "); kind {
			case "-", "exclude", "+", "include":
				f.add(pattern, kind == "+" || kind == "include")
			case ":-", "dir-merge,-":
				f.ignoreFiles = append(f.ignoreFiles, pattern)
			}
		case "-C|--cvs-exclude":
			f.add(".git/", false)
		}
	}
	return f
}

func (f *rsyncFilters) add(pattern string, include bool) {
	if rest, ok := strings.CutPrefix(pattern, "+ "); ok {
		pattern, include = rest, true
	}
	pattern = strings.TrimPrefix(pattern, "- ")
	// Unlike git's, a pattern with a slash inside matches at any depth.
	if !strings.HasPrefix(pattern, "/") {
		pattern = "**/" + pattern
	}
	if dir, ok := strings.CutSuffix(pattern, "/***"); ok {
		f.rules = append(f.rules, pick.NameFilter{Pattern: dir + "/", Include: include})
		pattern = dir + "/**"
	}
	f.rules = append(f.rules, pick.NameFilter{Pattern: pattern, Include: include})
}

func (f *rsyncFilters) excludes(rel string, isDir bool) bool {
	i := slices.IndexFunc(f.rules, func(r pick.NameFilter) bool { return wildcard.MatchIgnore(r.Pattern, rel, isDir) })
	return i >= 0 && !f.rules[i].Include
}
