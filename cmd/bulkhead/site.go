package main

import (
	"os"
	"path/filepath"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/install"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// site returns the user's account and the current project. It loads no rules,
// so that the commands that repair a set-up work while those are broken.
func (o *options) site() (install.Site, error) {
	dir, err := filepath.Abs(o.dir)
	if err != nil {
		return install.Site{}, err
	}
	return install.NewSite(paths.ProjectRoot(paths.Real(dir), paths.Real(os.Getenv("HOME")), ".git", rules.FileName))
}

// loadRules returns the rules in force.
func (o *options) loadRules() (*rules.Set, error) {
	g, err := guard.New(o.guardConfig())
	if err != nil {
		return nil, err
	}
	return g.Rules(), nil
}
