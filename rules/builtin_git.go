package rules

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/hazard"
)

const forceSwitch = "git-force-switch"

var gitRules = []rule{{
	id:      "git-reset-hard",
	ifLoses: true,
	reason:  "git reset --hard throws away uncommitted work",
	advice:  "Use git stash to set the changes aside, or git reset --keep, which refuses to lose them.",
	forms:   []form{{program: "git", sub: "reset", flags: "--hard"}},
	match:   []string{"git reset --hard", "git -C web reset HEAD~2 --hard"},
	pass:    []string{"git reset --soft HEAD~", "git reset --keep origin/main", "git commit -m 'Avoid git reset --hard'"},
}, {
	id:      "git-clean",
	ifLoses: true,
	reason:  "git clean deletes untracked files, which git cannot bring back",
	advice:  "List them with git clean -n, or set them aside with git stash -u.",
	forms: []form{
		{program: "git", sub: "clean", flags: "-f|--force"},
		{program: "git", sub: "clean", flags: "-c=clean.requireForce=false"},
	},
	match: []string{"git clean -fd", "git clean -x --force", "git -c clean.requireForce=false clean -d"},
	pass:  []string{"git clean -nd", "git clean -fdn"},
}, {
	id:     "git-push-force",
	reason: "a forced push overwrites what others have pushed",
	advice: "Push branches by name, with --force-with-lease for one that you rewrote.",
	forms: []form{
		{program: "git", sub: "push", flags: "-f|--force|--mirror"},
		{program: "git", sub: "push", operands: "+*"},
	},
	match: []string{"git push --force", "git push origin topic -uf", "git push --mirror backup", "git push origin +main"},
	pass:  []string{"git push --force-with-lease --force-if-includes", "git push -u origin topic", "git push -f --dry-run"},
}, {
	id:     "git-stash-clear",
	reason: "git stash clear deletes every stash, the user's too",
	advice: "Leave the stashes, or drop only the one that you made.",
	forms:  []form{{program: "git", sub: "stash clear"}, {program: "git", sub: "update-ref refs/stash", flags: "-d"}},
	match:  []string{"git stash clear"},
	pass:   []string{"git stash list", "git stash push -m clear"},
}, {
	id:     "git-reflog-expire",
	reason: "the reflog is the way back to lost commits",
	advice: "Leave it; git expires old entries by itself.",
	forms:  []form{{program: "git", sub: "reflog expire", unless: "-n"}},
	match:  []string{"git reflog expire --expire=now --all"},
	pass:   []string{"git reflog", "git reflog expire --dry-run --all"},
}, {
	id:     "git-reflog-delete",
	ask:    true,
	reason: "an entry of the reflog may be the only way back to a commit",
	advice: "Leave it; git expires old entries by itself.",
	forms:  []form{{program: "git", verbs: "reflog delete|drop unless -n"}},
	match:  []string{"git reflog delete 'HEAD@{1}'", "git reflog drop --all"},
	pass:   []string{"git reflog show", "git reflog delete --dry-run 'HEAD@{1}'"},
}, {
	id:     "git-hooks-off",
	ask:    true,
	reason: "it switches off the checks that the project's git hooks make",
	advice: "Mend what the hook reports, or tell the user why it cannot pass.",
	forms:  []form{{program: "*", hazard: hazard.DisablesHooks}},
	match:  []string{"git config core.hooksPath /dev/null", "git -c core.hooksPath= commit -m Fix"},
	pass:   []string{"git config core.hooksPath .githooks", "git config --get core.hooksPath"},
}, {
	id:     "git-prune-now",
	reason: "it deletes unreachable commits at once, so they cannot be recovered",
	advice: "Run git gc without --prune, which keeps them for two weeks.",
	forms: []form{
		{program: "git", sub: "gc", flags: "--prune=now|--prune=all|--prune=0*|--prune=*second*|--prune=*minute*"},
		{program: "git", sub: "gc", flags: "-c=gc.prune[Ee]xpire=now|-c=gc.prune[Ee]xpire=all|-c=gc.prune[Ee]xpire=0*"},
		{program: "git", sub: "config", operands: "gc.prune[Ee]xpire now|all|0"},
		{program: "git", sub: "prune", flags: "--expire=now|--expire=all|--expire=0*|--expire=*second*|--expire=*minute*"},
		{program: "git", sub: "prune", unless: "--expire"},
	},
	match: []string{"git gc --aggressive --prune=now", "git gc --prune=0", "git prune --expire=now"},
	pass:  []string{"git gc", "git gc --prune=2.weeks.ago", "git remote prune origin"},
}, {
	id:     "git-rewrite-history",
	reason: "it rewrites the whole history of the repository",
	advice: "Make a new commit instead, or ask the user to do the rewrite.",
	forms:  []form{{program: "git", sub: "filter-branch|filter-repo", unless: "--analyze"}},
	match:  []string{"git filter-branch --force HEAD", "git filter-repo --path secrets --invert-paths"},
	pass:   []string{"git filter-repo --analyze"},
}, {
	id:      "git-discard-changes",
	ifLoses: true,
	ask:     true,
	reason:  "it throws away any uncommitted changes in those files",
	advice:  "Set the changes aside with git stash, which can be undone, or read another version with git show.",
	forms: []form{
		{program: "git|patch", trait: effect.Discards},
		{program: "git", sub: "checkout|restore", flags: "--ours|--theirs"},
	},
	match: []string{"git checkout -- src/app.js", "git checkout --ours .", "git restore --staged --worktree src"},
	pass:  []string{"git checkout main", "git restore --staged src"},
}, {
	id:      forceSwitch,
	ifLoses: true,
	ask:     true,
	reason:  "a forced switch throws away uncommitted changes",
	advice:  "Run git stash first, and switch without force.",
	forms: []form{
		{program: "git", sub: "checkout", flags: "-f|--force"},
		{program: "git", sub: "switch", flags: "-f|--force|--discard-changes"},
		{program: "git", sub: "submodule update", flags: "-f|--force"},
	},
	match: []string{"git checkout -f main", "git switch --discard-changes main", "git submodule update --force"},
	pass:  []string{"git checkout -B topic origin/topic", "git switch --force-create topic"},
}, {
	id:     "git-stash-drop",
	ask:    true,
	reason: "it deletes a stash and the work in it",
	advice: "Leave it, or use git stash pop, which drops it only once it is applied.",
	forms:  []form{{program: "git", sub: "stash drop"}},
	match:  []string{"git stash drop", "git stash drop -q 'stash@{1}'"},
	pass:   []string{"git stash pop"},
}, {
	id:      "git-branch-force-delete",
	ifLoses: true,
	ask:     true,
	reason:  "it deletes a branch even if its commits are merged nowhere",
	advice:  "Use git branch -d, which refuses to lose commits.",
	forms: []form{
		{program: "git", sub: "branch", flags: "-D"},
		{program: "git", sub: "branch", flags: "-d|--delete -f|--force"},
		{program: "git", sub: "update-ref refs/heads/*", flags: "-d"},
	},
	match: []string{"git branch -D topic", "git branch --delete --force topic"},
	pass:  []string{"git branch -d topic", "git branch -f topic main"},
}, {
	id:      "git-branch-force-move",
	ask:     true,
	ifLoses: true,
	reason:  "it moves a branch even if that leaves its commits nowhere",
	advice:  "Give the new branch another name, or keep the old commits on a branch of their own.",
	forms: []form{
		{program: "git", sub: "branch", flags: "-f|--force|-M", unless: "-d -D"},
		{program: "git", sub: "branch", test: copiesByForce},
		{program: "git", sub: "checkout", flags: "-B"},
		{program: "git", sub: "reset", flags: "--keep|--merge", operands: "*", unless: "--hard", trait: effect.Accounted},
		{program: "git", sub: "worktree add", flags: "-B"},
		{program: "git", sub: "switch", flags: "--force-create"},
		{program: "git", sub: "update-ref refs/heads/*|HEAD", unless: "-d"},
	},
	match: []string{"git branch -f topic main", "git branch -M old main", "git branch -C old main", "git checkout -B main origin/main", "git switch -C topic"},
	pass:  []string{"git branch -m old new", "git checkout -b topic", "git branch -D topic", "git -C web branch", "git -C web switch main"},
}, {
	id:     "git-push-delete",
	ask:    true,
	reason: "it deletes a branch or tag on the remote",
	advice: "Leave it, and tell the user that it can go.",
	forms: []form{
		{program: "git", sub: "push", flags: "-d|--delete|--prune"},
		{program: "git", sub: "push", operands: ":?*"},
	},
	match: []string{"git push origin --delete topic", "git push origin :topic"},
	pass:  []string{"git push origin HEAD:topic"},
}, {
	id:      "git-worktree-force-remove",
	ifLoses: true,
	ask:     true,
	reason:  "it deletes a working tree with any uncommitted work in it",
	advice:  "Commit or move out what should stay, then remove it without --force. Its ignored files go either way.",
	forms: []form{
		{program: "git", sub: "worktree remove", flags: "-f|--force"},
		{program: "git", sub: "submodule deinit", flags: "-f|--force"},
	},
	match: []string{"git worktree remove --force ../topic", "git submodule deinit -f lib"},
	pass:  []string{"git worktree remove ../topic", "git worktree add -f ../topic"},
}}

// copiesByForce tells branch's -C from git's own, which takes a directory.
func copiesByForce(c *effect.Command) bool {
	return slices.ContainsFunc(c.Options, func(o effect.Option) bool { return o.Name == "-C" && !o.HasValue })
}
