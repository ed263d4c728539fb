package main

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/internal/redact"
	"github.com/bulkhead/bulkhead/internal/replay"
)

// replayMemory is what the collector aims to keep a replay under.
const replayMemory = 128 << 20

func newReplayCommand(opts *options) *cobra.Command {
	var examples int
	cmd := &cobra.Command{
		Use:   "replay [PATH…]",
		Short: "Show what would have been stopped in past sessions",
		Long: `Replay judges the tool calls in past transcripts of pi, Claude Code, Codex,
Copilot CLI, Qwen Code and Droid, and reports what would have been stopped, by
rule. It runs none of them. With no PATH, it finds the transcripts by itself.

Each call meets the rules of its own project, and the disk as it is now. With
--rules or --no-defaults, the report also says what that would change.`,
		Example: `  bulkhead replay
  bulkhead replay ~/.codex/sessions/2026
  bulkhead replay --rules draft.yaml`,
		RunE: func(cmd *cobra.Command, args []string) error {
			run, err := replayOptions(opts, args, examples)
			if err != nil {
				return err
			}
			debug.SetMemoryLimit(replayMemory)
			stop := showProgress(cmd, &run)
			report, err := replay.Run(run)
			stop()
			switch {
			case err != nil:
				return err
			case opts.json:
				return printJSON(cmd, report)
			case report.Transcripts == 0 && len(report.Problems) == 0:
				say(cmd, "No transcripts were found. Name a file or a directory: bulkhead replay PATH")
			default:
				printReport(cmd, report)
			}
			for _, problem := range report.Problems {
				cmd.PrintErrln("bulkhead:", prose.Escape(problem))
			}
			return nil
		},
	}
	cmd.Flags().IntVar(&examples, "examples", 3, "show `N` calls for each rule")
	return cmd
}

func replayOptions(opts *options, paths []string, examples int) (replay.Options, error) {
	guardOf := func(opts *options) func(*agent.Agent, string) (*guard.Guard, error) {
		return func(a *agent.Agent, dir string) (*guard.Guard, error) {
			cfg := opts.guardConfigFor(dir, nil)
			cfg.Zsh = a.UsesZsh(os.Getenv)
			return guard.New(cfg)
		}
	}
	run := replay.Options{Paths: paths, Examples: examples, Guard: guardOf(opts)}
	site, err := opts.site()
	if err != nil {
		return run, err
	}
	if examples < 0 {
		return run, errors.New("--examples cannot be negative")
	}
	if len(paths) == 0 {
		run.Paths = site.TranscriptDirs()
	}
	if opts.choosesRules() {
		if _, err := opts.loadRules(); err != nil {
			return run, err
		}
		run.Before = guardOf(new(options))
	}
	if opts.dir != "" {
		run.Dir, err = filepath.Abs(opts.dir)
	}
	return run, err
}

// showProgress reports on standard error until stop is called: in place on a
// terminal, and otherwise by a line now and then.
func showProgress(cmd *cobra.Command, run *replay.Options) (stop func()) {
	var done, total atomic.Int64
	run.Progress = func(d, t int64) { done.Store(d); total.Store(max(d, t)) }
	interval, erase, end := 2*time.Second, "", "\n"
	if term.IsTerminal(int(os.Stderr.Fd())) {
		interval, erase, end = 100*time.Millisecond, "\r\x1b[K", ""
	}
	quit := make(chan struct{})
	go func() {
		for tick := time.Tick(interval); ; {
			select {
			case <-tick:
				d, t := done.Load(), total.Load()
				cmd.PrintErrf("%sReplaying: %d%%, %d of %d MB%s", erase, 100*d/max(t, 1), d/1e6, t/1e6, end)
			case <-quit:
				return
			}
		}
	}()
	return func() {
		quit <- struct{}{}
		cmd.PrintErr(erase)
	}
}

func printReport(cmd *cobra.Command, r *replay.Report) {
	say(cmd, "Judged %s in %s: %d would have been blocked, and %d asked about.",
		prose.Count(r.Calls, "call"), prose.Count(r.Transcripts, "transcript"), r.Blocked, r.Asked)
	if r.Unreadable > 0 {
		say(cmd, "%s could not be read.", prose.Count(r.Unreadable, "line"))
	}
	if r.Unjudged > 0 {
		say(cmd, "%s could not be judged, as the project's rules do not load.", prose.Count(r.Unjudged, "call"))
	}
	printStops(cmd, r.Rules)
	if r.Stricter == nil {
		return
	}
	say(cmd, "\nCompared with the rules in force, newly stopped or stricter: %s", prose.Count(r.Stricter.Calls, "call"))
	printStops(cmd, r.Stricter.Rules)
	say(cmd, "\nNo longer stopped, or looser: %s", prose.Count(r.Looser.Calls, "call"))
	printStops(cmd, r.Looser.Rules)
}

func printStops(cmd *cobra.Command, rules []replay.Rule) {
	for _, r := range rules {
		say(cmd, "\n%s  %s (%s): %s", r.Decision, cmp.Or(r.Rule, string(r.Category)), cmp.Or(r.Source, "built-in"), prose.Count(r.Calls, "call"))
		say(cmd, "    %s", r.Reason)
		for _, e := range r.Examples {
			say(cmd, "    $ %s", redact.Text(e.Call, shownCall))
			say(cmd, "      %s:%d", e.File, e.Line)
		}
	}
}
