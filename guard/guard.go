// Package guard judges a coding agent's tool call before it runs.
//
// Make one [Guard] for the directory where the agent started, and pass each
// call to [Guard.Check]. A check reads the disk, but never starts a program and
// never writes.
package guard

import "encoding/json"

// Config says where an agent runs and which rules hold. The zero value guards
// the current directory with the built-in rules and the rule files found there.
type Config struct {
	// Dir is where the agent started. It fixes the project root.
	Dir string
	// Env is the agent's environment, as KEY=value. Nil means this process's.
	Env []string
	// Zsh says that commands are run by zsh, not bash.
	Zsh bool

	// RulesFiles, if any, are used in place of the discovered files, and trusted.
	RulesFiles []string
	// NoDefaults leaves out the built-in rules.
	NoDefaults bool
	// Trusted reports whether a project's rules file may loosen other layers.
	// Nil trusts none.
	Trusted func(path string, content []byte) bool

	// Own lists the guard's own files, which no call may change.
	Own []string
	// Settings lists the agents' settings files. Changing one asks.
	Settings []string
}

// A Guard judges calls against one set of rules. It is safe for concurrent use.
type Guard struct{}

// New loads the rules. A broken rules file is an error that gives its line.
func New(cfg Config) (*Guard, error) { panic("todo") }

// Root returns the root of the project.
func (g *Guard) Root() string { panic("todo") }

// Stale reports whether a rules file has come, gone or changed since [New].
func (g *Guard) Stale() bool { panic("todo") }

// A Call is one use of a tool: a bash Command, or a Tool with its Input.
type Call struct {
	Command string          `json:"command,omitempty"`
	Tool    string          `json:"tool,omitempty"`
	Input   json.RawMessage `json:"input,omitempty"`

	// Dir is where the call runs, if not where the agent started. It does not
	// move the project root.
	Dir string `json:"cwd,omitempty"`

	// Grants are path patterns that the user has allowed. Each lifts the path
	// findings whose rule it equals or whose file it matches.
	Grants []string `json:"-"`
	// Unattended says that nobody can be asked, so an ask becomes a block.
	Unattended bool `json:"-"`
}

// Check judges a call. If the guard itself fails, the verdict is a block that
// names the cause.
func (g *Guard) Check(call Call) Verdict { panic("todo") }

// Explain is like [Guard.Check], and also describes the verdict for a person,
// with ANSI colours if color is set.
func (g *Guard) Explain(call Call, color bool) (Verdict, string) { panic("todo") }

// Lifts reports whether a grant of pattern would lift the finding.
func (g *Guard) Lifts(pattern string, f Finding) bool { panic("todo") }
