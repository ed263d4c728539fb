package paths

import (
	"cmp"
	"slices"
	"strings"
)

// MatchIgnore reports whether a pattern in .gitignore's syntax, with braces as
// ripgrep allows them, matches the relative path itself.
func MatchIgnore(pattern, rel string, isDir bool) bool {
	rule := parseIgnoreRule(pattern)
	if !strings.Contains(pattern, "{") {
		return rule.match(rel, isDir)
	}
	globs, ok := ExpandBraces(rule.glob)
	return !ok || slices.ContainsFunc(globs, func(glob string) bool {
		rule.glob = glob
		return rule.match(rel, isDir)
	})
}

// An ignoreRule is one line of an ignore file.
type ignoreRule struct {
	glob                       string
	anchored, dirOnly, negated bool
}

func parseIgnoreRule(pattern string) (r ignoreRule) {
	pattern, r.dirOnly = strings.CutSuffix(pattern, "/")
	r.glob, r.anchored = strings.TrimPrefix(pattern, "/"), strings.Contains(pattern, "/")
	return r
}

func parseIgnoreFile(text string) (rules []ignoreRule) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\uFEFF")) {
		line = strings.TrimRight(line, "\r\n")
		trimmed := strings.TrimRight(line, " ")
		if backslashes := len(trimmed) - len(strings.TrimRight(trimmed, `\`)); backslashes%2 == 1 && trimmed != line {
			trimmed += " "
		}
		if trimmed == "" || trimmed[0] == '#' {
			continue
		}
		pattern, negated := strings.CutPrefix(trimmed, "!")
		rule := parseIgnoreRule(pattern)
		rule.negated = negated
		rules = append(rules, rule)
	}
	return rules
}

func (r *ignoreRule) match(rel string, isDir bool) bool {
	if r.dirOnly && !isDir {
		return false
	}
	if r.anchored {
		return matchNames(r.glob, rel)
	}
	_, name := split(rel)
	return Pathname.Match(r.glob, name)
}

// matchNames matches a path name by name. A ** stands for any number of them,
// and at the end for at least one.
func matchNames(glob, rel string) bool {
	var afterStars, starsEnd string
	for rel != "" {
		want, moreGlob, _ := strings.Cut(glob, "/")
		name, moreRel, _ := strings.Cut(rel, "/")
		switch {
		case len(want) > 1 && strings.Trim(want, "*") == "":
			if moreGlob == "" {
				return true
			}
			glob, afterStars, starsEnd = moreGlob, moreGlob, rel
		case Pathname.Match(want, name):
			glob, rel = moreGlob, moreRel
		case afterStars != "":
			_, starsEnd, _ = strings.Cut(starsEnd, "/")
			glob, rel = afterStars, starsEnd
		default:
			return false
		}
	}
	return glob == ""
}

// ignores is what the ignore files say about the entries of one directory.
type ignores struct {
	files        []ignoreFile // weakest first
	inRepository bool

	excluded       bool // the directory itself is ignored, or one above it
	excludedInTree bool // the same, counting only those below the tree's root
}

type ignoreFile struct {
	rank  int    // of its name in Tree.IgnoreFiles, which counts before its depth does
	rel   string // the way from its directory to the one in question
	rules []ignoreRule
}

func (ig *ignores) match(name string, isDir bool) bool {
	for _, file := range slices.Backward(ig.files) {
		rel := join(file.rel, name)
		for _, rule := range slices.Backward(file.rules) {
			if rule.match(rel, isDir) {
				return !rule.negated
			}
		}
	}
	return false
}

const gitignore = ".gitignore"

// ignoring reads the ignore files that bear on the folder, the first time that it is asked.
func (f *folder) ignoring() *ignores {
	if f.ignores != nil {
		return f.ignores
	}
	w, ig := f.walk, new(ignores)
	f.ignores = ig
	dir, name := split(f.dir)
	if f.above == nil && name != "" && dir != "" {
		f.above = &folder{walk: w, dir: dir, depth: -1}
	}
	if f.above != nil && name != "" {
		above := f.above.ignoring()
		matched := above.match(name, true)
		ig.inRepository, ig.excluded = above.inRepository, above.excluded || matched
		ig.excludedInTree = above.excludedInTree || matched && f.depth > 0
		for _, file := range above.files {
			ig.files = append(ig.files, ignoreFile{file.rank, join(file.rel, name), file.rules})
		}
	}
	if rank := slices.Index(w.IgnoreFiles, gitignore); rank >= 0 && f.mayHold(".git") {
		f.startRepository(rank)
	}
	for rank, name := range w.IgnoreFiles {
		if (name != gitignore || ig.inRepository) && f.mayHold(name) {
			ig.add(rank, w.readSetting(join(f.dir, name)))
		}
	}
	slices.SortStableFunc(ig.files, func(a, b ignoreFile) int { return cmp.Compare(a.rank, b.rank) })
	return ig
}

// startRepository swaps the rules of the repository around the folder for those of its own, if it is one.
func (f *folder) startRepository(rank int) {
	w, ig := f.walk, f.ignores
	r := w.repositoryOf(f.dir)
	if r == nil || r.root != f.dir {
		return
	}
	ig.inRepository, ig.excluded = true, ig.excluded && f.depth > 0
	ig.files = slices.DeleteFunc(ig.files, func(file ignoreFile) bool { return file.rank == rank })
	for _, path := range w.excludeFiles(r) {
		ig.add(rank, w.readSetting(path))
	}
}

func (ig *ignores) add(rank int, text string) {
	if rules := parseIgnoreFile(text); rules != nil {
		ig.files = append(ig.files, ignoreFile{rank: rank, rules: rules})
	}
}

// mayHold spares a system call where the folder was listed from the disk.
func (f *folder) mayHold(name string) bool {
	return f.depth < 0 || f.walk.repository != nil || f.listing.kindOf(name) != 0
}
