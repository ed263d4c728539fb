package git

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// forceBranches records that the command moves or deletes the branches, where "" is the
// current one, whatever commits that leaves on no ref.
func forceBranches(c *program.Call, branches []string, change func(*refs)) {
	markAccounted(c)
	if isOwnRepository(c) {
		return
	}
	before, after := refsSoFar(c), refsSoFar(c)
	for _, r := range after {
		change(r)
	}
	for _, branch := range branches {
		move := effect.BranchMove{Command: c.Command}
		if len(before) > 0 {
			move.Branch = before[0].name(branch)
		}
		move.Stranded = func() (most int, ok bool) {
			for i, r := range before {
				name := r.name(branch)
				if name == "" || program.HasHole(name) {
					return 0, false
				}
				if r.exists(name) {
					commits, ok := after[i].stranded(r.resolve(name))
					most = max(most, commits)
					if !ok {
						return most, false
					}
				}
			}
			return most, len(before) > 0
		}
		c.Effects.Branches = append(c.Effects.Branches, move)
	}
	onRefs(c, change)
}

// dropUndone records that a discard loses the commits which an earlier soft or mixed reset took apart.
func dropUndone(c *program.Call) {
	if slices.ContainsFunc(refsSoFar(c), func(r *refs) bool { return r.changed[r.current].undone != "" }) {
		forceBranches(c, []string{""}, func(*refs) {})
	}
}

func runBranch(c *program.Call) {
	// Git's own -C takes a directory.
	copiesByForce := slices.ContainsFunc(c.Options, func(o effect.Option) bool { return o.Name == "-C" && !o.HasValue })
	forced, n := copiesByForce || c.Has("-f", "-D", "-M"), len(c.Operands)
	var targets []string
	var change func(*refs)
	switch {
	case c.Has("-r"): // the remote has them still
		markAccounted(c)
		return
	case c.Has("-d", "-D"):
		for _, w := range c.Operands {
			targets = append(targets, branchesAtStake(c, w)...)
		}
		change = func(r *refs) {
			for _, branch := range targets {
				r.remove(branch)
			}
		}
	case copiesByForce, c.Has("-m", "-M", "--copy"):
		from, to, renames := c.Operand(n-2), c.Operand(n-1), c.Has("-m", "-M")
		targets, change = []string{to}, func(r *refs) {
			old := r.name(from)
			r.point(to, from)
			if renames && old != to {
				r.remove(old)
				if r.current == old {
					r.current = to
				}
			}
		}
	case n == 0, c.Has("-l", "-a", "-u", "--unset-upstream", "--contains", "--merged", "--no-merged", "--edit-description"):
		markAccounted(c)
		return
	default:
		name, start := c.Operand(0), c.Operand(1)
		targets, change = []string{name}, func(r *refs) { r.point(name, start) }
	}
	if forced {
		forceBranches(c, targets, change)
	} else {
		onRefs(c, change)
	}
}

// branchesAtStake returns the branch that w names. Of a list from git branch --merged,
// only the branch that they are merged into can have commits of its own.
func branchesAtStake(c *program.Call, w effect.Word) []string {
	sources := c.Effects.Producers(w.Text)
	for len(sources) == 1 && sources[0].Is(effect.Filters) && sources[0].In != nil {
		sources = sources[0].In.Writers
	}
	if len(sources) != 1 || strings.TrimFunc(w.Text, effect.IsHole) != "" {
		return []string{w.Text}
	}
	list := sources[0]
	if list.Program != "git" || !slices.Equal(list.Sub, []string{"branch"}) || !list.Has("--merged") || list.Has("-r", "-a") || list.Dir != c.Dir {
		return []string{w.Text}
	}
	// Git does not delete the branch that is checked out.
	into := program.Texts(slices.AppendSeq(slices.Clone(list.Operands), list.Values("--merged")))
	for _, r := range refsSoFar(c) {
		into = slices.DeleteFunc(into, func(name string) bool { return r.name(name) == r.current })
	}
	return into
}

// switchTo records what a checkout or switch to rev does to branches.
func switchTo(c *program.Call, rev string) {
	made, forced := c.AllValues("-b", "--create", "--orphan"), c.AllValues("-B", "--force-create")
	made = append(made, forced...)
	if len(made) == 0 {
		detaches := c.Has("--detach")
		onRefs(c, func(r *refs) {
			if detaches {
				r.detach(rev)
			} else {
				r.enter(rev)
			}
		})
		return
	}
	name := made[0].Text
	change := func(r *refs) {
		r.point(name, rev)
		r.current = name
	}
	if len(forced) > 0 {
		forceBranches(c, []string{name}, change)
	} else {
		onRefs(c, change)
	}
}

func runUpdateRef(c *program.Call) {
	ref, rev := c.Operand(0), c.Operand(1)
	switch {
	case ref != "HEAD" && !strings.HasPrefix(ref, "refs/heads/"):
		if rev != "" && !c.Has("-d") {
			onRefs(c, func(r *refs) { r.hold(rev) })
		}
	case c.Has("-d"):
		forceBranches(c, []string{ref}, func(r *refs) { r.remove(ref) })
	default:
		forceBranches(c, []string{ref}, func(r *refs) { r.point(ref, rev) })
	}
}

// runFetch knows that a forced refspec such as +main:main moves a local branch.
func runFetch(c *program.Call) {
	noteFetch(c)
	markAccounted(c)
	for _, w := range c.OperandsFrom(1) {
		spec, forced := strings.CutPrefix(w.Text, "+")
		from, to, _ := strings.Cut(strings.ReplaceAll(spec, "refs/heads/", ""), ":")
		if to != "" && !strings.HasPrefix(to, "refs/") && (forced || c.Has("--force")) {
			forceBranches(c, []string{to}, func(r *refs) { r.point(to, c.Operand(0)+"/"+from) })
		}
	}
}

func runTag(c *program.Call) {
	if rev := c.Operand(1); len(c.Operands) > 0 && !c.Has("-d", "-l", "--list", "-v", "--contains", "--points-at") {
		onRefs(c, func(r *refs) { r.hold(rev) })
	}
}

func runMerge(c *program.Call) {
	dropOnAbort(c)
	checkOutIncoming(c)
	if c.Has("--squash", "--no-commit") {
		return
	}
	for _, w := range c.Operands {
		onRefs(c, func(r *refs) { r.hold(w.Text) })
	}
}
