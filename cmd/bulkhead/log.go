package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/internal/redact"
	"github.com/bulkhead/bulkhead/internal/state"
)

// cliAgent stands in the log for the user's own commands.
const cliAgent = "cli"

var logActions = []string{"block", "ask", state.ActionGrant, state.ActionRevoke}

// logFilter holds the flags that choose entries.
type logFilter struct {
	agent, action, rule, since string
	project                    bool
	limit                      int
}

func newLogCommand(opts *options) *cobra.Command {
	var filter logFilter
	cmd := &cobra.Command{
		Use:   "log",
		Short: "Show recent stops and grants",
		Long: `Log shows the calls that were stopped and the paths that were granted, for every
agent, oldest first. Credentials that a command spells out are masked. With
--json it prints one object per line.`,
		Example: `  bulkhead log
  bulkhead log --agent codex --since 2h
  bulkhead log --project --rule .env --json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			entries, unread, err := state.Find(os.Getenv).Entries()
			if err != nil {
				return err
			}
			if entries, err = filter.apply(entries, opts); err != nil {
				return err
			}
			if unread > 0 {
				cmd.PrintErrf("bulkhead: left out %s, damaged or of a newer format\n", prose.Count(unread, "line"))
			}
			if len(entries) == 0 && !opts.json {
				say(cmd, "Nothing to show.")
			}
			for _, e := range entries {
				if !opts.json {
					printEntry(cmd, e)
				} else if err := printJSON(cmd, e); err != nil {
					return err
				}
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&filter.agent, "agent", "", "only those of `AGENT`, or of cli for your own grants")
	flags.StringVar(&filter.action, "action", "", "only this `ACTION`: block, ask, grant or revoke")
	flags.StringVar(&filter.rule, "rule", "", "only those whose rule or pattern holds `TEXT`")
	flags.StringVar(&filter.since, "since", "", "only those of the last `DURATION`, such as 2h or 7d")
	flags.BoolVar(&filter.project, "project", false, "only those of this project")
	flags.IntVarP(&filter.limit, "limit", "n", 50, "only the last `N`; 0 for all")
	completeFlag(cmd, "agent", logAgents()...)
	completeFlag(cmd, "action", logActions...)
	completeFlag(cmd, "since", "1h", "1d", "7d")
	return cmd
}

func logAgents() []string { return append(agent.Names(agent.All), cliAgent) }

func (f logFilter) apply(entries []state.Entry, opts *options) ([]state.Entry, error) {
	switch {
	case f.agent != "" && !slices.Contains(logAgents(), f.agent):
		return nil, fmt.Errorf("--agent: %q is not one of %s", f.agent, strings.Join(logAgents(), ", "))
	case f.action != "" && !slices.Contains(logActions, f.action):
		return nil, fmt.Errorf("--action: %q is not one of %s", f.action, strings.Join(logActions, ", "))
	case f.limit < 0:
		return nil, errors.New("--limit cannot be negative")
	}
	keep := func(test func(state.Entry) bool) {
		entries = slices.DeleteFunc(entries, func(e state.Entry) bool { return !test(e) })
	}
	if f.agent != "" {
		keep(func(e state.Entry) bool { return e.Agent == f.agent })
	}
	if f.action != "" {
		keep(func(e state.Entry) bool { return e.Action == f.action })
	}
	if f.rule != "" {
		hasRule := func(found state.Finding) bool { return strings.Contains(found.Rule, f.rule) }
		keep(func(e state.Entry) bool {
			return strings.Contains(e.Pattern, f.rule) || slices.ContainsFunc(e.Findings, hasRule)
		})
	}
	if f.since != "" {
		age, err := parseDuration(f.since)
		if err != nil {
			return nil, fmt.Errorf("--since: %w", err)
		}
		keep(func(e state.Entry) bool { return time.Since(e.Time) <= age })
	}
	if f.project {
		site, err := opts.site()
		if err != nil {
			return nil, err
		}
		keep(func(e state.Entry) bool { return e.Project == site.Project })
	}
	if f.limit > 0 {
		entries = entries[max(0, len(entries)-f.limit):]
	}
	return entries, nil
}

func printEntry(cmd *cobra.Command, e state.Entry) {
	say(cmd, "%s  %-6s  %-11s  %s", localTime(e.Time), e.Action, e.Agent, cmp.Or(e.Project, "-"))
	switch {
	case e.Scope != "":
		say(cmd, "    %s (%s)", e.Pattern, e.Scope)
	case e.Pattern != "" || e.Call != "":
		say(cmd, "    %s", cmp.Or(e.Pattern, redact.Text(e.Call, shownCall)))
	}
	for _, f := range e.Findings {
		say(cmd, "    rule %s: %s", cmp.Or(f.Rule, f.Category), f.Reason)
	}
}
