// Package rules loads and layers rule files, holds the built-in rules, and
// turns the effects of a tool call into findings.
package rules

import (
	"sync"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/internal/environ"
	"github.com/bulkhead/bulkhead/internal/places"
	"github.com/bulkhead/bulkhead/rules/internal/jsregex"
	"github.com/bulkhead/bulkhead/rules/internal/pattern"
)

// Config says where rules come from.
type Config struct {
	Dir, Home string   // where the agent started, and the user's home; absolute, links resolved
	Env       []string // the agent's environment, as KEY=value

	Files      []string // if any, read in place of the user's and the projects' files, and trusted
	NoDefaults bool     // leave out the built-in rules, but for self-protection

	// Approved returns the texts of the loosenings that the user trusts a project with.
	Approved func(project string) []string
	// Trusted reports whether a project's file is trusted with all that it loosens.
	Trusted func(path string, content []byte) bool

	Own      []string // the guard's own files and directories, which are read-only
	Settings []string // the agents' settings files, a change to which asks
	Copies   string   // the directory of kept files, which is zero-access

	machineFile string // for tests, in place of the real one
}

// A Set is the rules in force for one project. It is safe for concurrent use.
type Set struct {
	cfg    Config
	at     pattern.Anchors
	temp   func() places.Temp
	layers []*layer // outermost first

	watched []string // where its files are, or would be

	// While it is loaded: the faults so far, and the files whose includes are being read.
	faults    []error
	including []*layer

	rules    []*rule // all that are in force, outermost layer first
	forms    formIndex
	confines bool // outside-project is among them

	phrases    []*phrase
	regexes    []*regex
	keys       jsregex.Index // finds the regexes that a text could match
	tools      []*rule
	exemptions []*exemption

	programs, machinePrograms analyze.Programs

	// The path entries that bear on any access, on changes, and on the guard itself.
	onAccess, onChange, own func() *pathList
	notable                 func(name string) bool // for [paths.Disk.Notable]
}

// index gathers the rules that are in force, once the layers are loaded.
func (s *Set) index() {
	s.rules = append(make([]*rule, 0, 128), ownRules...)
	for r := range builtInRules {
		r = s.inForce(r, !r.optional && !s.cfg.NoDefaults)
		if r != nil {
			s.rules = append(s.rules, r)
			s.confines = s.confines || r.id == outsideProject
		}
	}
	for i, l := range s.layers {
		disabled := func(r *rule) bool { return s.disables(r, i) }
		s.rules = appendEnabled(s.rules, l.commands, disabled)
		s.tools = appendEnabled(s.tools, l.tools, disabled)
		s.phrases = appendEnabled(s.phrases, l.phrases, func(p *phrase) bool { return disabled(&p.rule) })
		s.regexes = appendEnabled(s.regexes, l.regexes, func(r *regex) bool { return disabled(&r.rule) })
		s.exemptions = append(s.exemptions, l.allow...)
	}
	s.forms = newFormIndex(s.rules)
	s.keys = jsregex.NewIndex(len(s.regexes), func(i int) *jsregex.Regex { return &s.regexes[i].Regex })
	s.temp = sync.OnceValue(func() places.Temp { return places.NewTemp(environ.Get(s.cfg.Env, "TMPDIR"), s.at.Home, s.at.Root) })
	s.onAccess = lazyPathList(func() []pathEntry { return s.pathEntries(ZeroAccess, AskAccess) })
	s.onChange = lazyPathList(func() []pathEntry { return s.pathEntries(ReadOnly, NoDelete) })
	s.own = lazyPathList(s.ownEntries)
	s.notable = s.notableNames()
}

// pathEntries returns the entries of both categories, outermost layer first.
func (s *Set) pathEntries(a, b Category) []pathEntry {
	room := 256 // for the built-in ones
	for _, l := range s.layers {
		room += len(l.paths)
	}
	entries := make([]pathEntry, 0, room)
	for _, r := range s.rules {
		if r.category == a || r.category == b {
			entries = appendBuiltInEntries(entries, r, s.at)
		}
	}
	if a == ZeroAccess && s.cfg.Copies != "" {
		entries = append(entries, pathEntry{rule: &ownCopies, text: ownCopies.id, pattern: pattern.Literal(s.cfg.Copies)})
	}
	for _, l := range s.layers {
		for _, e := range l.paths {
			if e.rule.category == a || e.rule.category == b {
				entries = l.appendPath(entries, e)
			}
		}
	}
	return entries
}

// Root returns the project's root.
func (s *Set) Root() string { return s.at.Root }

// Files returns the rules files in force, outermost first.
func (s *Set) Files() []File {
	files := make([]File, len(s.layers))
	for i, l := range s.layers {
		files[i] = *l.file
	}
	return files
}

// Programs returns what is known about programs, with what the rules files teach.
// If a file below the machine's layer teaches any, machine is the knowledge
// without that, by which the machine's own rules must be judged too.
func (s *Set) Programs() (all analyze.Programs, machine *analyze.Programs) {
	if s.programs != s.machinePrograms && s.layers[0].locked {
		machine = &s.machinePrograms
	}
	return s.programs, machine
}
