package corpus

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	data "github.com/bulkhead/bulkhead/corpus"
	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/scratch"
)

// PathRules returns the rules file of the [Paths] rule set.
func PathRules() []byte { return embedded("paths.yaml") }

func embedded(name string) []byte {
	content, _ := data.Files.ReadFile(name) // the build fails without it
	return content
}

// A Fixture is a scratch home that holds a git project, with a guard for each rule set.
type Fixture struct {
	Home, Project string
	Env           []string // all that a command finds in its environment

	guards map[RuleSet]*guard.Guard
}

// NewFixture builds the fixture in the empty directory dir. It needs git.
func NewFixture(dir string) (*Fixture, error) {
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return nil, err
	}
	home := filepath.Join(dir, "home")
	f := &Fixture{
		Home: home, Project: filepath.Join(home, "project"),
		Env:    []string{"HOME=" + home, "PATH=/usr/bin:/bin"},
		guards: make(map[RuleSet]*guard.Guard),
	}
	pathsFile, teamFile := filepath.Join(dir, "paths.yaml"), filepath.Join(dir, "team.yaml")
	err = errors.Join(f.build(), os.WriteFile(pathsFile, PathRules(), 0o644), os.WriteFile(teamFile, embedded("team.yaml"), 0o644))
	if err != nil {
		return nil, fmt.Errorf("building the fixture: %w", err)
	}
	for set, cfg := range map[RuleSet]guard.Config{
		BuiltIn: {},
		Paths:   {RulesFiles: []string{pathsFile}, NoDefaults: true},
		Both:    {RulesFiles: []string{pathsFile}},
		Team:    {RulesFiles: []string{teamFile}, NoDefaults: true},
	} {
		cfg.Dir, cfg.Env = f.Project, f.Env
		cfg.Own = []string{filepath.Join(home, ".local/state/bulkhead"), filepath.Join(home, "go/bin/bulkhead")}
		cfg.Settings = []string{filepath.Join(home, ".claude/settings.json")}
		if f.guards[set], err = guard.New(cfg); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// Check returns the verdict on a command given in the project.
func (f *Fixture) Check(set RuleSet, command string) guard.Verdict {
	return f.guards[set].Check(guard.Call{Command: command})
}

// Guard returns the guard that judges by the rule set.
func (f *Fixture) Guard(set RuleSet) *guard.Guard { return f.guards[set] }

func (f *Fixture) build() error {
	return errors.Join(
		scratch.Make(f.Project, f.Home, "settings.link -> .env", "docs-link -> docs"),
		scratch.Home(f.Home, embedded("home.txtar")),
		scratch.Git(f.Project, f.Home, "config user.name Example", "config user.email dev@example.invalid",
			"checkout -qb topic", "commit -qm Topic --allow-empty", "checkout -q main"),
	)
}
