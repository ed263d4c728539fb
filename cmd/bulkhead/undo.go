package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/internal/undo"
	"github.com/bulkhead/bulkhead/paths"
)

// listedFiles is how many files of each call a listing names. Its JSON form has all.
const listedFiles = 10

// An undoer runs one form of "bulkhead undo".
type undoer struct {
	opts                 *options
	yes, list, diff, all bool
	since                string

	cmd     *cobra.Command
	store   *undo.Store
	project string
	choice  undo.Choice

	// Broken rules must not stand between a person and their files, so this may be nil.
	guard    *guard.Guard
	guardErr error
}

func newUndoCommand(opts *options) *cobra.Command {
	u := undoer{opts: opts}
	cmd := &cobra.Command{
		Use:   "undo [ID|PATH]",
		Short: "Put back the files that an agent's call changed",
		Long: `Before an agent's call deletes, replaces or edits a file, bulkhead keeps a copy
for 14 days. Undo shows what this project's latest call changed, asks, and puts
it back. Give an ID from --list for an earlier call, or a PATH for the latest
copy of one file or directory. With --since, it takes back many calls at once.

Undo never deletes a file, and it first keeps what it replaces, so an undo can
itself be undone.`,
		Example: `  bulkhead undo
  bulkhead undo --list
  bulkhead undo 12 --diff
  bulkhead undo --since 2h
  bulkhead undo src/app.js --yes`,
		Args: cobra.MaximumNArgs(1),
		RunE: u.run,
	}
	flags := cmd.Flags()
	flags.BoolVarP(&u.yes, "yes", "y", false, "do not ask for confirmation")
	flags.BoolVar(&u.list, "list", false, "only list the calls that changed files, oldest first")
	flags.BoolVar(&u.all, "all", false, "with --list, those of every project")
	flags.BoolVar(&u.diff, "diff", false, "only show how the files have changed")
	flags.StringVar(&u.since, "since", "", "take all calls from this `ID`, or from a time ago such as 2h")
	cmd.MarkFlagsMutuallyExclusive("list", "diff")
	return cmd
}

func (u *undoer) run(cmd *cobra.Command, args []string) error {
	switch {
	case u.all && !u.list:
		return errors.New("--all goes with --list")
	case slices.Contains(args, ""):
		return errors.New("the ID or PATH is empty")
	}
	site, err := u.opts.site()
	if err != nil {
		return err
	}
	dir, err := filepath.Abs(u.opts.dir)
	if err != nil {
		return err
	}
	u.cmd, u.store, u.project = cmd, state.Find(os.Getenv).Copies(), site.Project
	u.choice = undo.Choose(strings.Join(args, ""), paths.Real(dir), site.Project)
	if u.all {
		u.choice.Project = ""
	}
	latest := u.store.Latest
	if cmd.Flags().Changed("since") {
		if err := u.chooseSince(); err != nil {
			return err
		}
		latest = u.store.Merged
	}
	u.guard, u.guardErr = guard.New(u.opts.guardConfig())
	_ = u.store.Tidy() // a store that cannot be changed can still be read
	if u.list {
		return u.printList()
	}
	e, err := latest(u.choice)
	switch {
	case err != nil:
		return err
	case len(e.Changes) == 0:
		u.say(undo.Nothing)
		u.pointElsewhere()
		return nil
	}
	e.Text = u.mask(e.Text)
	if u.diff {
		return u.printDiff(&e)
	}
	return u.restore(&e)
}

// chooseSince narrows the choice to the calls that --since names.
func (u *undoer) chooseSince() error {
	if u.choice.ID != "" {
		return errors.New("--since goes with a PATH, and not with another ID")
	}
	if id, err := strconv.Atoi(u.since); err == nil && id > 0 {
		u.choice.FirstID = id
		return nil
	}
	ago, err := parseDuration(u.since)
	if err != nil {
		return fmt.Errorf("--since takes an ID or a duration: %w", err)
	}
	u.choice.Since = time.Now().Add(-ago)
	return nil
}

// pointElsewhere helps a person who is in the wrong directory, or has moved the project.
func (u *undoer) pointElsewhere() {
	for range u.store.History(undo.Choice{Project: u.project}) {
		return
	}
	for range u.store.History(undo.Choice{}) {
		u.say("Other projects have copies: bulkhead undo --list --all")
		return
	}
}

// say prints lines for a person: beside JSON, on standard error.
func (u *undoer) say(lines ...string) {
	for _, line := range lines {
		if u.opts.json {
			u.cmd.PrintErrln(prose.Escape(line))
		} else {
			say(u.cmd, "%s", line)
		}
	}
}

