// Package program is what the knowledge of programs is written in: the notation
// of an [Entry], the grammar that reads a command by it, and the [Call] through
// which an entry records what the command does.
//
// The entries are in the packages below this one, a family of programs to each.
// Most only declare what each option and operand means; a program with a
// language of its own adds a function. Package catalog lists the families.
package program

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/rewrite"
)

// An Entry describes a program or one of its subcommands.
//
// Names lists the programs that share the entry, separated by spaces. Other names
// for one program follow its main name after "|", as in "chown|gchown chgrp". A
// name that ends in "*" also takes a version: "python*" is python3.12 too.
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
//	format    source code that is rewritten: a file, a directory or a wildcard; "." if there is no operand
//	envfile   loaded, or read if what the program starts could show the values
//	dir       the directory to work in
//	env       NAME=value for the command that it starts
//	bash, sql code in that language
//	command   this word and the rest are a command to run
//	line      this word and the rest, joined by spaces, are shell code
//	away      before bash, line or command: it runs on another machine
type Entry struct {
	Names    string
	Options  string
	Operands string
	Subs     []Entry // each also takes the options of those above it
	Style    Style
	Traits   effect.Trait

	// PassesStatus says that it waits for the command that it starts, and succeeds only if that does.
	PassesStatus bool

	// Generates says that some of its commands write files of their own choosing. See [Call.MayGenerate].
	Generates bool

	// HelperVars names the variables that hold a command for it to start, such as
	// PAGER. Each is followed where the call itself has set it.
	HelperVars string

	// Forms are other ways to write its commands, for when one is stopped. A
	// subcommand has its own, and excludes files as its program does.
	Forms *rewrite.Forms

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

// Silent is the Output of a program that prints nothing.
func Silent(*Call) string { return "" }

// sub returns the entry and the first spelling of the subcommand, or nil.
func (p *Entry) sub(word string) (*Entry, string) {
	for i := range p.Subs {
		if name, ok := p.Subs[i].mainName(word); ok {
			return &p.Subs[i], name
		}
	}
	return nil, ""
}

// mainName returns the first spelling of the name, if it is one of the entry's.
func (p *Entry) mainName(name string) (string, bool) {
	if !strings.Contains(p.Names, name) {
		return "", false
	}
	for spelling, main := range p.Spellings {
		if spelling == name {
			return main, true
		}
	}
	return "", false
}

// Spellings yields each of the entry's names, with the main name that it stands for.
func (p *Entry) Spellings(yield func(spelling, main string) bool) {
	for spellings := range strings.FieldsSeq(p.Names) {
		main, _, _ := strings.Cut(spellings, "|")
		for spelling := range strings.SplitSeq(spellings, "|") {
			if !yield(spelling, strings.TrimSuffix(main, "*")) {
				return
			}
		}
	}
}

// HasField reports whether word is in a list with one space between its words.
func HasField(list, word string) bool {
	for from := 0; word != ""; {
		at := strings.Index(list[from:], word)
		if at < 0 {
			break
		}
		at, from = from+at, from+at+len(word)
		if (at == 0 || list[at-1] == ' ') && (from == len(list) || list[from] == ' ') {
			return !strings.Contains(word, " ")
		}
	}
	return false
}
