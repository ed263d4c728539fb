package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/internal/secret"
)

func newEnvViewCommand(opts *options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "view COMMAND...",
		Short: "Run a command on the masked view of the settings files that it names",
		Long: `View runs the command with a masked copy in place of each settings file among its
arguments. What the command prints names the files themselves.`,
		Example: `  bulkhead env view grep -n PORT apps/*/.env`,
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, argv []string) error {
			return runOnCopies(cmd, opts, argv, nil, "")
		},
	}
	cmd.Flags().SetInterspersed(false)
	return cmd
}

func newEnvEditCommand(opts *options) *cobra.Command {
	var output string
	cmd := &cobra.Command{
		Use:   "edit COMMAND...",
		Short: "Let a command change settings files without seeing their secrets",
		Long: `Edit runs the command with a masked copy in place of each settings file among its
arguments. If it succeeds, each file is changed or removed as its copy was, with
the secrets put back. An edit that would lose or unmask a secret changes nothing.
"bulkhead undo" takes it back.`,
		Example: `  bulkhead env edit sed -i s/localhost:5432/db:5432/ .env
  bulkhead env edit --output .env grep -v ^DEBUG= .env
  bulkhead env edit rm .env.test`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, argv []string) error {
			return runOnCopies(cmd, opts, argv, &secret.Draft{Command: strings.Join(argv, " ")}, output)
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVarP(&output, "output", "o", "", "make what the command prints the new text of `FILE`")
	return cmd
}

// A maskedCopy stands in for a settings file while a command runs.
type maskedCopy struct {
	settingsFile
	name string // as the command line has it
	copy string
	// before and after are the file's text, and masked is the copy's. Each is nil where there is no file.
	before, masked, after, template []byte
}

// maxCopy is the size of the largest copy that is read. A mark may be longer than its secret.
const maxCopy = 8 * secret.MaxFile

// maskedCopies are those of one command, in a directory of their own.
type maskedCopies struct {
	opts   *options
	dir    string
	draft  *secret.Draft // nil unless they are for editing
	series secret.Series
	all    []*maskedCopy
}

// runOnCopies is view, or edit if there is a draft. Output, if set, names the file that takes what the command prints.
func runOnCopies(cmd *cobra.Command, opts *options, argv []string, draft *secret.Draft, output string) (err error) {
	if cmd.Flags().Changed("rules") || cmd.Flags().Changed("no-defaults") {
		return errors.New("--rules and --no-defaults cannot be given here, since the rules say which files to mask")
	}
	dir, err := os.MkdirTemp("", "bulkhead-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	copies := maskedCopies{opts: opts, dir: dir, draft: draft}
	child := exec.Command(argv[0], argv[1:]...)
	for i, arg := range argv[1:] {
		if !secret.NamesSettings(arg, true) {
			continue
		}
		if child.Args[i+1], err = copies.add(arg, false); err != nil {
			return err
		}
	}
	if output != "" {
		if output, err = copies.add(output, true); err != nil {
			return err
		}
	}

	others := statFiles(opts.dir, child.Args[1:])
	defer func() {
		if err != nil {
			copies.moveBack(cmd, others)
		}
	}()

	var stdout, stderr bytes.Buffer
	child.Dir, child.Stdin, child.Stdout, child.Stderr = opts.dir, cmd.InOrStdin(), &stdout, &stderr
	err = child.Run()
	copies.print(cmd.ErrOrStderr(), &stderr)
	if output == "" {
		copies.print(cmd.OutOrStdout(), &stdout)
	} else if err == nil {
		err = os.WriteFile(output, stdout.Bytes(), 0o600)
	}
	if failed, ok := errors.AsType[*exec.ExitError](err); ok && failed.Exited() {
		return exitCode(failed.ExitCode())
	}
	switch {
	case err != nil:
		return err
	case draft == nil:
		return copies.checkUnchanged()
	}
	return copies.carryOver(cmd)
}

// statFiles returns the regular files among a command's arguments, by path.
func statFiles(dir string, args []string) map[string]fs.FileInfo {
	files := make(map[string]fs.FileInfo)
	for _, path := range args {
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
			files[path] = info
		}
	}
	return files
}

// moveBack restores each of the files that the command has moved onto a copy, as
// mv new.txt .env does. It would otherwise go with the copies. A move keeps size and time.
func (m *maskedCopies) moveBack(cmd *cobra.Command, files map[string]fs.FileInfo) {
	for path, was := range files {
		if _, err := os.Lstat(path); err == nil {
			continue
		}
		for _, c := range m.all {
			if now, err := os.Lstat(c.copy); err != nil || now.Size() != was.Size() || !now.ModTime().Equal(was.ModTime()) {
				continue
			}
			text, err := os.ReadFile(c.copy)
			if err == nil {
				err = os.WriteFile(path, text, was.Mode())
			}
			if err != nil {
				cmd.PrintErrln("bulkhead:", err)
			}
		}
	}
}

// checkUnchanged fails if a command under view has changed a copy, since its success would mislead.
func (m *maskedCopies) checkUnchanged() error {
	for _, c := range m.all {
		if now, err := readIfThere(c.copy, maxCopy); err != nil || !sameFile(now, c.masked) {
			return fmt.Errorf(`%s was left as it is: to change it, use "bulkhead env edit"`, c.name)
		}
	}
	return nil
}

// add returns the path of the copy of a file, or the argument as it is if that turns out to name none.
func (m *maskedCopies) add(name string, isOutput bool) (string, error) {
	file, err := findSettings(m.opts, name)
	if err != nil {
		return "", err
	}
	if c := m.find(file.path); c != nil {
		return c.copy, nil
	}
	switch info, err := os.Stat(file.path); {
	case isOutput && !secret.IsSettings(filepath.Base(name)):
		return "", fmt.Errorf("%s is no settings file such as .env", name)
	case !isOutput && (!secret.NamesSettings(name, err == nil) || err == nil && info.IsDir()):
		return name, nil
	}
	c := &maskedCopy{settingsFile: file, name: name, copy: filepath.Join(m.dir, strconv.Itoa(len(m.all)), filepath.Base(name))}
	m.all, c.template = append(m.all, c), secret.Template(file.disk, file.path)
	if err := os.Mkdir(filepath.Dir(c.copy), 0o700); err != nil {
		return "", err
	}
	c.before, err = readIfThere(file.path, secret.MaxFile)
	switch {
	case err != nil || c.before == nil:
		return c.copy, err
	case !file.isSecret:
		c.masked = c.before
	case m.draft != nil:
		c.masked = m.draft.Mask(filepath.Dir(c.path), c.before, c.template)
	default:
		c.masked = m.series.View(c.before, c.template)
	}
	return c.copy, os.WriteFile(c.copy, c.masked, 0o600)
}

func (m *maskedCopies) find(path string) *maskedCopy {
	if i := slices.IndexFunc(m.all, func(c *maskedCopy) bool { return c.path == path }); i >= 0 {
		return m.all[i]
	}
	return nil
}

// print writes what the command printed, with each file's own name in place of its copy's.
func (m *maskedCopies) print(to io.Writer, printed *bytes.Buffer) {
	var names []string
	for _, c := range m.all {
		names = append(names, c.copy, c.name)
	}
	_, _ = strings.NewReplacer(names...).WriteString(to, printed.String()) // main reports it
}

// carryOver changes each file as its copy was changed, once it knows that none of them loses a secret.
func (m *maskedCopies) carryOver(cmd *cobra.Command) error {
	for _, step := range []func(*maskedCopy) error{m.restore, m.checkLoss, (*maskedCopy).save} {
		// Backwards, so that a move writes its target before its source goes.
		for _, c := range slices.Backward(m.all) {
			if err := step(c); err != nil {
				return fmt.Errorf("%s was left as it is: %w", c.name, err)
			}
		}
	}
	if !slices.ContainsFunc(m.all, (*maskedCopy).isChanged) {
		say(cmd, "No settings file changed. A pattern cannot match what is masked.")
	}
	return nil
}

// restore reads the edited copy, and puts the secrets back.
func (m *maskedCopies) restore(c *maskedCopy) (err error) {
	if _, err := os.Readlink(c.copy); err == nil {
		return errors.New("an edit cannot make a link of it")
	}
	c.after, err = readIfThere(c.copy, maxCopy)
	marks := func(text []byte) int { return bytes.Count(text, []byte(secret.MarkPrefix)) }
	switch {
	case err != nil || c.after == nil:
	case c.isSecret:
		c.after, err = m.draft.Restore(filepath.Dir(c.path), c.after, c.template)
	case marks(c.after) > marks(c.before):
		err = errors.New("it is open to all, and the edit would put another file's secrets in it")
	}
	return err
}

// checkLoss fails if the file would lose a secret. One that is named after
// another, as .env.bak is, may lose what that or any other edited file then holds.
func (m *maskedCopies) checkLoss(c *maskedCopy) error {
	if !c.isSecret || !c.isChanged() {
		return nil
	}
	var elsewhere []byte
	if stem := strings.TrimSuffix(c.path, filepath.Ext(c.path)); secret.IsSettings(filepath.Base(stem)) && !strings.HasSuffix(stem, "/") {
		if m.find(stem) == nil {
			elsewhere, _ = secret.Read(stem, secret.MaxFile) // without it, more counts as lost
		}
		for _, other := range m.all {
			if other != c {
				elsewhere = append(elsewhere, other.after...)
			}
		}
	}
	keys := m.draft.Lost(c.before, c.after, c.template, elsewhere)
	if keys == nil {
		return nil
	}
	if i := slices.Index(keys, ""); i >= 0 {
		keys[i] = "a comment"
	}
	return fmt.Errorf("it would lose the secret in %s. If you put it there yourself, or were told to change it, "+
		"name its key to `bulkhead env set` or `bulkhead env unset`. Otherwise leave it, or ask the user", prose.List(keys))
}

func (c *maskedCopy) isChanged() bool { return !sameFile(c.before, c.after) }

// sameFile compares two texts, of which nil stands for no file.
func sameFile(a, b []byte) bool { return (a == nil) == (b == nil) && bytes.Equal(a, b) }

func (c *maskedCopy) save() error {
	if !c.isChanged() {
		return nil
	}
	return c.change("edit -o", func(now []byte) ([]byte, error) {
		if !sameFile(now, c.before) {
			return nil, errors.New("something else has changed it meanwhile")
		}
		return c.after, nil
	})
}

// readIfThere returns nil for a file that is missing.
func readIfThere(path string, limit int64) ([]byte, error) {
	text, err := secret.Read(path, limit)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return text, err
}