// A listedCall is the JSON form of an entry.
type listedCall struct {
	ID      string       `json:"id"`
	Time    time.Time    `json:"time"`
	Agent   string       `json:"agent"`
	Project string       `json:"project"`
	Call    string       `json:"call"`
	Files   []listedFile `json:"files"`

	UndoID  string        `json:"undo_id,omitempty"` // the call that holds what an undo replaced
	Renamed []undo.Rename `json:"renamed,omitempty"`
}

type listedFile struct {
	Path  string    `json:"path"`
	Kind  undo.Kind `json:"kind"`
	State string    `json:"state"`
	Diff  string    `json:"diff,omitempty"`
	Error string    `json:"error,omitempty"`
}

func listed(e *undo.Entry) listedCall {
	call := listedCall{ID: e.ID, Time: e.Time, Agent: e.Agent, Project: e.Project, Call: e.Text}
	for _, c := range e.Changes {
		call.Files = append(call.Files, listedFile{Path: c.Before.Path, Kind: c.Before.Kind, State: c.State()})
	}
	return call
}

func (u *undoer) printList() error {
	var entries []undo.Entry
	for e, err := range u.store.History(u.choice) {
		if err != nil {
			return err
		}
		e.Text = u.mask(e.Text)
		entries = append(entries, e)
	}
	if len(entries) == 0 && !u.opts.json {
		u.say("Nothing to show.")
	}
	for _, e := range slices.Backward(entries) {
		if !u.opts.json {
			u.say(e.Lines(u.project, listedFiles)...)
		} else if err := printJSON(u.cmd, listed(&e)); err != nil {
			return err
		}
	}
	return nil
}

func (u *undoer) printDiff(e *undo.Entry) error {
	if u.guard == nil {
		return u.guardErr // without the rules, secret files cannot be told from others
	}
	call := listed(e)
	if !u.opts.json {
		u.say(e.Lines(u.project, math.MaxInt)...)
	}
	for i, c := range e.Changes {
		lines, err := u.store.Diff(&c, u.project, u.guard.Rules().Secret(new(paths.Disk), c.Before.Path), u.mask)
		if err != nil {
			return err
		}
		call.Files[i].Diff = strings.Join(lines, "\n")
		if !u.opts.json {
			printIndented(u.cmd, lines)
		}
	}
	if u.opts.json {
		return printJSON(u.cmd, call)
	}
	return nil
}

// mask masks the project's secret values in a text.
func (u *undoer) mask(text string) string {
	if u.guard == nil {
		return text
	}
	return undo.Masked(text, func(quoted json.RawMessage) json.RawMessage { return u.guard.Mask(guard.Call{}, quoted) })
}

// printIndented prints lines of a file with all escaped but their tabs.
func printIndented(cmd *cobra.Command, lines []string) {
	for _, line := range lines {
		parts := strings.Split(line, "\t")
		for i, part := range parts {
			parts[i] = prose.Escape(part)
		}
		_, _ = cmd.OutOrStdout().Write([]byte(strings.Join(parts, "\t") + "\n")) // main reports it
	}
}

func (u *undoer) restore(e *undo.Entry) error {
	if !u.opts.json || !u.yes {
		u.say(e.Lines(u.project, math.MaxInt)...)
	}
	if !u.yes && !confirm(u.cmd, bufio.NewReader(u.cmd.InOrStdin()), e.Question()) {
		u.say("Nothing was put back. In a script, confirm with --yes.")
		return exitFailed
	}
	r := u.store.Restore(e, cliAgent, u.project)
	if !u.opts.json {
		u.say(r.Lines(u.project, "bulkhead undo")...)
	} else if err := printJSON(u.cmd, restored(e, &r)); err != nil {
		return err
	}
	if len(r.Missed) > 0 {
		return exitFailed
	}
	return nil
}

// restored returns the JSON form of an entry after its undo.
func restored(e *undo.Entry, r *undo.Restoration) listedCall {
	faults := make(map[string]error)
	for _, m := range r.Missed {
		faults[m.Path] = m.Err
	}
	call := listed(e)
	call.UndoID, call.Renamed = r.ID, r.Renamed
	for i := range call.Files {
		if f := &call.Files[i]; faults[f.Path] != nil {
			f.Error = faults[f.Path].Error()
		} else {
			f.State = undo.PutBack
		}
	}
	return call
}
