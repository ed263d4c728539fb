package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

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

// parseDuration reads a positive duration of Go's, or a number of days such as 2d.
func parseDuration(text string) (time.Duration, error) {
	duration, err := time.ParseDuration(text)
	if number, ok := strings.CutSuffix(text, "d"); ok {
		var days uint64
		days, err = strconv.ParseUint(number, 10, 16)
		duration = time.Duration(days) * 24 * time.Hour
	}
	if err != nil || duration <= 0 {
		return 0, fmt.Errorf("%q is not a duration such as 15m, 8h or 2d", text)
	}
	return duration, nil
}

// completeFlag has the shell offer values for a flag.
func completeFlag(cmd *cobra.Command, name string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}
