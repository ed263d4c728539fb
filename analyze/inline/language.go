package inline

import "sync"

// A Language is one of those that [Run] reads.
type Language uint8

// The languages.
const (
	Python Language = iota
	JavaScript
	Perl
	Ruby
	Awk
	PHP
	Lua
)

// A dialect holds the spellings that a language has of its own.
type dialect struct {
	program string // its interpreter
	defines string // the keyword of a function, if its functions are followed
	dot     string // the operator before a method's name
	joins   string // the operator that joins strings, if that is not +
	tables  [][]entry

	once    sync.Once
	library library
}

var dialects = [...]dialect{
	Python:     {program: "python3", defines: "def", dot: ".", tables: [][]entry{commonMethods, pythonLibrary}},
	JavaScript: {program: "node", defines: "function", dot: ".", tables: [][]entry{commonMethods, javaScriptLibrary}},
	Perl:       {program: "perl", defines: "sub", dot: "->", joins: ".", tables: [][]entry{perlLibrary}},
	Ruby:       {program: "ruby", defines: "def", dot: ".", tables: [][]entry{commonMethods, rubyLibrary}},
	Awk:        {program: "awk", defines: "function", tables: [][]entry{awkLibrary}},
	PHP:        {program: "php", defines: "function", dot: "->", joins: ".", tables: [][]entry{phpLibrary}},
	Lua:        {program: "lua", dot: ".", joins: "..", tables: [][]entry{luaLibrary}},
}

// load returns the language's dialect, with its library indexed.
func (lang Language) load() *dialect {
	d := &dialects[lang]
	d.once.Do(func() { d.library = newLibrary(d.tables) })
	return d
}
