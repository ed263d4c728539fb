package paths

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/places"
)

// A Target is where a path leads.
type Target struct {
	Path    string   // absolute and clean
	Kind    Kind     // what is there
	Aliases []string // its other names on the way, before each link was followed
}

// Resolve returns each place that the absolute, uncleaned path may lead to, and
// at least one. A link in the last place is followed if follow is set or a slash follows it.
//
// As in the system, ".." leaves the directory that a link led to. Below
// something that is missing, and in a loop of links, the path is only cleaned.
func (v View) Resolve(path string, follow bool) []Target {
	r := resolver{View: v.attached(), given: path, follow: follow}
	r.from("", path, nil, 0)
	if r.targets == nil {
		return []Target{{Path: clean(path), Kind: Missing}}
	}
	return r.targets
}

// Kind returns what may be at path, links followed.
func (v View) Kind(path string) (kind Kind) {
	for _, t := range v.Resolve(path, true) {
		kind |= t.Kind
	}
	return kind
}

// Readlink returns the text of the link at path, the newest if it may be one of several.
func (v View) Readlink(path string) (string, bool) {
	v = v.attached()
	for _, t := range v.Resolve(path, false) {
		for _, n := range v.nodes(nil, t.Path) {
			if n.kind == Link {
				return n.link, true
			}
		}
	}
	return "", false
}

// maxLinks is how many links the system follows in one path.
const maxLinks = 40

type resolver struct {
	View
	given   string
	follow  bool
	targets []Target
	taken   [][2]string // each link that was followed, with the rest of the path after it
}

// from resolves rest, starting in the resolved directory dir.
func (r *resolver) from(dir, rest string, aliases []string, links int) {
	if strings.HasPrefix(rest, "/") {
		dir, rest = r.cutReal(rest)
	}
	var buf [2]node
	for {
		var name string
		name, rest = cutName(rest)
		switch name {
		case "":
			r.reach(dir, r.kindAt(dir)&^Link, aliases)
			return
		case ".":
			continue
		case "..":
			if above := pathname.Parent(dir); above != "" {
				dir = above
			}
			continue
		}

		at := r.disk.respell(r.join(dir, name))
		var kind Kind
		for _, n := range r.nodes(buf[:0], at) {
			if n.link == "" || rest == "" && !r.follow {
				kind |= n.kind
				continue
			}
			r.through(at, n.link, rest, aliases, links)
			if n.kind == File && r.kindAt(n.link)&Missing != 0 {
				kind |= File // a hard link outlives the file's first name
			}
		}
		switch {
		case kind == 0:
			return
		case strings.Trim(rest, "/") == "":
			r.reach(at, kind, aliases)
			return
		case kind&Dir != 0 && len(at) < pathname.Max:
			dir = at
			continue
		}
		after, leaves := cutAtExit(rest)
		if !leaves {
			r.reach(r.join(at, clean(rest)[1:]), Missing|kind&Special, aliases)
			return
		}
		rest = after
	}
}

// cutReal parts an absolute path after the directories that need no look, as
// they lead to one of [Disk.Real]. Most paths start with several.
func (r *resolver) cutReal(path string) (dir, rest string) {
	end := 0
	for _, known := range r.disk.Real {
		for dir := range pathname.Upward(known) {
			if pathname.Within(path, dir) {
				end = max(end, len(dir))
				break
			}
		}
	}
	if end <= 1 || r.HasChanges() && len(r.replacements(path[:end])) > 0 {
		return "/", path
	}
	return path[:end], path[end:]
}

// through goes on from the link at the given path, which holds text.
func (r *resolver) through(link, text, rest string, aliases []string, links int) {
	step := [2]string{link, text + rest}
	switch {
	case links >= maxLinks || slices.Contains(r.taken, step):
		if links >= maxLinks || slices.Contains(aliases, link+rest) {
			r.reach(clean(link+rest), Missing, aliases)
		}
		return
	case len(r.taken) >= maxStates:
		r.disk.fail(errTooManyStates)
		return
	}
	r.taken = append(r.taken, step)
	if _, leaves := cutAtExit(rest); !leaves {
		aliases = append(slices.Clip(aliases), clean(link+rest))
	}
	r.from(pathname.Parent(link), text+rest, aliases, links+1)
}

func (r *resolver) reach(path string, kind Kind, aliases []string) {
	i := slices.IndexFunc(r.targets, func(t Target) bool { return t.Path == path })
	if i < 0 {
		i, r.targets = len(r.targets), append(r.targets, Target{Path: path})
	}
	t := &r.targets[i]
	t.Kind |= kind
	for _, alias := range aliases {
		if alias != path && !slices.Contains(t.Aliases, alias) {
			t.Aliases = append(t.Aliases, alias)
		}
	}
}

// join spares an allocation for as long as the given path is clean and has no link.
func (r *resolver) join(dir, name string) string {
	if rest, ok := strings.CutPrefix(r.given, strings.TrimSuffix(dir, "/")); ok && dir != "" && name != "" &&
		strings.HasPrefix(rest, "/") && strings.HasPrefix(rest[1:], name) {
		return r.given[:len(r.given)-len(rest)+1+len(name)]
	}
	return pathname.Join(dir, name)
}

// cutName returns the first name of path, and what follows from its slash on.
func cutName(path string) (name, rest string) {
	path = strings.TrimLeft(path, "/")
	if i := strings.IndexByte(path, '/'); i >= 0 {
		return path[:i], path[i:]
	}
	return path, ""
}

// cutAtExit returns what follows the ".." by which rest leaves the directory that it starts in.
func cutAtExit(rest string) (after string, leaves bool) {
	for depth := 0; rest != ""; {
		var name string
		name, rest = cutName(rest)
		switch name {
		case ".":
		case "..":
			depth--
			if depth < 0 {
				return rest, true
			}
		default:
			depth++
		}
	}
	return "", false
}

func clean(p string) string { return path.Clean(p) }

// Real returns the absolute path with its links resolved, as far as it exists.
func Real(path string) string {
	return new(Disk).View().Resolve(path, true)[0].Path
}

// respell returns path in the letter case of the project, home or system directory
// that it names or leads to, where the disk ignores case. Those are compared as text.
func (d *Disk) respell(path string) string {
	matches := func(dir string) bool {
		return len(path) <= len(dir) && !strings.HasPrefix(dir, path) && pathname.WithinFold(dir, path) && pathname.FoldsCase(path)
	}
	for _, dir := range [...]string{d.Project, d.Home} {
		if matches(dir) {
			return dir[:len(path)]
		}
	}
	if len(path) <= len("/Applications") {
		for dir := range places.SystemDirs() {
			if matches(dir) {
				return dir[:len(path)]
			}
		}
	}
	return path
}
