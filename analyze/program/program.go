// Package program knows what programs do with their arguments.
//
// A program is one short [Program] entry in the file of its family. Most entries
// only declare what each option and operand means; a program with a language of
// its own adds a function.
package program

import (
	"strings"
	"sync"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/names"
)

// A Program describes a program or one of its subcommands.
//
// Options is a list of options, separated by white space:
//
//	-v|--verbose          a flag, in all its spellings
//	-o|--output=write     takes a value, attached or as the next word
//	-i|--in-place?=text   takes a value only if it is attached
//	--rawfile=text,read   takes two words
//	-n|--dry-run:dry      makes the run change nothing, but for --dry-run=false and --no-dry-run
//	-r|--recursive:tree   makes the operands reach all that is below them
//	-c=bash:end           ends the options
//	-e=prose:read...      replaces Operands, written with commas for spaces
//
// An option that is not listed is a flag. An unlisted --dry-run is believed, so
// list it with no mark for a program that ignores it.
//
// Operands gives the role of each operand in turn, and "..." repeats one role:
// "prose read...", "read... write". Operands left over are text. With no
// Operands and no Run, each is a path.
//
// The roles, which "+" combines, are:
//
//	text      means nothing to the guard
//	prose     a message or search pattern, which is never run
//	path      read if it is a path, as for a program with no entry
//	read, load, list, write, delete
//	          a file with that access; with +tree, all below it too
//	change    a file rewritten to the same effect, or a directory written into
//	envfile   loaded, or read if what the program starts could show the values
//	dir       the directory to work in
//	env       NAME=value for the command that it starts
//	bash, sql code in that language
//	command   this word and the rest are a command to run
//	line      this word and the rest, joined by spaces, are shell code
//	away      before bash, line or command: it runs on another machine
type Program struct {
	Names    string // separated by spaces; "python*" also takes a version, as in python3.12
	Options  string
	Operands string
	Subs     []Program // named as in "add remove|rm"; each also takes the options of those above it
	Style    Style
	Traits   effect.Trait

	// Hooks names the variables that hold a command for it to start, such as
	// PAGER. Each is followed where the call itself has set it.
	Hooks string

	// First is like Run, but is also called for each subcommand, before its own.
	First func(*Call)

	// Run adds what the declarations cannot say. It follows the roles.
	Run func(*Call)

	// Output works out what the program prints; nil leaves that unknown. It is
	// called late or never, so it records nothing.
	Output func(*Call) string
}

// Style is a set of departures from the usual way to write options.
type Style uint8

// The styles of option.
const (
	Abbreviated Style = 1 << iota // a unique prefix of a long option will do, so list any option that is a prefix of another
	Ordered                       // the first operand ends the options
	SingleDash                    // -name is one option, not four
	Bare                          // no options: every argument is an operand
	Scoped                        // its subcommands do not take its options
	Plus                          // +x and +o name turn a shell's option off, and are skipped
	Dashless                      // a first word with no dash is flags, whose values follow it in order
)

// silent is the Output of a program that prints nothing.
func silent(*Call) string { return "" }

// Lookup returns the entry for a program's name, or nil.
func Lookup(name string) *Program {
	if p := named(name); p != nil {
		return p
	}
	return named(strings.TrimRight(name, "0123456789.") + "*")
}

func named(name string) *Program {
	for p := range byName().Candidates(name) {
		if hasField(p.Names, name) {
			return p
		}
	}
	return nil
}

var byName = sync.OnceValue(func() *names.Index[*Program] {
	index := names.New[*Program](1000)
	for entry := range All {
		index.Add(entry.Names, ' ', entry)
	}
	return &index
})

// sub returns the entry and the first spelling of the subcommand, or nil.
func (p *Program) sub(word string) (*Program, string) {
	for i := range p.Subs {
		if !strings.Contains(p.Subs[i].Names, word) {
			continue
		}
		for spellings := range strings.FieldsSeq(p.Subs[i].Names) {
			name, _, _ := strings.Cut(spellings, "|")
			for spelling := range strings.SplitSeq(spellings, "|") {
				if spelling == word {
					return &p.Subs[i], name
				}
			}
		}
	}
	return nil, ""
}

// hasField reports whether word is in a list with one space between its words.
func hasField(list, word string) bool {
	for field := range strings.SplitSeq(list, " ") {
		if field == word {
			return true
		}
	}
	return false
}
