package main

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/secret"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/internal/textfile"
	"github.com/bulkhead/bulkhead/paths"
)

const defaultSettings = ".env"

func newEnvCommand(opts *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "env [FILE...]",
		Short: "Print a settings file with its secrets masked",
		Long: `Env prints .env, or each FILE, line for line, with a mark in place of every value
and comment that might be a secret. It shows a value that is empty, a boolean,
the same as in the tracked template, or short and plain under a name such as
PORT or LOG_LEVEL. Of a URL it shows the scheme, the host and the port.

It refuses a file that a zero-access entry of your own protects.`,
		Example: `  bulkhead env
  bulkhead env apps/api/.env.local | grep PORT`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 0 {
				names = []string{defaultSettings}
			}
			for _, name := range names {
				file, err := findSettings(opts, name)
				if err != nil {
					return err
				}
				text, err := secret.Read(file.path, secret.MaxFile)
				if errors.Is(err, fs.ErrNotExist) {
					return fmt.Errorf("there is no %s%s", name, file.others())
				} else if err != nil {
					return err
				}
				view := secret.View(text, secret.Template(file.disk, file.path))
				if opts.json {
					_ = printJSON(cmd, map[string]string{"path": file.path, "text": string(view)}) // main reports it
				} else {
					_, _ = cmd.OutOrStdout().Write(view)
				}
			}
			return nil
		},
	}
	cmd.AddCommand(newEnvSetCommand(opts), newEnvUnsetCommand(opts), newEnvViewCommand(opts), newEnvEditCommand(opts))
	return cmd
}

func newEnvSetCommand(opts *options) *cobra.Command {
	return changingKeys(opts, "Set", &cobra.Command{
		Use:   "set KEY=VALUE...",
		Short: "Change or add a key of a settings file",
		Long: `Set changes or adds each key in .env, or in the file of --file, in one step. It
keeps every other byte, and prints no value. "bulkhead undo" takes it back.`,
		Example: `  bulkhead env set PORT=4200
  bulkhead env set --file .env.local LOG_LEVEL=debug`,
	}, func(text []byte, i int, pair string) ([]byte, error) {
		key, value, ok := strings.Cut(pair, "=")
		if !ok {
			return nil, fmt.Errorf("argument %d is not KEY=VALUE; name a file with --file", i+1)
		}
		return secret.Set(text, key, value)
	})
}

func newEnvUnsetCommand(opts *options) *cobra.Command {
	return changingKeys(opts, "Unset", &cobra.Command{
		Use:   "unset KEY...",
		Short: "Take a key out of a settings file",
		Long: `Unset removes each key from .env, or from the file of --file, in one step. It
keeps every other byte, and prints no value. "bulkhead undo" takes it back.`,
		Example: `  bulkhead env unset LEGACY_TOKEN`,
	}, func(text []byte, _ int, key string) ([]byte, error) { return secret.Unset(text, key) })
}

// changingKeys completes a command that applies all of its arguments to a file, or none. No error quotes a value.
func changingKeys(opts *options, done string, cmd *cobra.Command, apply func(text []byte, i int, arg string) ([]byte, error)) *cobra.Command {
	name := cmd.Flags().StringP("file", "f", defaultSettings, "change `FILE`")
	cmd.Args, cmd.ValidArgsFunction = cobra.MinimumNArgs(1), cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		file, err := findSettings(opts, *name)
		if err != nil {
			return err
		}
		var keys []string
		err = file.change(cmd.Name()+" -f", func(text []byte) (_ []byte, err error) {
			if !secret.IsDotenv(filepath.Base(file.path)) {
				return nil, errors.New(`only a file that is named like .env can be changed this way; use "bulkhead env edit"`)
			}
			for i := 0; i < len(args) && err == nil; i++ {
				key, _, _ := strings.Cut(args[i], "=")
				keys = append(keys, key)
				text, err = apply(text, i, args[i])
			}
			return text, err
		})
		if err != nil {
			return fmt.Errorf("%s was left as it is: %w", *name, err)
		}
		if opts.json {
			return printJSON(cmd, map[string]any{"path": file.path, "keys": keys})
		}
		say(cmd, "%s %s in %s.", done, strings.Join(keys, ", "), *name)
		return nil
	}
	return cmd
}

// A settingsFile is one that the env command may open.
type settingsFile struct {
	path  string // absolute
	guard *guard.Guard
	disk  paths.View
	// isSecret is false for one that is open to all, such as a template.
	isSecret bool
}

// findSettings refuses a file that the user's own rules protect, and a secret of another format.
func findSettings(opts *options, name string) (settingsFile, error) {
	g, err := guard.New(opts.guardConfig())
	if err != nil {
		return settingsFile{}, err
	}
	set, path := g.Rules(), name
	if !filepath.IsAbs(name) {
		dir, err := filepath.Abs(opts.dir)
		if err != nil {
			return settingsFile{}, err
		}
		path = paths.Real(dir) + "/" + name
	}
	disk := &paths.Disk{Refuse: set.Secret}
	target := disk.View().Resolve(path, true)[0]
	isSecret := false
	for _, alias := range append(target.Aliases, target.Path) {
		switch {
		case set.UsersSecret(disk, alias):
			return settingsFile{}, fmt.Errorf("%s is zero-access by an entry of the user's own, which holds for this command too", name)
		case set.Secret(disk, alias) && !secret.IsSettings(filepath.Base(alias)):
			return settingsFile{}, fmt.Errorf("%s holds secrets, and is no settings file such as .env", name)
		case set.Secret(disk, alias):
			isSecret = true
		}
	}
	return settingsFile{disk.View().Resolve(path, false)[0].Path, g, disk.View(), isSecret}, nil
}

// others names the settings files that the project does have, as the end of a sentence.
func (f settingsFile) others() string {
	const most = 10
	var found []string
	set, disk := f.guard.Rules(), new(paths.Disk)
	for dir, name := range secret.Nearby([]string{f.guard.Root()}, []string{filepath.Dir(f.path)}) {
		file := filepath.Join(dir, name)
		if len(found) < most && secret.IsSettings(name) && set.Secret(disk, file) && !set.UsersSecret(disk, file) {
			found = append(found, shellwords.Quote(file))
		}
	}
	if found == nil {
		return ""
	}
	return "; the project has " + strings.Join(found, ", ")
}

// change replaces the file by what edit makes of its text, and keeps a copy. Nil text stands for no file.
// How is the subcommand and its option, under which undo lists the change.
func (f settingsFile) change(how string, edit func(text []byte) ([]byte, error)) error {
	// An agent may run several calls at once. The lock is on the directory, since the file is replaced.
	lock := flock.New(filepath.Dir(paths.Real(f.path)), flock.SetFlag(os.O_RDONLY))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()

	old, err := secret.Read(f.path, secret.MaxFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := edit(old)
	if err != nil || text != nil && bytes.Equal(text, old) {
		return err
	}
	if err := f.keep(how); err != nil {
		return err
	}
	if text == nil {
		return os.Remove(f.path)
	}
	return textfile.Replace(f.path, text, 0o600)
}

// keep stores a copy for bulkhead undo, as a hook does that meets this command.
func (f settingsFile) keep(how string) error {
	v := f.guard.Keep(f.guard.Check(guard.Call{Command: "bulkhead env " + how + " " + shellwords.Quote(f.path)}), "cli")
	if v.Decision == guard.Block {
		return errors.New(v.Findings[0].Reason)
	}
	return nil
}
