package main

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/hook"
)

func newHookCommand(opts *options) *cobra.Command {
	return &cobra.Command{
		Use:   "hook AGENT",
		Short: "Answer an agent's pre-tool hook",
		Long: `Hook reads one event of claude-code, codex or gemini from standard input, and
answers in that agent's format. It is silent for an allowed call. Any failure
denies the call, with the cause. "bulkhead install" registers it.`,
		Example:   `  echo '{"tool_name": "Bash", "tool_input": {"command": "cat .env"}}' | bulkhead hook claude-code`,
		ValidArgs: []string{string(hook.ClaudeCode), string(hook.Codex), string(hook.Gemini)},
		Args:      oneAgent,
		RunE: func(cmd *cobra.Command, args []string) error {
			h := hook.Hook{Agent: hook.Agent(args[0]), Getenv: os.Getenv, Config: func(dir string) guard.Config {
				return opts.guardConfigFor(cmp.Or(opts.dir, dir), nil)
			}}
			// Whichever takes the lock gives the only answer.
			var answering sync.Mutex
			time.AfterFunc(hook.Deadline, func() {
				answering.Lock()
				late := guard.Failure(fmt.Errorf("there was no verdict after %s", hook.Deadline))
				if err := h.Agent.Answer(cmd.OutOrStdout(), late); err != nil {
					os.Exit(int(exitUsage))
				}
				os.Exit(0)
			})
			v := h.Judge(cmd.InOrStdin())
			answering.Lock()
			return h.Agent.Answer(cmd.OutOrStdout(), v)
		},
	}
}
