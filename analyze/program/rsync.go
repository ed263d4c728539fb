package program

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

func runRsync(c *Call) {
	if shell, ok := c.Value("--rsh"); ok && effect.KnownPrefix(shell.Text) != "" {
		c.hook(shell)
	}
	if len(c.Operands) < 2 || c.Is(effect.DryRun) {
		c.listDirs(slices.DeleteFunc(slices.Clone(c.Operands), func(w Word) bool { return isRemotePath(w.Text) }), nil)
		return
	}
	last := len(c.Operands) - 1
	dest, filters := c.Operands[last], c.rsyncFilters()
	for _, source := range c.Operands[:last] {
		list, ok := c.Value("--files-from")
		if !ok {
			for _, words := range c.Cases([]Word{source}) {
				c.rsync(words[0], dest, filters)
			}
			continue
		}
		for _, name := range c.namesIn(list, c.Has("-0")) {
			for _, words := range c.Cases([]Word{name}) {
				c.rsync(below(source, words[0].Text), dest.With(below(dest, dirname(words[0].Text)).Text+"/"), filters)
			}
		}
	}
}

// rsync records the transfer of one source, either end of which may be remote.
func (c *Call) rsync(source, dest Word, filters rsyncFilters) {
	sends, receives := !isRemotePath(source.Text), !isRemotePath(dest.Text)
	kind, name := paths.File|paths.Dir, source.Text
	if sends {
		kind = c.linkKind(name)
	} else {
		name = name[strings.LastIndexByte(name, ':')+1:]
	}
	// With a slash, the directory's content is sent, and not the directory.
	top := path.Base(name)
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
	t := transfer{source, dest}
	if isTree || len(c.Operands) > 2 || strings.HasSuffix(dest.Text, "/") || receives && c.Kind(dest.Text) == paths.Dir {
		t.to = below(dest, top)
	}
	reaches := func(e *paths.Entry) bool {
		return e.Depth == 0 || !filters.excludes(path.Join(top, e.Rel()), isDir(e)) && !e.Ignored()
	}
	tree := paths.Tree{Links: c.Has("-L"), IgnoreFiles: filters.ignoreFiles}
	if len(filters.rules)+len(filters.ignoreFiles) > 0 {
		tree.Enter, tree.Pick = reaches, reaches
	}
	deletes := c.Has("--delete", "--delete-excluded") && (isTree || top == "")
	if dir, ok := c.Value("--backup-dir"); ok && receives {
		c.backUp(t, dest, dir, tree, deletes || !sends)
	}
	if receives && deletes {
		c.deleteExtraneous(t, tree, sends)
	}
	switch {
	case sends && isTree:
		c.sweep(effect.Read, source, tree)
		if receives {
			c.placeTree(t, tree, c.Has("--ignore-existing"))
		}
	case sends:
		c.Record(effect.Access{Op: effect.Read, Word: source}, c.Has("-L"))
		if receives && (!c.Has("--ignore-existing") || c.Kind(t.to.Text)&paths.Missing != 0) {
			c.place(t, c.Has("-L"), false)
		}
	case receives:
		c.touch(t.to)
	}
	if sends && c.Has("--remove-source-files") {
		tree.Pick = both(tree.Pick, notDir)
		c.Record(effect.Access{Op: effect.Delete, Word: source, Tree: &tree, Moved: true}, false)
	}
}

// backUp records that what a transfer replaces is saved in dir, which starts from
// the destination. With all, so may be the files that the source lacks.
func (c *Call) backUp(t transfer, dest, dir Word, sent paths.Tree, all bool) {
	base := dest.Text
	if c.Kind(base) == paths.File {
		base = dirname(base)
	}
	if !path.IsAbs(dir.Text) && effect.KnownPrefix(dir.Text) != "" {
		dir.Text = base + "/" + dir.Text
	}
	saved := transfer{t.to, below(dir, strings.TrimPrefix(path.Clean(c.Path(t.to.Text)), path.Clean(c.Path(base))))}
	view, source := c.View, c.Path(t.from.Text)
	sent.Pick = both(sent.Pick, func(e *paths.Entry) bool { return all || view.Kind(source+"/"+e.Rel()) != paths.Missing })
	if kind := c.linkKind(t.to.Text); kind&paths.Dir != 0 {
		c.placeTree(saved, sent, false)
	} else if kind != paths.Missing {
		c.place(saved, false, false)
	}
}

// deleteExtraneous records the removal of what the destination has and the
// source lacks, which for a remote source may be anything.
func (c *Call) deleteExtraneous(t transfer, sent paths.Tree, local bool) {
	if c.Kind(t.to.Text)&paths.Dir == 0 {
		return
	}
	view, source := c.View, c.Path(t.from.Text)
	local = local && !hasHole(source)
	extra := paths.Tree{IgnoreFiles: sent.IgnoreFiles, Enter: sent.Enter, Pick: both(sent.Pick, func(e *paths.Entry) bool {
		return e.Depth > 0 && (!local || view.Kind(source+"/"+e.Rel())&paths.Missing != 0)
	})}
	if lacked := extra.Pick; c.Has("--delete-excluded") && sent.Pick != nil {
		extra.Enter, extra.Pick = nil, func(e *paths.Entry) bool { return !sent.Pick(e) || lacked(e) }
	}
	whole := local && sent.Pick == nil && isEmptyDir(view, source)
	c.Record(effect.Access{Op: effect.Delete, Word: t.to, Tree: &extra, Whole: whole}, true)
}

// rsyncFilters are rules of which the first that matches decides.
type rsyncFilters struct {
	rules       []nameFilter
	ignoreFiles []string
}

func (c *Call) rsyncFilters() (f rsyncFilters) {
	for _, o := range c.Options {
		include := strings.HasPrefix(o.Spellings, "--include")
		switch o.Spellings {
		case "--exclude", "--include":
			f.add(o.Value.Text, include)
		case "--exclude-from", "--include-from":
			for _, line := range c.namesIn(o.Value, c.Has("-0")) {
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
		f.rules = append(f.rules, nameFilter{dir + "/", include})
		pattern = dir + "/**"
	}
	f.rules = append(f.rules, nameFilter{pattern, include})
}

func (f *rsyncFilters) excludes(rel string, isDir bool) bool {
	i := slices.IndexFunc(f.rules, func(r nameFilter) bool { return paths.MatchIgnore(r.pattern, rel, isDir) })
	return i >= 0 && !f.rules[i].include
}
