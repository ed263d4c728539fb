package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkhead/bulkhead/rules"
)

// starterRules is a commented rules file that has no rules yet.
//
//go:embed starter.yaml
var starterRules string

func newInitCommand(opts *options) *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write a commented rules file for this project",
		Long: `Init writes ` + rules.FileName + ` in the project's root, with each
kind of rule shown in a comment. It never overwrites a file.`,
		Example:           `  bulkhead init`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			site, err := opts.site()
			if err != nil {
				return err
			}
			if _, err := os.Stat(site.Project); err != nil {
				return err
			}
			file := filepath.Join(site.Project, rules.FileName)
			other := strings.TrimSuffix(file, ".yaml") + ".yml"
			if _, err := os.Lstat(other); err == nil {
				return fmt.Errorf("%s exists already, and was left as it is", other)
			}
			if err := createFile(file, starterRules); err != nil {
				return err
			}
			if opts.json {
				return printJSON(cmd, map[string]string{"path": file})
			}
			say(cmd, "Wrote %s.\nEdit it, then run bulkhead rules test.", file)
			return nil
		},
	}
}

// createFile writes a new file. If that fails, it leaves no part of one behind.
func createFile(path, content string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already, and was left as it is", path)
	}
	if err != nil {
		return err
	}
	_, err = f.WriteString(content)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
