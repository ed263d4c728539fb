package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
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
				if h.Answer(cmd.OutOrStdout(), guard.Failure(fmt.Errorf("there was no verdict after %s", hook.Deadline))) != nil {
					os.Exit(int(exitUsage))
				}
				os.Exit(0)
			})
			v := h.Judge(cmd.InOrStdin())
			answering.Lock()
			return h.Answer(cmd.OutOrStdout(), v)
		},
	}
}

// oneAgent accepts exactly one of the command's ValidArgs.
func oneAgent(cmd *cobra.Command, args []string) error {
	if len(args) == 1 && slices.Contains(cmd.ValidArgs, args[0]) {
		return nil
	}
	names := strings.Join(cmd.ValidArgs, ", ")
	if len(args) == 1 {
		return fmt.Errorf("unknown agent %q: name one of %s", args[0], names)
	}
	return fmt.Errorf("name one agent: %s", names)
}
