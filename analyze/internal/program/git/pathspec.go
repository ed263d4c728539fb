package git

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
)

// A pathspec is one of git's patterns, split at the directory before its first wildcard.
type pathspec struct {
	root   effect.Word // as it would be named from the command's directory
	glob   string      // matched below root; "" if root itself is meant
	syntax wildcard.Syntax
	abs    string // root, absolute and clean; only for an exclusion
}

// pathspecs is what a list of them selects.
type pathspecs struct{ include, exclude []pathspec }

// gitRoot returns the top of the working tree, or else the command's directory.
func gitRoot(c *program.Call) string {
	if r := c.View.Git(c.Dir); r != nil {
		return r.Root
	}
	return c.Dir
}

// parsePathspecs reads words, and the file of further ones that an option may name.
// If they include nothing, they include the directory named by otherwise.
func parsePathspecs(c *program.Call, words []effect.Word, otherwise string) (s pathspecs) {
	if file, ok := c.Value("--pathspec-from-file"); ok {
		words = slices.Clone(words)
		for line := range strings.FieldsFuncSeq(c.Content(file.Text), func(r rune) bool { return r == '\n' || r == '\r' || r == 0 }) {
			words = append(words, file.With(line))
		}
	}
	for _, w := range words {
		if w.Text == "" {
			continue
		}
		if p, excludes := parsePathspec(c, w); excludes {
			p.abs = path.Clean(c.Path(p.root.Text))
			s.exclude = append(s.exclude, p)
		} else {
			s.include = append(s.include, p)
		}
	}
	if s.include == nil && s.exclude != nil && otherwise == "" {
		otherwise = "."
	}
	if s.include == nil && otherwise != "" {
		p, _ := parsePathspec(c, effect.Word{Text: otherwise, Place: c.Place})
		s.include = []pathspec{p}
	}
	return s
}

// impliedBy returns dir if any of the options was given, which then make it the pathspec where there is no other.
func impliedBy(c *program.Call, dir string, options ...string) string {
	if c.Has(options...) {
		return dir
	}
	return ""
}

func parsePathspec(c *program.Call, w effect.Word) (p pathspec, excludes bool) {
	name, magic := w.Text, ""
	if rest, ok := strings.CutPrefix(name, ":("); ok {
		magic, name, _ = strings.Cut(rest, ")")
	} else if rest, ok := strings.CutPrefix(name, ":"); ok {
		magic, name = scan.While(rest, "/!^")
		name = strings.TrimPrefix(name, ":")
	}
	if strings.Contains(magic, "glob") {
		name = strings.ReplaceAll(name, "**/", "*")
	}
	first := strings.IndexAny(name, "*?[")
	if strings.Contains(magic, "icase") {
		first, p.syntax = 0, wildcard.FoldCase
	}
	if first >= 0 && !strings.Contains(magic, "literal") {
		first = strings.LastIndexByte(name[:first], '/') + 1
		name, p.glob = name[:first], name[first:]
	}
	if strings.Contains(magic, "/") || strings.Contains(magic, "top") {
		name = path.Join(gitRoot(c), name)
	}
	p.root = w.With(cmp.Or(name, "."))
	return p, strings.ContainsAny(magic, "!^") || strings.Contains(magic, "exclude")
}

// matches reports whether the glob selects a path below the root, or a directory above that path.
// Git also takes it as it is written, as in app/[id].tsx.
func (p *pathspec) matches(rel string) bool {
	return p.glob == "" || pathname.Within(rel, p.glob) || p.syntax.Match(p.glob, rel) || p.syntax.Match(strings.TrimSuffix(p.glob, "/")+"/*", rel)
}

func (s *pathspecs) excludes(file string) bool {
	return slices.ContainsFunc(s.exclude, func(p pathspec) bool {
		return pathname.Within(file, p.abs) && p.matches(strings.TrimPrefix(file[len(p.abs):], "/"))
	})
}

// filter returns those of the files that p selects.
func (s *pathspecs) filter(p pathspec, files paths.Tree) paths.Tree {
	pick := files.Pick
	files.Pick = func(e *paths.Entry) bool {
		return e.Kind != paths.Dir && p.matches(e.Rel()) && (s.exclude == nil || !s.excludes(e.Path())) && (pick == nil || pick(e))
	}
	return files
}

// recordSelected records an access to each file that the pathspecs name outright, and
// to those of files that their directories and globs select. Git follows no link.
func recordSelected(c *program.Call, a effect.Access, s pathspecs, files paths.Tree) {
	for _, p := range s.include {
		a.Word, a.Tree = p.root, nil
		if !c.IsList(p.root.Text) && (p.glob != "" || c.Resolve(p.root.Text, false)[0].Kind == paths.Dir) {
			tree := s.filter(p, files)
			a.Tree = &tree
		}
		if targets := c.Record(a, false); a.Op == effect.Delete && a.Tree == nil {
			c.Change(targets, paths.View.Remove)
		}
	}
}

// trackedFiles selects the files in the index.
func trackedFiles() paths.Tree { return paths.Tree{Index: true} }

// changedFiles selects the files that differ from the index.
func changedFiles(c *program.Call) paths.Tree {
	view := c.View
	return paths.Tree{Index: true, Confirm: func(e *paths.Entry) bool { return view.Modified(e.Path()) }}
}

// A workingSet says which of the files on the disk a command takes.
type workingSet uint8

const (
	tracked workingSet = 1 << iota
	untracked
	ignored
)

// files selects the set from the working tree.
func (set workingSet) files() paths.Tree {
	return paths.Tree{
		IgnoreFiles: []string{".gitignore"},
		Enter: func(e *paths.Entry) bool {
			return e.Name != ".git" && (set&ignored != 0 || !e.GitIgnored() || set&tracked != 0 && e.Tracked())
		},
		Pick: func(e *paths.Entry) bool {
			switch {
			case e.Name == ".git":
				return false
			case e.Tracked():
				return set&tracked != 0
			case e.GitIgnored():
				return set&ignored != 0
			}
			return set&untracked != 0
		},
	}
}
