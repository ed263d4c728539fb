// Package guard judges a coding agent's tool call before it runs.
//
// Make one [Guard] for the directory where the agent started, and pass each
// call to [Guard.Check]. A check reads the disk and never writes. It starts no
// program but git, to ask about history.
package guard

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"time"

	"github.com/bulkhead/bulkhead/feedback"
	"github.com/bulkhead/bulkhead/internal/environ"
	"github.com/bulkhead/bulkhead/internal/footprint"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

// Config says where an agent runs and which rules hold. The zero value guards
// the current directory as the bulkhead command would: with the built-in rules,
// the rule files found there, the user's trust store and self-protection.
type Config struct {
	// Dir is where the agent started. It fixes the project root.
	Dir string
	// Env is the agent's environment, as KEY=value. Nil means this process's.
	Env []string
	// Zsh says that commands are run by zsh, not bash.
	Zsh bool

	// Binary is the path of the bulkhead command, which advice gives where PATH does not lead to it.
	Binary string

	// RulesFiles, if any, are used in place of the discovered files, and trusted.
	RulesFiles []string
	// NoDefaults leaves out the built-in rules.
	NoDefaults bool
	// Trusted reports whether a project's rules file may loosen other layers.
	// Nil trusts what the user has, with "bulkhead trust".
	Trusted func(path string, content []byte) bool

	// Own adds to the guard's own files, which no call may change: the rule
	// files, the stored state and this program.
	Own []string
	// Settings adds to the agents' settings files. Changing one asks.
	Settings []string
}

// homeOf returns the directory that ~ stands for in the agent's commands.
func homeOf(env []string) (string, error) {
	if home := environ.Get(env, "HOME"); filepath.IsAbs(home) {
		return filepath.Clean(home), nil
	}
	if u, err := user.Current(); err == nil && filepath.IsAbs(u.HomeDir) {
		return u.HomeDir, nil
	}
	return "", errors.New("the home directory is not known: set HOME to an absolute path")
}

// A Guard judges calls against one set of rules. It is safe for concurrent use.
type Guard struct {
	rules     *rules.Set
	stored    state.Dir
	dir, home string   // with links resolved
	existing  []string // dir, if it exists
	env       []string
	binary    string
	zsh       bool
}

// New loads the rules. A broken rules file is an error that gives its line.
func New(cfg Config) (*Guard, error) {
	dir, err := filepath.Abs(cfg.Dir)
	if err != nil {
		return nil, fmt.Errorf("finding the current directory: %w", err)
	}
	g := &Guard{dir: paths.Real(dir), env: cfg.Env, binary: cfg.Binary, zsh: cfg.Zsh}
	if g.env == nil {
		g.env = os.Environ()
	}
	if g.home, err = homeOf(g.env); err != nil {
		return nil, err
	}
	getenv := environ.Getter(g.env)
	g.stored = state.Find(getenv)
	var approved func(project string) []string
	if cfg.Trusted == nil {
		approved = func(project string) []string {
			texts, _ := g.stored.Approved(project) // doctor reports the error
			return texts
		}
	}
	own, settings := footprint.Of(g.dir, g.home, getenv)
	if !pathname.Within(g.dir, g.home) { // or else it is resolved already
		g.home = paths.Real(g.home)
	}
	if info, err := os.Stat(g.dir); err == nil && info.IsDir() {
		g.existing = []string{g.dir}
	}
	g.rules, err = rules.Load(rules.Config{
		Dir: g.dir, Home: g.home, Env: g.env,
		Files: cfg.RulesFiles, NoDefaults: cfg.NoDefaults, Trusted: cfg.Trusted, Approved: approved,
		Copies: g.stored.CopiesDir(), Own: append(own, cfg.Own...), Settings: append(settings, cfg.Settings...),
	})
	if err != nil {
		return nil, err
	}
	return g, nil
}

// Root returns the root of the project.
func (g *Guard) Root() string { return g.rules.Root() }

// Rules returns the rules in force, to list or test them.
func (g *Guard) Rules() *rules.Set { return g.rules }

// Stale reports whether a rules file has come, gone or changed since [New].
func (g *Guard) Stale() bool { return g.rules.Stale() }

// A Call is one use of a tool: a bash Command, or a Tool with its Input.
type Call struct {
	Command string          `json:"command,omitempty"`
	Tool    string          `json:"tool,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`

	// Dir is where the call runs, if not where the agent started. It does not
	// move the project root.
	Dir string `json:"cwd,omitempty"`

	// Grants are path patterns that the user has allowed. Each lifts the path
	// findings whose rule it equals or whose file it matches. One that starts
	// with kinds of access, as "read:.env" does, lifts only those.
	Grants []string `json:"-"`
	// Unattended says that nobody can be asked, so an ask becomes a block.
	Unattended bool `json:"-"`
	// Made, if set, is a time by which the call had been made. Calls with the
	// same one share some looks at the disk.
	Made time.Time `json:"-"`
	// Origin names the file that Command comes from, for [Guard.Explain].
	Origin string `json:"-"`
}

// Check judges a call. If the guard itself fails, the verdict is a block that
// names the cause.
func (g *Guard) Check(call Call) Verdict {
	verdict, _ := g.decide(call, nil, nil)
	return verdict
}

// Explain is like [Guard.Check], and also describes the verdict for a person,
// with ANSI colours if color is set.
func (g *Guard) Explain(call Call, color bool) (Verdict, string) {
	return g.decide(call, nil, func(r *feedback.Report, advice string) string { return r.Explain(call.Origin, advice, color) })
}
