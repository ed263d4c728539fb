package rules

import (
	"cmp"
	"iter"
	"strconv"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/rules/internal/form"
)

// A rule is a built-in rule, or an entry or a list of paths in a rules file. What it
// looks for is in forms or paths, in the type that holds it, or in the code that raises it by its id.
type rule struct {
	id       string   // for a regex or a phrase, its text
	category Category // Command if empty
	ask      bool
	fixed    bool // self-protection, which nothing switches off
	optional bool // built in, but off until a file enables it
	ifLoses  bool // its forms count only where the command would lose work
	reason   string
	advice   string

	forms  []form.Form                // a command that has any of them matches
	unless func(*effect.Command) bool // if set, a command for which it holds does not

	paths     string // built-in path patterns, separated by white space
	untracked bool   // the paths hold only for a file that git does not track
	ignored   bool   // or only for one that git ignores
	anchor    string // goes before each of them: "./" for the project's root, "**/" for any depth

	names    iter.Seq[string]               // in place of paths, where another package lists them
	spares   func(*effect.Access) bool      // the paths do not count against such an access
	holdsFor func(s *Set, file string) bool // if set, it alone says where the paths hold

	match, pass []string // commands that it must and must not stop

	file *File // nil if built in
	line int

	locked  bool // the machine's layer has it, so nothing below that loosens it
	trusted bool // for an entry that loosens: it may do so beyond its project's own rules
}

// finding returns what every finding of the rule has in common.
func (r *rule) finding() Finding {
	f := Finding{
		Decision: Block,
		Category: cmp.Or(r.category, Command),
		id:       r.id,
		Rule:     r.id,
		Source:   r.file.source(r.line),
		Reason:   r.reason,
		Advice:   r.advice,
		Fixed:    r.fixed,
		Locked:   r.locked,
	}
	if r.ask {
		f.Decision = Ask
	}
	return f
}

// source names a line of the file, which is nil for built-in rules.
func (f *File) source(line int) string {
	if f == nil {
		return BuiltIn
	}
	return f.Path + ":" + strconv.Itoa(line)
}

// builtInRules yields the default rules, topic by topic.
func builtInRules(yield func(*rule) bool) {
	for _, topic := range [...][]rule{pathRules, deleteRules, copyRules, gitRules, systemRules, dataRules, cloudRules, projectRules, secretRules, toolRules, optionalRules} {
		for i := range topic {
			if !yield(&topic[i]) {
				return
			}
		}
	}
}
