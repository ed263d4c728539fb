package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/guard"
)

func newExplainCommand(opts *options) *cobra.Command {
	var file string
	cmd := &cobra.Command{
		Use:   "explain {COMMAND | - | --file SCRIPT}",
		Short: "Show why a command is allowed or stopped",
		Long: `Judge a bash command without running it, and show the words that stop it, the
rule, how the path was reached, every command and file found, and the advice.
With -, the command is standard input.

` + exitCodesHelp,
		Example: `  bulkhead explain 'cd src && grep -r API_KEY ..'
  bulkhead explain --file scripts/deploy.sh`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			command, err := explainedText(cmd, args, file)
			if err != nil {
				return err
			}
			p, err := openProject(opts, opts.dir)
			if err != nil {
				return err
			}
			verdict, text := p.Explain(guard.Call{Command: command, Origin: file, Grants: p.grants}, useColor())
			return printVerdict(cmd, opts, verdict, text)
		},
	}
	cmd.Flags().StringVar(&file, "file", "", "judge the text of `SCRIPT` as if it were typed")
	return cmd
}

func explainedText(cmd *cobra.Command, args []string, file string) (string, error) {
	if file == "" {
		return commandText(cmd, args)
	}
	if len(args) > 0 {
		return "", errors.New("give either a command or --file, not both")
	}
	script, err := os.Open(file)
	if err != nil {
		return "", err
	}
	text, err := readScript(script)
	return strings.ReplaceAll(text, "\r\n", "\n"), errors.Join(err, script.Close())
}
