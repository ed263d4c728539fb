package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/paths"
)

// A loss is the work that a command would leave nowhere.
type loss struct {
	paths.Loss
	commits  int      // of the branch that has most, since several may share theirs
	branches []string // those that the commits are on
}

func (l *loss) add(more paths.Loss) {
	for class, n := range more.Count {
		l.Count[class] += n
	}
	l.Names, l.More = append(l.Names, more.Names...), l.More || more.More
}

func (l *loss) files() int { return filesIn(l.Loss) }

func filesIn(l paths.Loss) (files int) {
	for _, n := range l.Count {
		files += n
	}
	return files
}

func (l *loss) isEmpty() bool { return l.files() == 0 && l.commits == 0 }

// describe returns the reason to stop, such as "it would lose 2 edited files and 1 untracked: a, b, c".
func (j *judge) describe(l *loss) string {
	var clauses []string
	if l.files() > 0 {
		clauses = append(clauses, "lose "+countFiles(l)+": "+j.listFiles(l.Names, l.files()))
	}
	if l.commits > 0 {
		commits := prose.Count(l.commits, "commit")
		if len(l.branches) > 1 {
			commits = "at least " + commits
		}
		clauses = append(clauses, fmt.Sprintf("leave %s of %s on no branch, tag or remote", commits, prose.List(l.branches)))
	}
	return j.fx.Show("it would " + strings.Join(clauses, "; and it would "))
}

func countFiles(l *loss) string {
	var parts []string
	for _, kind := range [...]struct {
		count int
		name  string
	}{{l.Count[paths.Edited], "edited"}, {l.Count[paths.Staged], "staged"}, {l.Count[paths.Untracked], "untracked"}, {l.Count[paths.Ignored], "ignored"}} {
		switch {
		case kind.count == 0:
		case parts == nil:
			parts = append(parts, prose.Count(kind.count, kind.name+" file"))
		default:
			parts = append(parts, fmt.Sprintf("%d %s", kind.count, kind.name))
		}
	}
	if l.More {
		return "at least " + prose.List(parts)
	}
	return prose.List(parts)
}

// listFiles names the first few of total files, from the project or from home.
func (j *judge) listFiles(files []string, total int) string {
	const most = 4
	var names []string
	for _, file := range files[:min(len(files), most)] {
		// Masking comes first, since a shortened value would no longer be recognised.
		names = append(names, pathname.Short(j.fx.Show(file), j.set.at.Root, j.set.at.Home))
	}
	if total > len(names) {
		names = append(names, "…")
	}
	return strings.Join(names, ", ")
}

// losesNothing notes why a command that a rule looks for is let through.
func (j *judge) losesNothing(why string) {
	const most = 3
	if len(j.harmless) < most && !slices.Contains(j.harmless, why) {
		j.harmless = append(j.harmless, why)
	}
}
