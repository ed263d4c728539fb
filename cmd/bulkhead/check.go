package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/state"
)

const exitCodesHelp = "The exit code is 0 for allow, 1 for block, 3 for ask, and 2 for an error in the\nusage or in a rules file."

func newCheckCommand(opts *options) *cobra.Command {
	var jsonl bool
	cmd := &cobra.Command{
		Use:   "check {COMMAND | - | --jsonl}",
		Short: "Judge a command, and print the verdict and the advice",
		Long: `Judge a bash command without running it. With -, the command is standard input.

` + exitCodesHelp + `

With --jsonl, each line of standard input is a call, {"command": "…"} or
{"tool": "read", "input": {…}}, with an optional "cwd". Each gets one line of
JSON back, in order, and the exit code is 0 whatever the verdicts are.`,
		Example: `  bulkhead check 'rm -rf node_modules'
  echo '{"tool": "read", "input": {"path": ".env"}}' | bulkhead check --jsonl`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			if jsonl && len(args) > 0 {
				return errors.New("--jsonl reads calls from standard input, and takes no command")
			} else if jsonl {
				return checkStream(opts, cmd.InOrStdin(), cmd.OutOrStdout())
			}
			command, err := commandText(cmd, args)
			if err != nil {
				return err
			}
			p, err := openProject(opts, opts.dir)
			if err != nil {
				return err
			}
			verdict := p.Check(guard.Call{Command: command, Grants: p.grants})
			return printVerdict(cmd, opts, verdict, strings.TrimSpace(verdict.Decision.String()+"\n"+verdict.Advice)+"\n")
		},
	}
	cmd.Flags().BoolVar(&jsonl, "jsonl", false, "judge one call per line of standard input")
	return cmd
}

// maxInput is the most that is read of one command or call. It is far past the
// limit on a command's size, to leave room for JSON and for a file that a tool writes.
const maxInput = 8 << 20

// commandText returns the command that the arguments give or point to.
func commandText(cmd *cobra.Command, args []string) (string, error) {
	switch {
	case len(args) != 1:
		return "", errNotQuoted(cmd)
	case args[0] != "-":
		return args[0], nil
	}
	return readScript(cmd.InOrStdin())
}

func errNotQuoted(cmd *cobra.Command) error {
	return fmt.Errorf("give the command as one quoted argument, as in: %s 'rm -r build'", cmd.CommandPath())
}

// readScript drops the byte order mark and last line break that an editor adds.
func readScript(r io.Reader) (string, error) {
	text, err := io.ReadAll(io.LimitReader(r, maxInput))
	// Only one goes, so that text which was cut here is still too long to pass.
	script := strings.TrimSuffix(strings.TrimPrefix(string(text), byteOrderMark), "\n")
	return strings.TrimSuffix(script, "\r"), err
}

const byteOrderMark = "\ufeff"

// printVerdict prints the text or the JSON, and returns the decision's exit code.
func printVerdict(cmd *cobra.Command, opts *options, verdict guard.Verdict, text string) error {
	var err error
	if opts.json {
		err = printJSON(cmd, verdict)
	} else {
		_, err = io.WriteString(cmd.OutOrStdout(), text)
	}
	if err != nil {
		return err
	}
	return [...]error{guard.Allow: nil, guard.Ask: exitAsk, guard.Block: exitBlock}[verdict.Decision]
}

// A project is a guard, with what "bulkhead allow" has granted there.
type project struct {
	*guard.Guard
	grants []string
}

func openProject(opts *options, dir string) (*project, error) {
	g, err := guard.New(opts.guardConfigFor(dir, nil))
	if err != nil {
		return nil, err
	}
	p := &project{Guard: g}
	p.loadGrants()
	return p, nil
}

func (p *project) loadGrants() { p.grants = state.Find(os.Getenv).Granted(p.Root()) }
