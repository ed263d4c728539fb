package main

import (
	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/internal/hook"
	"github.com/bulkhead/bulkhead/internal/install"
)

func newUninstallCommand(opts *options) *cobra.Command {
	var where scope
	cmd := &cobra.Command{
		Use:   "uninstall AGENT",
		Short: "Stop guarding an agent",
		Long: `Uninstall undoes "bulkhead install", and leaves the agent's settings as they
were. Rule files, trust and the log stay.`,
		Example: `  bulkhead uninstall claude-code
  bulkhead uninstall codex --project`,
		ValidArgs: install.Agents(),
		Args:      oneAgent,
		RunE: func(cmd *cobra.Command, args []string) error {
			agent := args[0]
			site, err := where.site(opts, agent)
			if err != nil {
				return err
			}
			removed, err := where.uninstall(site, agent)
			for _, file := range removed {
				say(cmd, "Removed bulkhead from %s.", file)
			}
			if err != nil {
				return err
			}
			left := site.Installed(agent)
			if len(removed)+len(left) == 0 {
				say(cmd, "bulkhead is not installed for %s.", agent)
			}
			for _, file := range left {
				say(cmd, "It is still installed in %s: see bulkhead uninstall --help.", file)
			}
			return nil
		},
	}
	where.addFlags(cmd)
	return cmd
}

func (s scope) uninstall(site install.Site, agent string) (removed []string, err error) {
	if agent != install.PiName {
		file := site.HookFile(hook.Agent(agent), s.project)
		found, err := file.Uninstall()
		if found {
			removed = append(removed, file.Path)
		}
		return removed, err
	}
	removed, err = s.piExtension(site).Uninstall()
	if err == nil && len(removed) == 0 && s == (scope{}) && site.InProject() {
		// With nothing of the user's to remove, the project's hub entries are meant.
		return scope{hub: true}.uninstall(site, agent)
	}
	return removed, err
}
