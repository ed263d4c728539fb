package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/install"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/paths"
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
	cfg := guard.Config{Dir: dir, Env: env, RulesFiles: o.rulesFiles, NoDefaults: o.noDefaults}
	home, noHome := cfg.Home()
	dir, noDir := filepath.Abs(dir)
	if noHome != nil || noDir != nil {
		return cfg // guard.New fails in the same way, and says why
	}
	cfg.Dir = paths.Real(dir)
	cfg.Trusted = state.Find(cfg.Getenv).Trusted
	cfg.Own, cfg.Settings = install.Protected(home, cfg.Dir, cfg.Getenv)
	return cfg
}

// validate refuses a --cwd that is no directory, where no project's rules would be found.
func (o *options) validate(*cobra.Command, []string) error {
	if o.dir == "" {
		return nil
	}
	if info, err := os.Stat(o.dir); err != nil || !info.IsDir() {
		return fmt.Errorf("--cwd: %q is not a directory", o.dir)
	}
	return nil
}

// newRootCommand returns the command that runs args. It builds nothing
// past the subcommand that they name, since a hook pays for that on every call.
func newRootCommand(args []string) *cobra.Command {
	opts := new(options)
	root := &cobra.Command{
		Use:   "bulkhead",
		Short: "Guard a coding agent's tool calls",
		Long: `Bulkhead reads a coding agent's tool call before it runs, works out which
programs it would start and which files it would touch, and answers allow, ask
or block. It guards against mistakes. It is not a sandbox.`,
		Example: `  bulkhead explain 'cat .env'
  bulkhead install pi`,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: opts.validate,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		if _, unknown := errors.AsType[*pflag.NotExistError](err); unknown && strings.Contains(cmd.Use, "COMMAND") {
			return fmt.Errorf("%w; %w", err, errNotQuoted(cmd))
		}
		return fmt.Errorf("%w (see %s --help)", err, cmd.CommandPath())
	})

	flags := root.PersistentFlags()
	flags.StringVar(&opts.dir, "cwd", "", "act as if started in `DIR`")
	flags.StringArrayVar(&opts.rulesFiles, "rules", nil, "use the rules in `FILE`, not the discovered files (can be repeated)")
	flags.BoolVar(&opts.noDefaults, "no-defaults", false, "leave out the built-in rules")
	flags.BoolVar(&opts.json, "json", false, "print JSON")
	cobra.CheckErr(root.MarkPersistentFlagDirname("cwd"))
	cobra.CheckErr(root.MarkPersistentFlagFilename("rules", "yaml", "yml"))

	root.SetArgs(args)
	for _, newCommand := range []func(*options) *cobra.Command{
		newHookCommand, newCheckCommand, newExplainCommand, newServeCommand,
		newInstallCommand, newUninstallCommand, newDoctorCommand, newInitCommand, newRulesCommand,
		newTrustCommand, newAllowCommand, newLogCommand, newReplayCommand,
	} {
		cmd := newCommand(opts)
		root.AddCommand(cmd)
		if len(args) > 0 && args[0] == cmd.Name() {
			root.CompletionOptions.DisableDefaultCmd = true
			return root
		}
	}
	root.Version = buildVersion()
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
