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
			return runOnCopies(cmd, opts, argv, "", false)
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
			return runOnCopies(cmd, opts, argv, output, true)
		},
	}
	cmd.Flags().SetInterspersed(false)
	cmd.Flags().StringVarP(&output, "output", "o", "", "make what the command prints the new text of `FILE`")
	return cmd
}

// A maskedCopy stands in for a settings file while a command runs.
type maskedCopy struct {
	settingsFile
	name     string // as the command line has it
	copy     string
	original []byte
	draft    *secret.Draft // nil unless the copy is for editing
}

// maskedCopies are those of one command, in a directory of their own.
type maskedCopies struct {
	opts  *options
	dir   string
	edits bool
	all   []*maskedCopy
}

// runOnCopies is view and edit. Output, if set, names the file that takes what the command prints.
func runOnCopies(cmd *cobra.Command, opts *options, argv []string, output string, edits bool) error {
	dir, err := os.MkdirTemp("", "bulkhead-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	copies := maskedCopies{opts: opts, dir: dir, edits: edits}
	child := exec.Command(argv[0], argv[1:]...)
	for i, arg := range argv[1:] {
		if !strings.HasPrefix(arg, "-") && secret.IsSettings(filepath.Base(arg)) {
			if child.Args[i+1], err = copies.add(arg, false); err != nil {
				return err
			}
		}
	}
	if output != "" {
		if output, err = copies.add(output, true); err != nil {
			return err
		}
	}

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
	if err != nil || !edits {
		return err
	}
	return copies.carryOver(cmd)
}

// add returns the path of the copy of a file. Unless it is to be written, a word that names no file is returned as it is.
func (m *maskedCopies) add(name string, written bool) (string, error) {
	file, err := findSettings(m.opts, name)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(m.all, func(c *maskedCopy) bool { return c.path == file.path }); i >= 0 {
		return m.all[i].copy, nil
	}
	switch info, err := os.Stat(file.path); {
	case written && !secret.IsSettings(filepath.Base(name)):
		return "", fmt.Errorf("%s is no settings file such as .env", name)
	case !written && (err != nil || info.IsDir()):
		return name, nil
	}
	c := &maskedCopy{settingsFile: file, name: name, copy: filepath.Join(m.dir, strconv.Itoa(len(m.all)), filepath.Base(name))}
	c.original, err = secret.Read(file.path, secret.MaxFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	text, template := c.original, secret.Template(file.disk, file.path)
	switch {
	case !file.isSecret:
	case m.edits:
		c.draft = secret.NewDraft(len(m.all), text, template)
		text = c.draft.Text
	default:
		text = secret.View(text, template)
	}
	m.all = append(m.all, c)
	return c.copy, errors.Join(os.Mkdir(filepath.Dir(c.copy), 0o700), os.WriteFile(c.copy, text, 0o600))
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
	texts := make([][]byte, len(m.all))
	for i, c := range m.all {
		var err error
		if texts[i], err = m.edited(c); err != nil {
			return fmt.Errorf("%s was left as it is: %w%s", c.name, err, wayOn(c, err))
		}
	}
	for i, c := range m.all {
		if texts[i] != nil && bytes.Equal(texts[i], c.original) {
			say(cmd, "Nothing changed in %s. A pattern cannot match what is masked.", c.name)
			continue
		}
		err := c.change(func(now []byte) ([]byte, error) {
			if !bytes.Equal(now, c.original) {
				return nil, errors.New("something else has changed it meanwhile")
			}
			return texts[i], nil
		})
		if err != nil {
			return fmt.Errorf("%s was left as it is: %w", c.name, err)
		}
	}
	return nil
}

// edited returns what the file is to hold, or nil if it is to go.
func (m *maskedCopies) edited(c *maskedCopy) ([]byte, error) {
	text, err := secret.Read(c.copy, 8*secret.MaxFile) // a mark may be longer than its secret
	isRemoved := errors.Is(err, fs.ErrNotExist)
	switch {
	case err != nil && !isRemoved:
		return nil, err
	case c.draft == nil && bytes.Count(text, []byte(secret.MarkPrefix)) > bytes.Count(c.original, []byte(secret.MarkPrefix)):
		return nil, errors.New("the edit would write the marks that stand for another file's secrets")
	case c.draft == nil:
		return text, nil
	}
	// .env.bak and .env.test lose nothing that .env has too.
	var elsewhere []byte
	stem := strings.TrimSuffix(c.path, filepath.Ext(c.path))
	if !slices.ContainsFunc(m.all, func(other *maskedCopy) bool { return other.path == stem }) {
		elsewhere, _ = secret.Read(stem, secret.MaxFile) // without it, more counts as lost
	}
	text, err = c.draft.Restore(text, elsewhere)
	if isRemoved {
		return nil, err
	}
	return text, err
}

// wayOn says what to do about an edit that would lose secrets, as further sentences.
func wayOn(c *maskedCopy, err error) string {
	if _, loses := errors.AsType[*secret.LossError](err); !loses {
		return ""
	}
	return fmt.Sprintf(". If you put it there yourself, or were told to change it, name its key to `bulkhead env set` or `bulkhead env unset`, "+
		"with --file %s. Otherwise leave it, or ask the user", c.name)
}
