package rules

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/rules/internal/form"
)

const forceSwitch = "git-force-switch"

var gitRules = []rule{{
	id:      "git-reset-hard",
	ifLoses: true,
	reason:  "git reset --hard throws away uncommitted work",
	advice:  "Use git stash to set the changes aside, or git reset --keep, which refuses to lose them.",
	forms:   []form.Form{{Program: "git", Sub: "reset", Flags: "--hard"}},
	match:   []string{"git reset --hard", "git -C web reset HEAD~2 --hard"},
	pass:    []string{"git reset --soft HEAD~", "git reset --keep origin/main", "git commit -m 'Avoid git reset --hard'"},
}, {
	id:      "git-clean",
	ifLoses: true,
	reason:  "git clean deletes untracked files, which git cannot bring back",
	advice:  "List them with git clean -n, or set them aside with git stash -u.",
	forms: []form.Form{
		{Program: "git", Sub: "clean", Flags: "-f|--force"},
		{Program: "git", Sub: "clean", Flags: "-c=clean.requireForce=false"},
		{Program: "git", Sub: "clean", Unless: "--interactive", Trait: effect.Accounted}, // where git's files have that setting
	},
	match: []string{"git clean -fd", "git clean -x --force", "git -c clean.requireForce=false clean -d"},
	pass:  []string{"git clean -nd", "git clean -fdn"},
}, {
	id:     "git-push-force",
	reason: "a forced push overwrites what others have pushed",
	advice: "Push branches by name, with --force-with-lease for one that you rewrote.",
	forms: []form.Form{
		{Program: "git", Sub: "push", Flags: "-f|--force|--mirror"},
		{Program: "git", Sub: "push", Operands: "+*"},
	},
	match: []string{"git push --force", "git push origin topic -uf", "git push --mirror backup", "git push origin +main"},
	pass:  []string{"git push --force-with-lease --force-if-includes", "git push -u origin topic", "git push -f --dry-run"},
}, {
	id:     "git-stash-clear",
	reason: "git stash clear deletes every stash, the user's too",
	advice: "Leave the stashes, or drop only the one that you made.",
	forms:  []form.Form{{Program: "git", Sub: "stash clear"}, {Program: "git", Sub: "update-ref refs/stash", Flags: "-d"}},
	match:  []string{"git stash clear"},
	pass:   []string{"git stash list", "git stash push -m clear"},
}, {
	id:     "git-reflog-expire",
	reason: "the reflog is the way back to lost commits",
	advice: "Leave it; git expires old entries by itself.",
	forms:  []form.Form{{Program: "git", Sub: "reflog expire", Unless: "-n"}},
	match:  []string{"git reflog expire --expire=now --all"},
	pass:   []string{"git reflog", "git reflog expire --dry-run --all"},
}, {
	id:     "git-reflog-delete",
	ask:    true,
	reason: "an entry of the reflog may be the only way back to a commit",
	advice: "Leave it; git expires old entries by itself.",
	forms:  []form.Form{{Program: "git", Verbs: "reflog delete|drop unless -n"}},
	match:  []string{"git reflog delete 'HEAD@{1}'", "git reflog drop --all"},
	pass:   []string{"git reflog show", "git reflog delete --dry-run 'HEAD@{1}'"},
}, {
	id:     "git-hooks-off",
	ask:    true,
	reason: "it switches off the checks that the project's git hooks make",
	advice: "Mend what the hook reports, or tell the user why it cannot pass.",
	forms:  []form.Form{{Program: "*", Hazard: hazard.DisablesHooks}},
	match:  []string{"git config core.hooksPath /dev/null", "git -c core.hooksPath= commit -m Fix"},
	pass:   []string{"git config core.hooksPath .githooks", "git config --get core.hooksPath"},
}, {
	id:     "git-prune-now",
	reason: "it deletes unreachable commits at once, so they cannot be recovered",
	advice: "Run git gc without --prune, which keeps them for two weeks.",
	forms: []form.Form{
		{Program: "git", Sub: "gc", Flags: "--prune=now|--prune=all|--prune=0*|--prune=*second*|--prune=*minute*"},
		{Program: "git", Sub: "gc", Flags: "-c=gc.prune[Ee]xpire=now|-c=gc.prune[Ee]xpire=all|-c=gc.prune[Ee]xpire=0*"},
		{Program: "git", Sub: "config", Operands: "gc.prune[Ee]xpire now|all|0"},
		{Program: "git", Sub: "prune", Flags: "--expire=now|--expire=all|--expire=0*|--expire=*second*|--expire=*minute*"},
		{Program: "git", Sub: "prune", Unless: "--expire"},
	},
	match: []string{"git gc --aggressive --prune=now", "git gc --prune=0", "git prune --expire=now"},
	pass:  []string{"git gc", "git gc --prune=2.weeks.ago", "git remote prune origin"},
}, {
	id:     "git-rewrite-history",
	reason: "it rewrites the whole history of the repository",
	advice: "Make a new commit instead, or ask the user to do the rewrite.",
	forms: []form.Form{
		{Program: "git", Sub: "filter-branch|filter-repo", Unless: "--analyze"},
		{Program: "bfg", Flags: "-D|--delete-files|--delete-folders|-b|--strip-blobs-bigger-than|--replace-text"},
	},
	match: []string{"git filter-branch --force HEAD", "git filter-repo --path secrets --invert-paths", "bfg --delete-files big.bin"},
	pass:  []string{"git filter-repo --analyze"},
}, {
	id:      "git-discard-changes",
	ifLoses: true,
	ask:     true,
	reason:  "it throws away any uncommitted changes in those files",
	advice:  "Set the changes aside with git stash, which can be undone, or read another version with git show.",
	forms: []form.Form{
		{Program: "git|patch", Trait: effect.Discards},
		{Program: "git", Sub: "checkout|restore", Flags: "--ours|--theirs"},
	},
	match: []string{"git checkout -- src/app.js", "git checkout --ours .", "git restore --staged --worktree src"},
	pass:  []string{"git checkout main", "git restore --staged src"},
}, {
	id:      forceSwitch,
	ifLoses: true,
	ask:     true,
	reason:  "a forced switch throws away uncommitted changes",
	advice:  "Run git stash first, and switch without force.",
	forms: []form.Form{
		{Program: "git", Sub: "checkout", Flags: "-f|--force"},
		{Program: "git", Sub: "switch", Flags: "-f|--force|--discard-changes"},
		{Program: "git", Sub: "submodule update", Flags: "-f|--force"},
	},
	match: []string{"git checkout -f main", "git switch --discard-changes main", "git submodule update --force"},
	pass:  []string{"git checkout -B topic origin/topic", "git switch --force-create topic"},
}, {
	id:     "git-stash-drop",
	ask:    true,
	reason: "it deletes a stash and the work in it",
	advice: "Leave it, or use git stash pop, which drops it only once it is applied.",
	forms:  []form.Form{{Program: "git", Sub: "stash drop"}},
	match:  []string{"git stash drop", "git stash drop -q 'stash@{1}'"},
	pass:   []string{"git stash pop"},
}, {
	id:      "git-branch-force-delete",
	ifLoses: true,
	ask:     true,
	reason:  "it deletes a branch even if its commits are merged nowhere",
	advice:  "Use git branch -d, which refuses to lose commits.",
	forms: []form.Form{
		{Program: "git", Sub: "branch", Flags: "-D"},
		{Program: "git", Sub: "branch", Flags: "-d|--delete -f|--force"},
		{Program: "git", Sub: "update-ref refs/heads/*", Flags: "-d"},
	},
	match: []string{"git branch -D topic", "git branch --delete --force topic"},
	pass:  []string{"git branch -d topic", "git branch -f topic main"},
}, {
	id:      "git-branch-force-move",
	ask:     true,
	ifLoses: true,
	reason:  "it moves a branch even if that leaves its commits nowhere",
	advice:  "Give the new branch another name, or keep the old commits on a branch of their own.",
	forms: []form.Form{
		{Program: "git", Sub: "branch", Flags: "-f|--force|-M", Unless: "-d -D"},
		{Program: "git", Sub: "branch", Test: copiesByForce},
		{Program: "git", Sub: "checkout", Flags: "-B"},
		{Program: "git", Sub: "fetch", Operands: "*:*", Trait: effect.Accounted},
		{Program: "git", Sub: "reset", Flags: "--keep|--merge", Operands: "*", Unless: "--hard", Trait: effect.Accounted},
		{Program: "git", Sub: "worktree add", Flags: "-B"},
		{Program: "git", Sub: "switch", Flags: "--force-create"},
		{Program: "git", Sub: "update-ref refs/heads/*|HEAD", Unless: "-d"},
	},
	match: []string{"git branch -f topic main", "git branch -M old main", "git branch -C old main", "git checkout -B main origin/main", "git switch -C topic"},
	pass:  []string{"git branch -m old new", "git checkout -b topic", "git branch -D topic", "git -C web branch", "git -C web switch main"},
}, {
	id:     "git-push-delete",
	ask:    true,
	reason: "it deletes a branch or tag on the remote",
	advice: "Leave it, and tell the user that it can go.",
	forms: []form.Form{
		{Program: "git", Sub: "push", Flags: "-d|--delete|--prune"},
		{Program: "git", Sub: "push", Operands: ":?*"},
	},
	match: []string{"git push origin --delete topic", "git push origin :topic"},
	pass:  []string{"git push origin HEAD:topic"},
}, {
	id:      "git-worktree-force-remove",
	ifLoses: true,
	ask:     true,
	reason:  "it deletes a working tree with any uncommitted work in it",
	advice:  "Commit or move out what should stay, then remove it without --force. Its ignored files go either way.",
	forms: []form.Form{
		{Program: "git", Sub: "worktree remove", Flags: "-f|--force"},
		{Program: "git", Sub: "submodule deinit", Flags: "-f|--force"},
	},
	match: []string{"git worktree remove --force ../topic", "git submodule deinit -f lib"},
	pass:  []string{"git worktree remove ../topic", "git worktree add -f ../topic"},
}}

// copiesByForce tells branch's -C from git's own, which takes a directory.
func copiesByForce(c *effect.Command) bool {
	return slices.ContainsFunc(c.Options, func(o effect.Option) bool { return o.Name == "-C" && !o.HasValue })
}
