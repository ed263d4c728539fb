package effect

import (
	"iter"
	"slices"
	"strings"
)

// A Word is one argument, after expansion.
type Word struct {
	Text  string
	Place Place
	Inert bool // prose, a search pattern or compared text, which nothing runs
}

// With returns the word with other text, still pointing at the same source.
func (w Word) With(text string) Word {
	w.Text = text
	return w
}

// A Command is one run of a program or builtin. A wrapper and the command that
// it starts are two commands.
type Command struct {
	Name     string   // as typed, without its directory
	Program  string   // the main name of that program: ln for gln; "" for a function or alias
	Words    []Word   // all arguments as given, the program first
	Sub      []string // the subcommands that its entry knows, aliases resolved
	Options  []Option // clusters taken apart
	Operands []Word   // what is left after Sub and Options
	Traits   Trait
	Hazards  []Hazard

	// Vars names the variables that its words and here-documents reveal, where
	// the call does not spell out the value.
	Vars []Word

	// Data is where its words or its here-document go to another machine as data.
	Data []Place

	Place  Place
	Here   Place    // the here-document or here-string that it reads, if any
	Dir    string   // where it runs
	Parent *Command // the wrapper, shell or script that started it
	In     *Pipe    // nil unless it reads another command's output
	Out    *Pipe    // nil if its output goes to the agent
}

// Trait is a set of facts about a command that its words alone do not show.
type Trait uint32

// The traits of a command.
const (
	Known       Trait = 1 << iota // the program has an entry
	DryRun                        // changes nothing: a dry run, --help or --version
	Remote                        // runs on another machine or in a container
	Wraps                         // hands its arguments on to another command
	Prints                        // writes its arguments to its output
	Filters                       // writes its input, or parts of it, to its output
	Consumes                      // takes its input as data, and does not show it
	Downloads                     // fetches content from the network
	ShowsEnv                      // prints the whole environment
	PrintsLoads                   // prints the files that it loads
	Masks                         // opens settings files, and shows them only masked
	SetsUpEnv                     // prints shell set-up that is meant for eval
	Discards                      // overwrites or removes uncommitted work in named paths
	Accounted                     // its accesses and branch moves are all that it could lose
	Restages                      // may take out of git's index what is staged
	IndexOnly                     // changes git's index, and leaves the working files alone
	Traces                        // stands for the trace of set -x
	Function                      // a shell function or alias, whose name says nothing
	Suspected                     // it may well not print its Vars, or may stop forking
	OnTestData                    // changes only a test database on this machine
)

// Is reports whether the command has any of the traits.
func (c *Command) Is(t Trait) bool { return c.Traits&t != 0 }

// A Hazard is a harm that no [Access] shows, such as killing the agent's own shell.
// Traits say how to read a command, and hazards what it may cost.
type Hazard struct {
	Name string // such as "kills-widely"; internal/hazard lists them all

	// Holds, if set, says whether the command does have it, which takes a look at the disk.
	Holds func() bool
}

// An Option is one flag of a command, with its value if it takes one.
type Option struct {
	Name      string // as written, without the value: "-r" for each r in a cluster
	Spellings string // all that mean the same, such as "-r|-R|--recursive"
	Value     Word
	HasValue  bool
	After     int // how many operands come before it
	Place     Place
}

// Is reports whether name is one of the option's spellings.
func (o *Option) Is(name string) bool {
	for spelling := range strings.SplitSeq(o.Spellings, "|") {
		if spelling == name {
			return true
		}
	}
	return false
}

// Has reports whether any of the options was given, in any spelling.
func (c *Command) Has(names ...string) bool {
	for i := range c.Options {
		if slices.ContainsFunc(names, c.Options[i].Is) {
			return true
		}
	}
	return false
}

// Values yields the value of each use of the option, in order.
func (c *Command) Values(name string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for i := range c.Options {
			if o := &c.Options[i]; o.HasValue && o.Is(name) && !yield(o.Value) {
				return
			}
		}
	}
}

// Value returns the last value given for the option.
func (c *Command) Value(name string) (value Word, ok bool) {
	for value = range c.Values(name) {
		ok = true
	}
	return value, ok
}
