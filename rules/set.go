// Package rules loads and layers rule files, holds the built-in rules, and
// turns the effects of a tool call into findings.
package rules

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// FileName is where a rules file lies, in the home directory or a project.
const FileName = ".pi/damage-control-rules.yaml"

// Config says where rules come from.
type Config struct {
	Dir, Home, TempDir string // where the agent started; the user's home; $TMPDIR

	Files      []string // if any, read in place of the discovered files, and trusted
	NoDefaults bool     // leave out the built-in rules, but for self-protection

	// Trusted reports whether a project's file may loosen other layers. Nil trusts nothing.
	Trusted func(path string, content []byte) bool

	Own      []string // the guard's own files and directories, which are read-only
	Settings []string // the agents' settings files, a change to which asks
}

// A File is one rules file that is in force.
type File struct {
	Path    string
	Content []byte
	Project bool        // it belongs to a project, so it needs trust to loosen other layers
	Trusted bool        // what it loosens takes effect
	Loosens []Loosening // what it would switch off in other layers
}

// A Loosening is an entry that switches off a rule, or exempts paths from one.
type Loosening struct {
	Line int
	Text string // such as `disable: git-reset-hard` or `zeroAccessPaths: !.env.test`
}

// A FileError is a fault in a rules file.
type FileError struct {
	Path  string
	Line  int // 0 if the fault is not on one line
	Cause string
	Hint  string // how to write it, if that is known
}

func (e *FileError) Error() string { return e.Path + ": " + e.Cause }

// A Set is the rules in force for one project. It is safe for concurrent use.
type Set struct{ root string }

// Load reads the rules that apply in cfg.Dir. A fault in a file is a [*FileError].
func Load(cfg Config) (*Set, error) { return &Set{cfg.Dir}, nil }

// Root returns the project's root.
func (s *Set) Root() string { return s.root }

// Files returns the rules files in force, outermost first.
func (s *Set) Files() []File { return nil }

// Stale reports whether a rules file came, went or changed since Load.
func (s *Set) Stale() bool { return false }

// Secret reports whether the file at path must not be opened.
func (s *Set) Secret(path string) bool { return false }

// Judge returns every reason to stop a call with these effects.
func (s *Set) Judge(fx *effect.Effects, disk *paths.Disk, granted func(*Finding) bool) []Finding {
	return nil
}

// Lifts reports whether a grant of pattern lifts f.
func (s *Set) Lifts(pattern string, f *Finding) bool { return false }
