package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/internal/doctor"
)

func newDoctorCommand(opts *options) *cobra.Command {
	return &cobra.Command{
		Use:   "doctor",
		Short: "Check that the guard is really in place",
		Long: `Doctor sends a harmless call and a forbidden one through each agent's registered
command, and checks the rule files, their trust and the state directory. Each
problem comes with its fix. The exit code is 1 if there is a problem.`,
		Example:           "  bulkhead doctor",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			site, err := opts.site()
			if err != nil {
				return err
			}
			checks := doctor.Run(site, opts.loadRules)
			if opts.json {
				err = printJSON(cmd, checks)
			} else {
				printChecks(cmd, checks)
			}
			if err == nil && slices.ContainsFunc(checks, func(c doctor.Check) bool { return c.Status == doctor.Problem }) {
				return exitFailed
			}
			return err
		},
	}
}

func printChecks(cmd *cobra.Command, checks []doctor.Check) {
	for _, c := range checks {
		say(cmd, "%-8s %-12s %s", c.Status, c.Subject, strings.Join(strings.Fields(c.Detail), " "))
		if c.Fix != "" {
			say(cmd, "%-21s fix: %s", "", c.Fix)
		}
	}
}
