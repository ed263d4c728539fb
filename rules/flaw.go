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
		warn(re.file.source(re.line), re.flaw())
	}
	for _, p := range s.phrases {
		if len(p.parse(s.at.Home)) == 0 {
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
			warn(l.file.source(e.line), cmp.Or(s.pathFlaw(i, k), s.overruled(&e), l.rootFlaw(&e)))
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

// flaw says why the regex cannot do what it seems to, if so.
func (re *regex) flaw() string {
	var cause string
	switch source, e := re.source, re.engine(false); {
	case e.err != nil:
		cause = "it does not compile: " + e.err.Error()
	case e.suspect != "":
		cause = e.suspect
	case strings.Contains(source, `\\s`) || strings.Contains(source, `\\b`):
		cause = `it asks for a backslash in the command: in single quotes, write \s and \b with just one`
	case len(source) > 2 && source[0] == '/' && strings.HasSuffix(strings.TrimRight(source, "gi"), "/") && strings.Contains(source, `\`):
		cause = "it asks for the slashes around it too: leave them out"
	default:
		return ""
	}
	return fmt.Sprintf("%s may never match: %s", rulefile.Quote(re.id), cause)
}

// pathFlaw says why a layer's path entry cannot do what it seems to, if so.
func (s *Set) pathFlaw(layer, index int) string {
	entries := s.layers[layer].paths
	e := &entries[index]
	same := func(other pathEntry) bool { return other.rule.category == e.rule.category && other.text == e.text }
	var cause string
	switch text := e.text; {
	case strings.HasPrefix(text, "$") && !strings.Contains(text, "HOME"):
		cause = "variables other than $HOME are not expanded"
	case strings.HasPrefix(text, "~") && !pathname.Within(text, "~") && strings.Contains(text, "/"):
		cause = "only ~/ stands for a home directory"
	case strings.HasPrefix(text, "^") || strings.HasSuffix(text, "$") || strings.Contains(text, `\.`) || strings.Contains(text, "|"):
		cause = "it looks like a regex, and path patterns are globs"
	case strings.Contains(text, `:\`) || strings.HasPrefix(text, `~\`) || strings.HasPrefix(text, `.\`):
		cause = `names are parted by /, and \ is an escape`
	case strings.Contains(text, " # "):
		cause = "in quotes, # starts no comment"
	case strings.Contains(text, ", "):
		cause = "it is one pattern with a comma in it: give each its own entry"
	case strings.HasSuffix(text, ".") && strings.Trim(path.Base(text), ".") != "":
		cause = "patterns match whole names: write " + rulefile.Quote(text+"*") + " for names that start so"
	case !e.exempts && slices.ContainsFunc(entries[index+1:], func(later pathEntry) bool { return later.exempts && same(later) }):
		cause = "a later entry exempts all of it"
	case e.exempts && !s.hasEarlier(layer, index):
		cause = "no entry of its kind comes before it"
	default:
		return ""
	}
	return fmt.Sprintf("%s may never match: %s", rulefile.Quote(e.text), cause)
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
