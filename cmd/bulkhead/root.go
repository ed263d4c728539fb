package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/guard"
)

// version is set by the linker in a release build.
var version string

// options holds the flags that all commands share.
type options struct {
	dir        string
	rulesFiles []string
	noDefaults bool
	json       bool
}

// guardConfig returns the configuration for an agent that started in the
// directory of --cwd, with this process's environment.
func (o *options) guardConfig() guard.Config { return o.guardConfigFor(o.dir, nil) }

// guardConfigFor returns the configuration for an agent that started in dir
// with env. An empty dir or nil env stands for this process's own.
func (o *options) guardConfigFor(dir string, env []string) guard.Config {
	return guard.Config{Dir: dir, Env: env, RulesFiles: o.rulesFiles, NoDefaults: o.noDefaults}
}

func newRootCommand() *cobra.Command {
	opts := new(options)
	root := &cobra.Command{
		Use:   "bulkhead",
		Short: "Guard a coding agent's tool calls",
		Long: `Bulkhead reads a coding agent's tool call before it runs, works out which
programs it would start and which files it would touch, and answers allow, ask
or block. It guards against mistakes. It is not a sandbox.`,
		Example: `  bulkhead explain 'cat .env'
  bulkhead install pi`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})

	flags := root.PersistentFlags()
	flags.StringVar(&opts.dir, "cwd", "", "act as if started in `DIR`")
	flags.StringArrayVar(&opts.rulesFiles, "rules", nil, "use the rules in `FILE`, not the discovered files (can be repeated)")
	flags.BoolVar(&opts.noDefaults, "no-defaults", false, "leave out the built-in rules")
	flags.BoolVar(&opts.json, "json", false, "print JSON")
	cobra.CheckErr(root.MarkPersistentFlagDirname("cwd"))
	cobra.CheckErr(root.MarkPersistentFlagFilename("rules", "yaml", "yml"))

	for _, newCommand := range []func(*options) *cobra.Command{
		// check, explain

		// install, uninstall, doctor
		newInstallCommand, newUninstallCommand, newDoctorCommand,

		// init, rules

		// trust, allow, log, replay, hook
		newTrustCommand, newAllowCommand, newLogCommand, newReplayCommand, newHookCommand,

		// serve
	} {
		root.AddCommand(newCommand(opts))
	}
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		return info.Main.Version
	}
	return "unknown"
}
