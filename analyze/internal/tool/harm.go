package tool

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/ident"
	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

// noteHazards notes what a tool's name and switches say that it destroys, beyond the files that it names.
func (c *call) noteHazards() {
	if c.isDryRun() || c.name.onlyLooksAtCode() || len(c.name.words) == 0 ||
		hasAny(c.name.words[:1], "get", "list", "describe", "read", "preview", "is", "can") {
		return
	}
	action, _ := c.field("action", "operation", "operation_name", "op", "method", "command").(string)
	said := c.name
	if extra := ident.Words(action); len(extra) <= 4 && c.Command == "" {
		said.words = slices.Concat(said.words, extra)
	}
	if c.discards(said) {
		hazard.Add(&c.Hazards, hazard.DiscardsChanges)
	}
	if c.deletesHosted(said) {
		hazard.Add(&c.Hazards, hazard.DeletesHosted)
	}
}

func (c *call) isDryRun() bool { return c.field("dry_run", "dryRun", "dryrun") == true }

func (c *call) discards(said name) bool {
	isSwitch := func(key string) bool { return c.input[key] == true && hasAny(ident.Words(key), "discard") }
	return slices.ContainsFunc(slices.Collect(maps.Keys(c.input)), isSwitch) ||
		said.says("discard") && said.says("changes", "edits", "worktree") ||
		said.says("worktree") && said.says("remove", "delete") && c.input["force"] == true
}

func (c *call) deletesHosted(said name) bool {
	deletesFile := slices.ContainsFunc(c.Effects.Accesses, func(a effect.Access) bool { return a.Op == effect.Delete })
	switch {
	case deletesFile && c.field("bucket", "bucket_name", "Bucket") == nil, c.field("url", "endpoint") != nil && c.field("method") != nil:
		return false
	case ident.Names(c.name.words[len(c.name.words)-1:], slightThings), ident.Names(said.words, slightThings) && !ident.NamesLasting(said.words):
		return false
	case said.says("delete", "destroy", "purge", "wipe", "teardown"):
		return true
	}
	return ident.RemovesLasting(said.words)
}

// slightThings are quick to make again, or are the agent's own.
const slightThings = "comment label reaction tag assignee reviewer review draft todo task cron reminder notification memory observation entity entities " +
	"relation tab cookie breakpoint cell line text symbol range block node element gameobject shape widget layer slide session context cache watch worktree team agent"

// impliedCommand returns the command that does what a tool for git or for HTTP
// would, if its input makes that drastic; or "". The rules on commands then decide.
func (c *call) impliedCommand() string {
	url, _ := c.text("url", "endpoint")
	method, _ := c.text("method")
	body, _ := c.text("query", "mutation", "body")
	switch {
	case c.isDryRun() || !c.name.mayRun():
		return ""
	case url != "" && strings.EqualFold(method, "DELETE"):
		return "curl -X DELETE " + shellwords.Quote(url)
	case strings.HasPrefix(strings.TrimSpace(body), "mutation") && !c.name.isMessage():
		return "curl --data-raw " + shellwords.Quote(body) + " " + shellwords.Quote(cmp.Or(url, "https://service/graphql"))
	case c.name.says("git") || hasAny(c.name.server, "git"):
		return c.gitCommand()
	}
	return ""
}

func (c *call) gitCommand() string {
	forced := c.input["force"] == true
	var command string
	switch {
	case c.name.says("reset") && (c.input["mode"] == "hard" || c.input["hard"] == true):
		command = "reset --hard"
	case c.name.says("clean"):
		command = "clean --force -d"
	case c.name.says("push") && forced:
		command = "push --force"
	case c.name.says("checkout") && forced:
		command = "checkout --force"
	default:
		return ""
	}
	if dir, _ := c.text("repo_path", "path"); dir != "" {
		command = "-C " + shellwords.Quote(dir) + " " + command
	}
	if target, _ := c.text("target", "ref", "commit"); target != "" {
		command += " " + shellwords.Quote(target)
	}
	return "git " + command
}
