package rules

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules/internal/rulefile"
)

// Flaws returns the entries that cannot do what they seem to. Every file counts as trusted, as for [Set.Test].
func (s *Set) Flaws() (flaws []Problem) {
	s, _ = s.IfTrusted()
	warn := func(source, message string) {
		if message != "" {
			flaws = append(flaws, Problem{source, message})
		}
	}
	for _, re := range s.regexes {
		warn(re.file.source(re.line), neverMatches(re.id, re.Flaw()))
	}
	for _, p := range s.phrases {
		if !p.IsCommand(s.at.Home) {
			warn(p.file.source(p.line), rulefile.Quote(p.id)+" is not a command, so it can match only a query")
		}
	}
	for i, l := range s.layers {
		if len(l.content) == 0 {
			warn(l.file.Path, "the file is empty")
		}
		for _, entry := range l.disable {
			warn(l.file.source(entry.line), s.lockFlaw(entry, entry.id))
		}
		for _, e := range l.allow {
			for _, id := range e.from {
				warn(l.file.source(e.line), s.lockFlaw(e.rule, id))
			}
		}
		for _, e := range l.untaught {
			warn(l.file.source(e.Line), rulefile.Quote(e.Names)+" has an earlier entry, which holds in place of this one")
		}
		for k, e := range l.paths {
			warn(l.file.source(e.line), cmp.Or(neverMatches(e.text, s.pathFlaw(i, k)), s.overruled(&e), l.rootFlaw(&e)))
		}
	}
	return flaws
}

// lockFlaw says that the entry cannot loosen the rule with this id, if the machine's layer has it.
func (s *Set) lockFlaw(entry *rule, id string) string {
	if r := s.ruleNamed(id); r == nil || !r.locked || entry.locked {
		return ""
	}
	return rulefile.Quote(id) + " is one of the machine's rules, so this entry does not loosen it"
}

// overruled says that another entry decides about the files of an ask or of a "!pattern", if so.
func (s *Set) overruled(e *pathEntry) (flaw string) {
	if !e.exempts && e.rule.category != AskAccess {
		return ""
	}
	for _, l := range []*pathList{s.onAccess(), s.onChange()} {
		s.covering(l, nil, s.sampleOf(e), paths.File, func(other *pathEntry, _ string) {
			by := fmt.Sprintf("%s (%s)", rulefile.Quote(other.text), other.rule.file.source(other.line))
			switch r := other.rule; {
			case flaw != "":
			case e.exempts && r.category == e.rule.category && r.locked && !e.rule.locked:
				flaw = fmt.Sprintf("%s exempts nothing from %s, which is one of the machine's rules", rulefile.Quote("!"+e.text), by)
			case e.exempts || r.category != ZeroAccess:
			case r.locked && !e.rule.locked:
				flaw = fmt.Sprintf("%s never asks, since the machine's rule %s blocks it", rulefile.Quote(e.text), by)
			default:
				flaw = fmt.Sprintf("%s never asks, since %s blocks it: to be asked, also put %s last in zeroAccessPaths", rulefile.Quote(e.text), by, rulefile.Quote("!"+e.text))
				if e.rule.file.Project != "" {
					flaw += ", and run `bulkhead trust`"
				}
			}
		})
	}
	return flaw
}

// rootFlaw says that an entry such as /lib/x.js misses the project's file, if / has that first name and not that file.
func (l *layer) rootFlaw(e *pathEntry) string {
	if !strings.HasPrefix(e.text, "/") || !startsOnMachine(e.text) || !isAbsent(e.text) || isAbsent(l.at.Root+e.text) {
		return ""
	}
	return fmt.Sprintf("%s starts at /, which has a directory of that name: write %s for the project's", rulefile.Quote(e.text), rulefile.Quote("."+e.text))
}

// neverMatches words the flaw of an entry, given its cause, or returns "" for none.
func neverMatches(entry, cause string) string {
	if cause == "" {
		return ""
	}
	return rulefile.Quote(entry) + " may never match: " + cause
}

// pathFlaw says why a layer's path entry cannot do what it seems to, if so.
func (s *Set) pathFlaw(layer, index int) string {
	entries := s.layers[layer].paths
	e := &entries[index]
	same := func(other pathEntry) bool { return other.rule.category == e.rule.category && other.text == e.text }
	switch text := e.text; {
	case strings.HasPrefix(text, "$") && !strings.Contains(text, "HOME"):
		return "variables other than $HOME are not expanded"
	case strings.HasPrefix(text, "~") && !pathname.Within(text, "~") && strings.Contains(text, "/"):
		return "only ~/ stands for a home directory"
	case strings.HasPrefix(text, "^") || strings.HasSuffix(text, "$") || strings.Contains(text, `\.`) || strings.Contains(text, "|"):
		return "it looks like a regex, and path patterns are globs"
	case strings.Contains(text, `:\`) || strings.HasPrefix(text, `~\`) || strings.HasPrefix(text, `.\`):
		return `names are parted by /, and \ is an escape`
	case strings.Contains(text, " # "):
		return "in quotes, # starts no comment"
	case strings.Contains(text, ", "):
		return "it is one pattern with a comma in it: give each its own entry"
	case strings.HasSuffix(text, ".") && strings.Trim(path.Base(text), ".") != "":
		return "patterns match whole names: write " + rulefile.Quote(text+"*") + " for names that start so"
	case !e.exempts && slices.ContainsFunc(entries[index+1:], func(later pathEntry) bool { return later.exempts && same(later) }):
		return "a later entry exempts all of it"
	case e.exempts && !s.hasEarlier(layer, index):
		return "no entry of its kind comes before it"
	}
	return ""
}

// hasEarlier reports whether any entry of the same category comes before the given one.
func (s *Set) hasEarlier(layer, index int) bool {
	category := s.layers[layer].paths[index].rule.category
	earlier := slices.Clone(s.layers[layer].paths[:index])
	for _, l := range s.layers[:layer] {
		earlier = append(earlier, l.paths...)
	}
	return slices.ContainsFunc(earlier, func(e pathEntry) bool { return e.rule.category == category && !e.exempts }) ||
		slices.ContainsFunc(s.rules, func(r *rule) bool { return r.category == category && !r.fixed })
}
