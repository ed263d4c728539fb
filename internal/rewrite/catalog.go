package rewrite

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A Catalog is what the families of programs can write for the advice.
type Catalog struct {
	// Forms returns the other ways to write a command, which may be nil.
	Forms func(*effect.Command) Forms

	// The rest write commands that do not start from one of the call's.

	// Print returns a command that shows the file which a word names.
	Print func(word string) string
	// ListVariables is a command that lists the environment's names, and no value.
	ListVariables string
	// Search returns a command that makes a search tool's search of the root that a word names, less the exclusions.
	Search func(s *effect.Search, word string, all []Exclusion) string
	// SearchGlob returns the one glob by which a search tool leaves out all the names.
	SearchGlob func(names []string) string
	// RemoveCommitted returns a command by which git removes trees.
	RemoveCommitted func(Removal) string
}

// A Removal is of trees that git holds all of.
type Removal struct {
	Trees     []string
	IndexOnly bool // the files are to stay

	View paths.View
	Dir  string                   // where the command is to run
	Word func(path string) string // spells a path from there
}
