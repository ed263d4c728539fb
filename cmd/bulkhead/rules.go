package main

import (
	_ "embed"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/rules"
)

func newRulesCommand(opts *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List the rules in force, each with its source",
		Example: `  bulkhead rules
  bulkhead rules --no-defaults --json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			set, err := opts.loadRules()
			if err != nil {
				return err
			}
			if opts.json {
				return printJSON(cmd, set.Describe())
			}
			listRules(cmd, set)
			return nil
		},
	}
	cmd.AddCommand(newRulesTestCommand(opts), newRulesSchemaCommand())
	return cmd
}

func listRules(cmd *cobra.Command, set *rules.Set) {
	all := set.Describe()
	say(cmd, rules.BuiltIn)
	for _, d := range all {
		if d.Source != rules.BuiltIn {
			break
		}
		say(cmd, "  %-5s  %-11s  %s: %s", d.Decision, d.Category, d.ID, d.Reason)
		for _, line := range wrapWords(d.Paths, 76) {
			say(cmd, "%24s%s", "", line)
		}
	}
	for _, file := range set.Files() {
		say(cmd, "\n%s", file.Path)
		for _, d := range all {
			if line, ok := strings.CutPrefix(d.Source, file.Path+":"); ok && d.Decision != rules.Allow {
				say(cmd, "  %-5s  %-11s  line %s: %s", d.Decision, d.Category, line, ruleSummary(d))
			}
		}
		for _, l := range file.Loosens {
			note := ""
			if !l.Trusted {
				note = "  # not trusted, so it loosens only the project's own rules: see bulkhead trust"
			}
			say(cmd, "  %-5s  %-11s  line %d: %s%s", rules.Allow, "", l.Line, l.Text, note)
		}
	}
}

func ruleSummary(d rules.Description) string {
	if len(d.Paths) > 0 {
		return d.Paths[0]
	}
	return d.ID + "  # " + d.Reason
}

// wrapWords joins the words into lines of about the width.
func wrapWords(words []string, width int) (lines []string) {
	for _, word := range words {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

func newRulesTestCommand(opts *options) *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "test",
		Short: "Judge the rules' examples, and warn of entries that can never match",
		Long: `Test judges the examples of every rule in force, without running them, and
warns of entries that cannot do what they seem to. It exits with 1 if an example
comes out wrong, and with 2 if a rules file is broken.

With --strict, which is for CI, a warning also gives 1, and so does having no
rules file. Trust is then left aside.`,
		Example: `  bulkhead rules test
  bulkhead rules test --strict
  bulkhead rules test --rules draft.yaml --no-defaults`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			set, err := opts.loadRules()
			if err != nil {
				return err
			}
			report := testRules(set, strict)
			if opts.json {
				err = printJSON(cmd, report)
			} else {
				printTestReport(cmd, report)
			}
			if err == nil && (len(report.Failures) > 0 || strict && len(report.Warnings) > 0) {
				return exitFailed
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "fail on a warning too")
	return cmd
}

// A testReport is the outcome of "rules test". Neither list is null in JSON.
type testReport struct {
	Examples int             `json:"examples"`
	Failures []rules.Problem `json:"failures"`
	Warnings []rules.Problem `json:"warnings"`
}

func testRules(set *rules.Set, strict bool) testReport {
	examples, failures := set.Test()
	warnings := append(set.Flaws(), setUpWarnings(set, strict)...)
	return testReport{examples, append([]rules.Problem{}, failures...), append([]rules.Problem{}, warnings...)}
}

// setUpWarnings returns what is amiss around the rules. In CI, where nobody has
// trusted anything, that is a file that was not found; for a user, a lack of trust.
func setUpWarnings(set *rules.Set, strict bool) (warnings []rules.Problem) {
	if strict && len(set.Files()) == 0 {
		return []rules.Problem{{Source: set.Root(), Message: "there is no " + rules.FileName + " to test"}}
	}
	for _, f := range set.Files() {
		for _, l := range f.Loosens {
			if !strict && !l.Trusted {
				const message = "the entry is not trusted, so it loosens only the project's own rules: run `bulkhead trust`"
				warnings = append(warnings, rules.Problem{Source: fmt.Sprintf("%s:%d", f.Path, l.Line), Message: message})
			}
		}
	}
	return warnings
}

func printTestReport(cmd *cobra.Command, report testReport) {
	for _, p := range report.Failures {
		say(cmd, "%s: error: %s", p.Source, p.Message)
	}
	for _, p := range report.Warnings {
		say(cmd, "%s: warning: %s", p.Source, p.Message)
	}
	say(cmd, "%s, %d wrong, %s", prose.Count(report.Examples, "example"), len(report.Failures), prose.Count(len(report.Warnings), "warning"))
}

//go:embed schema.json
var rulesSchema string

func newRulesSchemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a rules file, for completion in an editor",
		Long: `Save the schema beside the rules file, and start that file with this line:

  # yaml-language-server: $schema=rules.schema.json`,
		Example:           `  bulkhead rules schema > .pi/rules.schema.json`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := io.WriteString(cmd.OutOrStdout(), rulesSchema)
			return err
		},
	}
}
