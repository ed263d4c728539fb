// Package git knows git.
package git

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/program/search"
	"github.com/bulkhead/bulkhead/internal/rewrite"
)

// Options that several of git's subcommands share.
const (
	gitPathspecFile = " --pathspec-from-file=read "
	gitMessage      = " -m|--message=prose -F|--file=read --cleanup=text "
	gitStrategy     = " -s|--strategy=text -X|--strategy-option=text -S|--gpg-sign?=text "
	gitFetch        = " -f|--force --dry-run:dry --upload-pack=bash -j|--jobs=text -o|--server-option=text "
	gitTransfer     = ` -u|--upload-pack=bash --depth=text --deepen=text --shallow-since=text --shallow-exclude=text
		--filter=text -j|--jobs=text --server-option=text `
	gitDiffOptions = ` -S=prose -G=prose -I|--ignore-matching-lines=prose -O=read -U|--unified?=text -M?=text -C?=text -B?=text
		--output=write --diff-filter=text --word-diff-regex=prose --src-prefix=text --dst-prefix=text --cached|--staged
		-p|-u|--patch -s|--no-patch -X|--dirstat?=text -l=text --anchored=prose --diff-algorithm=text --find-object=text
		--skip-to|--rotate-to=text --line-prefix=text --inter-hunk-context=text --color-moved-ws|--ws-error-highlight=text `
	gitLogOptions = gitDiffOptions + ` --grep=prose --author=prose --committer=prose --format|--pretty?=prose -L=text
		-n|--max-count=text --skip=text --since|--after=text --until|--before=text --date=text --grep-reflog=prose
		--glob=text --exclude=text --decorate-refs|--decorate-refs-exclude=text --diff-merges=text --encoding=text `
)

