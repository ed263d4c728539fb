package main

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

func newTrustCommand(opts *options) *cobra.Command {
	var yes, revoke bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Let this project's rules file loosen other rules",
		Long: `A project's rules file can always add rules. What it switches off takes effect
only once you trust it, so a cloned repository cannot disarm the guard.

Trust shows what the file loosens, and pins its contents if you confirm. Any
edit to the file ends the trust.`,
		Example: `  bulkhead trust
  bulkhead trust --revoke`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			switch {
			case len(opts.rulesFiles) > 0:
				return errors.New("a file given with --rules is trusted already")
			case revoke:
				return revokeTrust(cmd, opts)
			}
			return grantTrust(cmd, opts, yes)
		},
	}
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask for confirmation")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "end the trust")
	return cmd
}

func grantTrust(cmd *cobra.Command, opts *options, yes bool) error {
	set, err := opts.loadRules()
	if err != nil {
		return err
	}
	files := slices.DeleteFunc(slices.Clone(set.Files()), func(f rules.File) bool { return !f.Project })
	if len(files) == 0 {
		return fmt.Errorf("%s has no %s to trust: bulkhead init writes one", set.Root(), rules.FileName)
	}
	answers := bufio.NewReader(cmd.InOrStdin())
	var refused error
	for _, f := range files {
		if len(f.Loosens) == 0 {
			say(cmd, "%s loosens nothing, so it needs no trust.", f.Path)
			continue
		}
		say(cmd, "%s loosens:", f.Path)
		for _, l := range f.Loosens {
			say(cmd, "  line %d: %s", l.Line, l.Text)
		}
		switch {
		case f.Trusted:
			say(cmd, "It is already trusted.")
		case !yes && !confirm(cmd, answers, "Trust this file as it is now?"):
			say(cmd, "Not trusted. In a script, confirm with --yes.")
			refused = exitFailed
		default:
			// The content is what was shown, even if the file has changed since.
			if err := state.Find(os.Getenv).Trust(f.Path, f.Content); err != nil {
				return err
			}
			say(cmd, "Trusted, until the file is edited.")
		}
	}
	return refused
}

func confirm(cmd *cobra.Command, answers *bufio.Reader, question string) bool {
	cmd.PrintErr(question, " [y/N] ")
	answer, err := answers.ReadString('\n')
	if err != nil {
		cmd.PrintErrln()
	}
	return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer)))
}

// revokeTrust does not load the rules, so that it works on a broken or deleted file.
func revokeTrust(cmd *cobra.Command, opts *options) error {
	site, err := opts.site()
	if err != nil {
		return err
	}
	revoked := false
	enclosing := slices.Collect(paths.Projects(site.Project, paths.Real(site.Home), rules.FileName))
	for _, dir := range slices.Compact(append([]string{site.Project}, enclosing...)) {
		file := filepath.Join(dir, rules.FileName)
		if found, err := site.State().Distrust(file); err != nil {
			return err
		} else if found {
			say(cmd, "%s is no longer trusted.", file)
			revoked = true
		}
	}
	if !revoked {
		say(cmd, "Nothing in %s was trusted.", site.Project)
	}
	return nil
}
