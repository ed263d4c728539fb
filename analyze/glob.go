package analyze

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/pick"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/paths"
)

// glob returns the paths that a pattern matches, or else its text.
func (in *interp) glob(pattern, literal string, at effect.Place) []string {
	if !isPattern(pattern) {
		return []string{literal}
	}
	g := globber{in: in, dir: in.dir() + "/", flags: wildcard.Extended | wildcard.Period, star: in.zsh || in.option("globstar")}
	if strings.HasPrefix(pattern, "/") {
		g.dir = ""
	} else if !strings.HasPrefix(g.dir, "/") || effect.KnownPrefix(pattern) == "" {
		return []string{literal}
	}
	ignored := in.chosen("GLOBIGNORE").first()
	if in.option("dotglob") || ignored != "" {
		g.flags &^= wildcard.Period
	}
	if in.option("nocaseglob") {
		g.flags |= wildcard.FoldCase
	}
	if !in.isDiskAsFound() || in.attrs(keyDir)&guessed != 0 {
		in.guess()
	}
	segments := strings.Split(pattern, "/")
	in.noteListing(segments, at)
	matches := g.match(segments)
	if len(matches) > program.MaxValues {
		return g.asList(segments, at)
	}
	for skip := range strings.SplitSeq(ignored, ":") {
		if skip == "" || !in.spend(1+len(matches)/4) {
			continue
		}
		matches = slices.DeleteFunc(matches, func(m string) bool { return (wildcard.Extended | wildcard.Pathname).Match(skip, m) })
	}
	if len(matches) == 0 && (!in.option("nullglob") || !effect.IsKnown(g.dir+literal)) {
		return []string{literal}
	}
	if last := segments[len(segments)-1]; strings.Trim(last, ".*") == "" && last != "" {
		in.world.NoteStarred(matches)
	}
	return matches
}

// noteListing records that a glob shows the names in the directory where it
// starts, unless that is where the call starts too.
func (in *interp) noteListing(segments []string, at effect.Place) {
	fixed := segments[:max(slices.IndexFunc(segments, isPattern), 0)]
	if len(fixed) > 0 || in.dir() != in.world.Start {
		dir := unescape(strings.Join(append(slices.Clip(fixed), "."), "/"))
		in.newCall(nil, at).Record(effect.Access{Op: effect.List, Word: effect.Word{Text: path.Clean(dir), Place: at}}, true)
	}
}

// isPattern reports whether the text has an active wildcard.
func isPattern(s string) bool {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '*', '?':
			return true
		case '[':
			return strings.Contains(s[i:], "]") || strings.ContainsAny(s[i:], "*?(")
		case '(':
			if i > 0 && strings.IndexByte("+@!", s[i-1]) >= 0 {
				return true
			}
		}
	}
	return false
}

func unescape(pattern string) string {
	var b strings.Builder
	for i := 0; i < len(pattern); i++ {
		if pattern[i] == '\\' && i+1 < len(pattern) {
			i++
		}
		b.WriteByte(pattern[i])
	}
	return b.String()
}

// A globber matches one pattern against the disk.
type globber struct {
	in    *interp
	dir   string // what makes a match absolute
	flags wildcard.Syntax
	star  bool // ** descends
}

// asList returns one word that stands for all matches, as the output of find does.
// It ignores GLOBIGNORE, and so may stand for too many.
func (g *globber) asList(segments []string, at effect.Place) []string {
	first := slices.IndexFunc(segments, isPattern)
	root, rest := unescape(strings.Join(segments[:first], "/")), strings.Join(segments[first:], "/")
	rest, dirsOnly := strings.CutSuffix(rest, "/")
	if path.Clean("/"+rest) != "/"+rest {
		g.in.tooMany(at)
		return []string{effect.Unknown}
	}
	syntax := g.flags
	if g.star {
		syntax |= wildcard.Globstar
	}
	tree := pick.Glob(syntax, rest)
	tree.EntersLinks = !g.star || !slices.Contains(segments, "**")
	if dirsOnly {
		tree.Pick = pick.Both(tree.Pick, func(e *paths.Entry) bool { return e.Kind&(paths.Dir|paths.Link) != 0 })
	}
	if first > 0 {
		root += "/"
	}
	tree.Root, tree.Name = g.in.view.Resolve(g.dir+root, true)[0].Path, root
	label := unescape(strings.Join(segments, "/"))
	return []string{g.in.fx.NewHole(draft.Hole{Label: label, Dir: g.in.dir(), Files: &tree, View: g.in.view})}
}

// match follows the pattern one segment at a time. Each match on the way ends in
// a slash. It stops once there are more than [program.MaxValues] at any step.
func (g *globber) match(segments []string) []string {
	matches := []string{""}
	for i, segment := range segments {
		end := "/"
		if i == len(segments)-1 {
			end = ""
		}
		var next []string
		for _, prefix := range matches {
			switch {
			case !g.in.spend(1):
				return next
			case segment == "**" && g.star:
				next = g.below(next, prefix, end == "")
			case isPattern(segment):
				next = g.inside(next, prefix, segment, end)
			case end != "" || g.exists(prefix+unescape(segment)):
				next = append(next, prefix+unescape(segment)+end)
			}
			if len(next) > program.MaxValues {
				return next
			}
		}
		matches = next
	}
	return matches
}

func (g *globber) exists(name string) bool {
	return slices.ContainsFunc(g.in.view.Resolve(g.dir+name, false), func(t paths.Target) bool { return t.Kind != paths.Missing })
}

// inside adds the entries of the directory at prefix that match the segment, each followed by end.
func (g *globber) inside(matches []string, prefix, segment, end string) []string {
	before := len(matches)
	search := paths.Search{
		Want: func(e *paths.Entry) bool {
			return e.Depth > 0 && g.in.spend(len(segment)/bytesPerStep) && g.flags.Match(segment, e.Name) && (end == "" || g.leadsToDir(e))
		},
		Found: func(e *paths.Entry) bool {
			matches = append(matches, prefix+e.Name+end)
			return len(matches) <= program.MaxValues
		},
	}
	for _, dir := range g.in.view.Resolve(g.dir+prefix, true) {
		g.in.view.Walk(&paths.Tree{Root: dir.Path, Enter: func(e *paths.Entry) bool { return e.Depth == 0 }}, search)
	}
	slices.Sort(matches[before:])
	return matches
}

func (g *globber) leadsToDir(e *paths.Entry) bool {
	return pick.IsDir(e) || e.Kind&paths.Link != 0 && g.in.view.Kind(e.Path())&paths.Dir != 0
}

// below adds prefix and each directory under it, and with files everything else too.
func (g *globber) below(matches []string, prefix string, files bool) []string {
	if prefix != "" || !files {
		matches = append(matches, prefix)
	}
	tree := pick.Glob(g.flags|wildcard.Globstar, "**")
	for _, root := range g.in.view.Resolve(g.dir+prefix, true) {
		tree.Root = root.Path
		g.in.view.Walk(&tree, paths.Search{Found: func(e *paths.Entry) bool {
			switch {
			case files:
				matches = append(matches, prefix+e.Rel())
			case g.leadsToDir(e):
				matches = append(matches, prefix+e.Rel()+"/")
			}
			return len(matches) <= program.MaxValues
		}})
	}
	return matches
}