// Programs is git, with its subcommands.
var Programs = []program.Entry{
	{
		Names: "git", Forms: &rewrite.Forms{Exclude: excludePathspecs}, Style: program.Scoped | program.Ordered, First: runSettings, Run: runAlias,
		HelperVars: "GIT_PAGER GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_EXTERNAL_DIFF GIT_SSH_COMMAND GIT_SSH GIT_ASKPASS PAGER VISUAL EDITOR",
		Options:    "-C=dir -c|--config=text --config-env=text --git-dir=text --work-tree=text --namespace=text --super-prefix=text --attr-source=text",
		Subs: []program.Entry{
			{Names: "status", Options: "-v|--verbose", Run: runStatus},
			{Names: "diff diff-index diff-files", Options: gitDiffOptions, Run: runDiff, Output: diffOutput},
			{Names: "difftool", Options: "-x|--extcmd=bash -t|--tool=text" + gitDiffOptions, Run: runDiff},
			{Names: "log whatchanged diff-tree rev-list", Forms: &logForms, Options: gitLogOptions, Run: runLog},
			{Names: "shortlog", Options: "-n|--numbered -s|--summary" + gitLogOptions, Operands: "text..."},
			{Names: "show", Options: gitLogOptions, Run: runShow},
			{Names: "add|stage", Forms: &addForms, Style: program.Abbreviated, Run: runAdd, Options: gitPathspecFile +
				"-n|--dry-run:dry -f|--force -A|--all -u|--update -N|--intent-to-add --chmod=text"},
			{Names: "commit", Forms: &commitForms, Style: program.Abbreviated, Traits: effect.Consumes, Run: runCommit, Options: gitMessage + gitPathspecFile +
				`-C|--reuse-message=text -c|--reedit-message=text --fixup=text --squash=text --author=prose --date=text
				-t|--template=read --trailer=prose -S|--gpg-sign?=text -u|--untracked-files?=text -n|--no-verify -a|--all --dry-run:dry`},
			{Names: "push", Forms: &rewrite.Forms{Safer: saferPush}, Style: program.Abbreviated, Operands: "text...", Run: runPush, Options: `-f|--force --force-with-lease?=text --force-if-includes
				-d|--delete --mirror --prune --all --tags -n|--dry-run:dry -u|--set-upstream -o|--push-option=text --repo=text
				--receive-pack|--exec=text --no-verify --recurse-submodules=text`},
			{Names: "ls-remote", Options: gitFetch, Operands: "text..."},
			{Names: "fetch", Forms: &discardForms, Options: gitFetch, Operands: "text...", Run: runFetch},
			{Names: "pull", Options: gitFetch + gitStrategy, Operands: "text...", Run: RunPull},
			{Names: "remote", Operands: "text...", Run: noteFetch},
			{Names: "branch", Forms: &rewrite.Forms{Safer: saferBranch}, Style: program.Abbreviated, Operands: "text...", Run: runBranch, Options: `-d|--delete -D -f|--force -m|--move -M -c|--copy -C
				-r|--remotes -a|--all -l|--list -u|--set-upstream-to=text --format=prose --sort=text --points-at=text`},
			{Names: "checkout", Forms: &rewrite.Forms{Safer: saferCheckout}, Style: program.Abbreviated, Run: runCheckout, Options: gitPathspecFile +
				"-b=text -B=text --orphan=text -d|--detach -t|--track?=text -f|--force -p|--patch -2|--ours -3|--theirs --conflict=text"},
			{Names: "switch", Forms: &rewrite.Forms{Safer: saferCheckout}, Style: program.Abbreviated, Run: runSwitch,
				Options: "-c|--create=text -C|--force-create=text --orphan=text -f|--force|--discard-changes -d|--detach --conflict=text"},
			{Names: "restore", Forms: &rewrite.Forms{Safer: saferCheckout}, Style: program.Abbreviated, Run: runRestore, Options: gitPathspecFile +
				"-s|--source=text -S|--staged -W|--worktree -2|--ours -3|--theirs --conflict=text"},
			{Names: "checkout-index", Forms: &discardForms, Options: "-f|--force -a|--all --prefix=text --stage=text", Run: runCheckoutIndex},
			{Names: "reset", Forms: &rewrite.Forms{Safer: saferReset}, Style: program.Abbreviated, Options: "--hard --soft --mixed --merge --keep" + gitPathspecFile, Run: runReset},
			{Names: "read-tree", Forms: &discardForms, Options: "-u --reset -n|--dry-run:dry --prefix=text --index-output=write", Run: runReadTree},
			{Names: "rm", Forms: &rewrite.Forms{Safer: saferRemove}, Style: program.Abbreviated, Options: "-f|--force -n|--dry-run:dry -r --cached" + gitPathspecFile, Run: runRemove},
			{Names: "mv", Style: program.Abbreviated, Options: "-f|--force -n|--dry-run:dry", Run: files.RunMv},
			{
				Names: "clean", Forms: &rewrite.Forms{Safer: saferClean}, Style: program.Abbreviated, Run: runClean,
				Options: "-f|--force -n|--dry-run:dry -i|--interactive -d -x -X -e|--exclude=text",
			},
			{
				Names: "stash", Options: "-m|--message=prose -u|--include-untracked -a|--all" + gitPathspecFile, Run: runStash,
				Subs: []program.Entry{
					{Names: "push", Run: runStash},
					{Names: "save", Operands: "prose...", Run: runStash},
					{Names: "pop", Operands: "text...", Run: runStashPop},
					{Names: "show", Forms: &stashShowForms, Options: "-p|--patch -U|--unified?=text", Operands: "text...", Run: runStashShow},
					{Names: "drop", Operands: "text..."},
					{Names: "clear", Operands: "text..."},
				},
			},
			{Names: "grep", Forms: &rewrite.Forms{Searches: true, Exclude: excludeFromGrep}, Operands: "prose", Run: runGrep, Output: grepOutput, Options: search.MatchOptions +
				"-E|--extended-regexp -P|--perl-regexp -z|--null --max-depth=text --threads=text -O|--open-files-in-pager?=bash"},
			{
				Names: "blame annotate", Run: runBlame,
				Options: "-L=text -S=read --contents=read --ignore-rev=text --ignore-revs-file=read --date=text --encoding=text -M?=text -C?=text",
			},
			{Names: "cat-file", Options: "--path=text", Run: runCatFile},
			{Names: "ls-files", Operands: "text...", Output: filesOutput, Options: `-c|--cached -o|--others -m|--modified -d|--deleted
				-i|--ignored -s|--stage -u|--unmerged -x|--exclude=text -X|--exclude-from=read --format=text --with-tree=text`},
			{Names: "ls-tree", Operands: "text...", Output: treeOutput},
			{Names: "rev-parse", Options: "--git-path=text", Operands: "text...", Output: revParseOutput},
			{Names: "hash-object", Options: "-t=text --path=text", Operands: "read...", Run: runHashObject},
			{Names: "update-index", Options: "--cacheinfo=text --chmod=text --add:read...", Operands: "text..."},
			{
				Names: "archive", Run: runArchive,
				Options: "-o|--output=write --format=text --prefix=text --remote=text --add-file=read --add-virtual-file|--exec|--mtime=text",
			},
			{Names: "apply am", Traits: effect.Consumes, Run: runApply,
				Options: `--check|--stat|--numstat|--summary --apply --cached -R|--reverse -p=text -C=text --directory=text
					--exclude=text --include=text --whitespace=text --patch-format|--empty|--quoted-cr=text -S|--gpg-sign?=text`},
			{
				Names: "format-patch", Run: runShow,
				Options: `-o|--output-directory=change -n|--numbered -s|--signoff -v|--reroll-count=text --base|--subject-prefix|--to|--cc=text
					--signature-file|--description-file=read` + gitLogOptions,
			},
			{Names: "bundle", Subs: []program.Entry{{Names: "create", Operands: "write"}}},
			{Names: "merge-file", Options: "-L=text -p|--stdout:read...", Operands: "read+change read..."},
			{Names: "merge", Options: gitMessage + gitStrategy, Operands: "text...", Run: runMerge},
			{
				Names: "tag", Operands: "text...", Traits: effect.Consumes, Run: runTag,
				Options: gitMessage + "-d|--delete -f|--force -u|--local-user=text",
			},
			{Names: "notes commit-tree", Options: gitMessage, Operands: "text...", Traits: effect.Consumes},
			{Names: "update-ref", Forms: &discardForms, Options: "-d -m=prose", Operands: "text...", Run: runUpdateRef},
			{Names: "rebase", Options: "-x|--exec=bash --onto=text" + gitStrategy, Operands: "text...", Run: runRebase},
			{Names: "cherry-pick revert", Operands: "text...", Run: runCherryPick},
			{Names: "sparse-checkout", Operands: "text...", Subs: []program.Entry{{Names: "set init reapply add disable", Operands: "text...", Run: runSparseCheckout}}},
			{Names: "bisect", Operands: "text...", Subs: []program.Entry{{Names: "run", Operands: "command"}}},
			{
				Names: "submodule", Operands: "text...",
				Subs: []program.Entry{
					{Names: "foreach", Style: program.Ordered, Run: runForEach},
					{Names: "update deinit", Options: "-f|--force --recursive --depth|--reference|--filter=text -j|--jobs=text", Operands: "text...", Run: discardInSubmodules},
				},
			},
			{
				Names: "filter-branch", Operands: "text...",
				Options: `--tree-filter=text --index-filter=text --env-filter=text --msg-filter=text`,
			},
			{Names: "gc", Style: program.Abbreviated, Options: "--prune?=text --no-prune", Operands: "text..."},
			{Names: "reflog prune filter-repo", Options: "-n|--dry-run|--analyze:dry", Operands: "text..."},
			{
				Names: "config", Run: runConfig,
				Options: "-f|--file=text -t|--type=text --value=text --default=text --comment=prose --blob=text -e|--edit -l|--list",
			},
			{Names: "clone", Traits: effect.Downloads, Operands: "text change", Run: runClone, Options: gitTransfer +
				`-b|--branch=text -o|--origin=text -c|--config=text --reference|--reference-if-able=text --template=text
				--separate-git-dir=change --bundle-uri|--revision|--ref-format=text`},
			{
				Names: "init", Run: runInit,
				Options: "-b|--initial-branch=text --template=text --separate-git-dir=change --object-format|--ref-format=text",
			},
			{
				Names: "worktree", Options: "-f|--force -n|--dry-run:dry", Operands: "text...",
				Subs: []program.Entry{
					{Names: "add", Options: "-b=text -B=text --reason=prose", Operands: "change", Run: runWorktreeAdd},
					{Names: "remove", Forms: &rewrite.Forms{Safer: saferWorktreeRemove}, Operands: "text...", Run: runWorktreeRemove},
				},
			},
			{
				// These name refs, or ask only about the names of files.
				Names: `merge-base describe show-ref for-each-ref symbolic-ref check-ignore
					check-attr fsck count-objects name-rev cherry range-diff write-tree maintenance credential help`,
				Operands: "text...",
			},
		},
	},
}
