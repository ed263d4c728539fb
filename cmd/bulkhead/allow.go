package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/internal/install"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/paths"
)

func newAllowCommand(opts *options) *cobra.Command {
	var list, revoke bool
	var span string
	cmd := &cobra.Command{
		Use:   "allow PATTERN…",
		Short: "Let agents at a protected path in this project, for a while",
		Long: `Allow grants a path pattern to Claude Code, Codex and Gemini in this project,
until it expires. In pi, use /allow.

A grant lifts the path rule that it spells exactly, and the rules on any file
that it matches. It never lifts a command rule or the guard's self-protection.`,
		Example: `  bulkhead allow .env
  bulkhead allow '*.pem' --for 15m
  bulkhead allow --list
  bulkhead allow --revoke .env`,
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			if !revoke {
				return nil, cobra.ShellCompDirectiveDefault
			}
			site, _ := opts.site() // with no site, there is nothing to offer
			return state.Find(os.Getenv).Granted(site.Project), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			site, err := opts.site()
			switch {
			case err != nil:
				return err
			case list && (revoke || len(args) > 0):
				return errors.New("--list takes no pattern, and no --revoke")
			case list:
				return listGrants(cmd, site, opts.json)
			case len(args) == 0 && revoke:
				return revokeGrant(cmd, site, "")
			case len(args) == 0:
				return errors.New("name a path pattern, such as .env (see bulkhead allow --help)")
			}
			for i, arg := range args {
				if args[i], err = grantPattern(arg, opts.dir, site); err != nil {
					return err
				}
			}
			for _, pattern := range args {
				if revoke {
					err = errors.Join(err, revokeGrant(cmd, site, pattern))
				} else if err := grant(cmd, site, pattern, span); err != nil {
					return err
				}
			}
			return err
		},
	}
	cmd.Flags().StringVar(&span, "for", "1h", "the grant's `DURATION`, such as 15m, 8h or 2d")
	cmd.Flags().BoolVar(&list, "list", false, "list this project's grants")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "end the grant of PATTERN, or all of this project's")
	completeFlag(cmd, "for", "15m", "1h", "8h", "1d")
	return cmd
}

// grantPattern returns an argument as a rules file would spell it. A shell has
// expanded ~/ by now, and completes paths from the current directory.
func grantPattern(arg, dir string, site install.Site) (string, error) {
	pattern := arg
	if paths.Within(arg, ".") || paths.Within(arg, "..") {
		abs, err := filepath.Abs(dir)
		if err != nil {
			return "", err
		}
		pattern = filepath.Join(paths.Escape(paths.Real(abs)), arg)
	}
	if below, ok := strings.CutPrefix(pattern, site.Home+"/"); ok {
		pattern = "~/" + below
	} else if dir, name := filepath.Split(arg); filepath.IsAbs(dir) && paths.Real(dir) != filepath.Clean(dir) {
		pattern = filepath.Join(paths.Escape(paths.Real(dir)), name) // findings name their files with links resolved
	}
	if strings.TrimSpace(pattern) == "" {
		return "", errors.New("the pattern is empty")
	}
	if _, err := paths.ParsePattern(pattern, paths.Anchors{Home: site.Home, Root: site.Project}, 0); err != nil {
		return "", fmt.Errorf("%q is not a path pattern: %w", arg, err)
	}
	return pattern, nil
}

func grant(cmd *cobra.Command, site install.Site, pattern, span string) error {
	duration, err := parseDuration(span)
	if err != nil {
		return fmt.Errorf("--for: %w", err)
	}
	g := state.Grant{Project: site.Project, Pattern: pattern, Expires: time.Now().Add(duration).UTC()}
	if err := state.Find(os.Getenv).Grant(g); err != nil {
		return err
	}
	logGrant(cmd, "grant", g, span)
	say(cmd, "Allowed %s in %s until %s.", g.Pattern, g.Project, g.Expires.Local().Format(time.DateTime))
	return nil
}

func revokeGrant(cmd *cobra.Command, site install.Site, pattern string) error {
	ended, err := state.Find(os.Getenv).Revoke(site.Project, pattern)
	switch {
	case err != nil:
		return err
	case len(ended) == 0 && pattern != "":
		return fmt.Errorf("%q is not granted in %s (see bulkhead allow --list)", pattern, site.Project)
	case len(ended) == 0:
		say(cmd, "Nothing is granted in %s.", site.Project)
	}
	for _, g := range ended {
		logGrant(cmd, "revoke", g, "")
		say(cmd, "Revoked %s.", g.Pattern)
	}
	return nil
}

func logGrant(cmd *cobra.Command, action string, g state.Grant, span string) {
	entry := state.Entry{Agent: "cli", Action: action, Project: g.Project, Pattern: g.Pattern, Scope: span}
	if err := state.Find(os.Getenv).Log(entry); err != nil {
		cmd.PrintErrln("bulkhead: not logged:", err)
	}
}

func listGrants(cmd *cobra.Command, site install.Site, asJSON bool) error {
	grants, err := state.Find(os.Getenv).Grants(site.Project)
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(cmd, append([]state.Grant{}, grants...))
	case len(grants) == 0:
		say(cmd, "Nothing is granted in %s.", site.Project)
	}
	for _, g := range grants {
		say(cmd, "until %s  %s", g.Expires.Local().Format(time.DateTime), g.Pattern)
	}
	return nil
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
