package git

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/hazard"
)

func runPush(c *program.Call) {
	// Only a rule that is off by default asks, so the answer is put off, with all that it turns on.
	push, earlier := *c, stateOf(c).refSteps
	c.Hazards = append(c.Hazards, effect.Hazard{Name: hazard.PushesDefault, Holds: func() bool { return pushesDefault(&push, earlier) }})
	if c.Has("--delete", "--tags") {
		return
	}
	if len(c.Operands) < 2 {
		onRefs(c, func(r *refs) { r.hold("HEAD") })
	}
	for _, refspec := range c.OperandsFrom(1) {
		if source, _, _ := strings.Cut(strings.TrimPrefix(refspec.Text, "+"), ":"); source != "" {
			onRefs(c, func(r *refs) { r.hold(source) })
		}
	}
}

// pushesDefault reports whether the push may change the remote's default branch.
func pushesDefault(c *program.Call, earlier []refStep) bool {
	if c.Has("--all", "--branches", "--mirror") {
		return true
	}
	remote := cmp.Or(c.Operand(0), "origin")
	defaults := defaultBranches(c, remote)
	return slices.ContainsFunc(pushedBranches(c, remote, earlier), func(name string) bool {
		return name == "" || strings.Contains(name, "*") || slices.Contains(defaults, strings.TrimPrefix(name, "refs/heads/"))
	})
}

// defaultBranches returns the branch that the remote's HEAD names, or the usual names if no clone has recorded one.
func defaultBranches(c *program.Call, remote string) []string {
	if repository := c.View.Git(c.Dir); repository != nil && !program.HasHole(remote) {
		refs := "refs/remotes/" + remote + "/"
		if branch, ok := strings.CutPrefix(c.Content(repository.GitDir()+"/"+refs+"HEAD"), "ref: "+refs); ok {
			return []string{strings.TrimSpace(branch)}
		}
	}
	return []string{"main", "master"}
}

// pushedBranches returns the remote's branches that the push names or implies. One that may be any is "".
func pushedBranches(c *program.Call, remote string, earlier []refStep) (branches []string) {
	setting := func(key string) string {
		value, _ := c.View.GitConfig(c.Dir, key, c.Content)
		return value
	}
	refspecs, follows := program.Texts(c.OperandsFrom(1)), false
	if len(refspecs) == 0 && !c.Has("--tags") {
		mode := setting("push.default")
		if mode == "matching" {
			return []string{""}
		}
		refspecs, follows = []string{cmp.Or(setting("remote."+remote+".push"), "HEAD")}, mode == "upstream" || mode == "tracking"
	}
	for _, refspec := range refspecs {
		name := strings.TrimPrefix(refspec[strings.IndexByte(refspec, ':')+1:], "+")
		// What the call cannot name is mostly the current branch, as in "$(git branch --show-current)".
		if name != "HEAD" && name != "@" && !program.HasHole(name) {
			branches = append(branches, name)
			continue
		}
		for _, r := range refsAfter(c, earlier) {
			branches = append(branches, r.current)
			if follows {
				branches = append(branches, cmp.Or(setting("branch."+r.current+".merge"), r.current))
			}
		}
	}
	return branches
}
