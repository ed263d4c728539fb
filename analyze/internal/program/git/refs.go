package git

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

// detached is the name of the current branch when there is none.
const detached = "HEAD"

// A tip is where a branch points, in terms of the repository as it was before the call.
type tip struct {
	rev    string // "" if the branch is deleted, or it is not known
	commit int    // the number of the call's own commit on top of rev, or 0
	// undone is the tip before a soft or mixed reset, whose work is now only in the working tree.
	undone string
}

// refs is what the commands of a call have made of one repository's refs.
type refs struct {
	repository *paths.Repository
	current    string         // the branch that is checked out; "" if that is not known
	changed    map[string]tip // by the branch's name
	held       []tip          // by a tag, a remote or a merge
	commits    int
}

// A refStep is a change of refs that one command makes if it succeeds.
type refStep struct {
	root  string
	after paths.View
	apply func(*refs)
}

// onRefs notes what the command does to refs, for later commands that could strand commits.
func onRefs(c *program.Call, apply func(*refs)) {
	repository := c.View.Git(c.Dir)
	if repository == nil {
		return
	}
	onSuccess(c, func(v paths.View) paths.View {
		v = v.Mark()
		s := stateOf(c)
		s.refSteps = append(s.refSteps, refStep{repository.Root, v, apply})
		return v
	})
}

// refsSoFar returns the refs after those earlier commands that surely
// succeeded, and if others may have, after all of them too.
func refsSoFar(c *program.Call) []*refs { return refsAfter(c, stateOf(c).refSteps) }

func refsAfter(c *program.Call, steps []refStep) []*refs {
	repository := c.View.Git(c.Dir)
	if repository == nil {
		return nil
	}
	start := func() *refs {
		return &refs{repository: repository, current: cmp.Or(repository.Branch(), detached), changed: map[string]tip{}}
	}
	sure, all, differ := start(), start(), false
	c.Spend(len(steps))
	for _, step := range steps {
		if step.root != repository.Root {
			continue
		}
		step.apply(all)
		if c.View.Follows(step.after) {
			step.apply(sure)
		} else {
			differ = true
		}
	}
	if differ {
		return []*refs{sure, all}
	}
	return []*refs{sure}
}

// name returns the branch that a command means by name, where "" is the current one.
func (r *refs) name(name string) string {
	if name == "" || name == "HEAD" || name == "@" {
		return r.current
	}
	return strings.TrimPrefix(name, "refs/heads/")
}

// resolve returns the tip that a revision such as HEAD~2 stands for now.
func (r *refs) resolve(rev string) tip {
	end := strings.IndexAny(rev+"~", "~^")
	if i := strings.Index(rev, "@{"); i >= 0 {
		end = min(end, i)
	}
	base, suffix := r.name(rev[:end]), rev[end:]
	if base == "" || base == "-" || program.HasHole(rev) {
		return tip{}
	}
	t, changed := r.changed[base]
	switch {
	case !changed || strings.HasPrefix(suffix, "@{"):
		return tip{rev: base + suffix}
	case suffix == "" || t.rev == "":
		return t
	case t.commit > 0 && program.HasField("~ ^ ~1 ^1", suffix):
		return tip{rev: t.rev}
	}
	return tip{rev: t.rev + suffix}
}

// point moves or makes a branch.
func (r *refs) point(branch, rev string) { r.changed[r.name(branch)] = r.resolve(rev) }

func (r *refs) remove(branch string) { r.changed[r.name(branch)] = tip{} }

func (r *refs) hold(rev string) { r.held = append(r.held, r.resolve(rev)) }

func (r *refs) exists(branch string) bool {
	if t, changed := r.changed[branch]; changed {
		return t != tip{}
	}
	return branch == detached || r.repository.HasBranch(branch)
}

func (r *refs) enter(rev string) {
	switch {
	case rev == "" || rev == "HEAD":
	case rev == "-" || program.HasHole(rev):
		r.current = ""
	case r.exists(rev):
		r.current = rev
	case isRevision(rev):
		r.detach(rev)
	default: // git makes the branch from a remote's
		r.changed[rev], r.current = tip{rev: "origin/" + rev}, rev
	}
}

func (r *refs) detach(rev string) { r.changed[detached], r.current = r.resolve(rev), detached }

func (r *refs) commit() {
	r.commits++
	r.changed[r.current] = tip{rev: r.resolve("").rev, commit: r.commits}
}

// undo moves the current branch, and leaves the work of its commits in the working tree.
func (r *refs) undo(rev string) {
	old, moved := r.resolve(""), r.resolve(rev)
	moved.undone = cmp.Or(old.undone, old.rev)
	r.changed[r.current] = moved
}

// stranded counts the commits of old that no ref leads to.
func (r *refs) stranded(old tip) (commits int, ok bool) {
	var keep []string
	holdsCommit := old.commit == 0
	for _, t := range slices.Concat(slices.Collect(maps.Values(r.changed)), r.held) {
		if t.rev != "" {
			keep = append(keep, t.rev)
		}
		holdsCommit = holdsCommit || t.commit == old.commit
	}
	if !holdsCommit {
		commits++
	}
	rev := cmp.Or(old.undone, old.rev)
	if rev == "" || slices.Contains(keep, rev) {
		return commits, true
	}
	slices.Sort(keep)
	gone := slices.DeleteFunc(slices.Sorted(maps.Keys(r.changed)), func(name string) bool { return name == detached || name == "" })
	older, ok := r.repository.Stranded(rev, gone, keep...)
	return commits + older, ok
}
