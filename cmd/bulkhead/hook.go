package main

import (
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/hook"
)

func newHookCommand(opts *options) *cobra.Command {
	var failed bool
	cmd := &cobra.Command{
		Use:   "hook AGENT",
		Short: "Answer an agent's hook",
		Long: `Hook reads one of the agent's events from standard input, and answers in that
agent's format. Before a call, it is silent if the call is allowed, and any
failure denies the call, with the cause. After a call, it masks the secrets in
the output. "bulkhead install" registers it.`,
		Example:   `  echo '{"tool_name": "Bash", "tool_input": {"command": "cat .env"}}' | bulkhead hook claude-code`,
		ValidArgs: agent.Names(agent.Hooked()),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !failed {
				return runHook(opts, args, cmd.InOrStdin(), cmd.OutOrStdout())
			}
			h, err := hookFor(opts, args)
			if err != nil {
				return err
			}
			return h.MaskFailure(os.Stdout)
		},
	}
	cmd.Flags().BoolVar(&failed, hook.FailedFlag, false, "mask the file that is standard output, as the agent's shell exits")
	cmd.Flag(hook.FailedFlag).Hidden = true
	return cmd
}

func hookFor(opts *options, args []string) (hook.Hook, error) {
	a, err := oneAgent(args, agent.Hooked())
	return hook.Hook{Agent: a, Getenv: os.Getenv, Config: opts.hookConfig}, err
}

func runHook(opts *options, args []string, in io.Reader, out io.Writer) error {
	h, err := hookFor(opts, args)
	if err != nil {
		return err
	}
	return h.Run(in, out, func(err error) {
		if err != nil {
			os.Exit(int(exitUsage))
		}
		os.Exit(0)
	})
}

// hookConfig returns the configuration for an agent that started in dir. A
// relative --rules, as in a project's entry, starts at the project's root,
// since a hook's own directory can follow the agent's cd.
func (o *options) hookConfig(dir string) guard.Config {
	cfg := o.guardConfigFor(cmp.Or(o.dir, dir), nil)
	cfg.RulesFiles = slices.Clone(cfg.RulesFiles)
	for i, file := range cfg.RulesFiles {
		if !filepath.IsLocal(file) {
			continue
		}
		if site, err := (&options{dir: cfg.Dir}).site(); err == nil {
			inProject := filepath.Join(site.Project, file)
			if _, err := os.Stat(inProject); err == nil {
				cfg.RulesFiles[i] = inProject
			}
		}
	}
	return cfg
}
