package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead/bulkhead/analyze"
	"github.com/bulkhead/bulkhead/internal/wildcard"
	"github.com/bulkhead/bulkhead/rules/internal/form"
	"github.com/bulkhead/bulkhead/rules/internal/jsregex"
	"github.com/bulkhead/bulkhead/rules/internal/pattern"
	"github.com/bulkhead/bulkhead/rules/internal/rulefile"
)

// A layer is the rules of one file.
type layer struct {
	scope
	file    *File
	content []byte
	faults  []rulefile.Fault
	trusted map[string]bool // by the text of a loosening

	paths    []pathEntry // whose patterns are read only when a call needs them
	commands []*rule
	phrases  []*phrase
	regexes  []*regex
	tools    []*rule

	enable, disable []*rule // each has the id of the rule that it means
	allow           []*exemption
	untaught        []rulefile.Program // those that an outer layer teaches too
}

func (l *layer) fail(line int, cause, hint string) {
	l.faults = append(l.faults, rulefile.Fault{Line: line, Cause: cause, Hint: hint})
}

// newRule returns what all of the layer's rules have in common.
func (l *layer) newRule(line int, id string) rule {
	return rule{id: id, file: l.file, line: line, locked: l.locked}
}

// compile turns what the file says into rules.
func (l *layer) compile(doc *rulefile.Document) {
	l.compilePaths(doc.Paths)
	regexes := make([]regex, len(doc.Regexes))
	l.regexes = slices.Grow(l.regexes, len(regexes))
	for i, e := range doc.Regexes {
		regexes[i].rule = l.patternRule(e, "it matches a pattern in the rules")
		l.addRegex(&regexes[i], e.Text)
	}
	for _, e := range doc.Phrases {
		l.addPhrase(e)
	}
	for _, e := range doc.Tools {
		reason := "the rules do not let this tool be used"
		if e.Ask {
			reason = "the rules ask before this tool is used"
		}
		l.tools = append(l.tools, new(l.patternRule(e, reason)))
	}
	for _, e := range doc.Commands {
		l.commands = append(l.commands, l.commandRule(e))
	}
	for _, e := range doc.Enable {
		l.enable = append(l.enable, new(l.newRule(e.Line, e.Text)))
	}
	for _, e := range doc.Disable {
		r := l.newRule(e.Line, e.Text)
		r.trusted = l.trusts(disableText(e))
		l.disable = append(l.disable, &r)
	}
	for _, e := range doc.Allow {
		r := l.commandRule(e.Command)
		r.trusted = l.trusts(e.String())
		l.allow = append(l.allow, &exemption{r, e.Rules})
	}
}

func (l *layer) compilePaths(entries []rulefile.Path) {
	l.paths = make([]pathEntry, 0, len(entries))
	var shared *rule
	for i, e := range entries {
		if i == 0 || e.List != entries[i-1].List {
			shared = l.listRule(e.List)
		}
		entry := pathEntry{rule: shared, text: e.Text, line: e.Line, exempts: e.Exempts}
		if e.Exempts {
			entry.rule = new(*shared)
			entry.rule.trusted = l.trusts(e.String())
		}
		if err := pattern.Check(e.Text, l.at); err != nil {
			l.fail(e.Line, fmt.Sprintf("the path pattern %s cannot be used: %v", rulefile.Quote(e.Text), err), "")
			continue
		}
		l.paths = append(l.paths, entry)
	}
}

func (l *layer) listRule(list rulefile.List) *rule {
	r := l.newRule(0, "")
	switch list {
	case rulefile.ZeroAccess:
		r.category, r.reason = ZeroAccess, "the rules allow no access to it"
	case rulefile.AskAccess:
		r.category, r.ask, r.reason = AskAccess, true, "the rules ask before any access to it"
	case rulefile.ReadOnly:
		r.category, r.reason = ReadOnly, "the rules make it read-only"
	case rulefile.NoDelete:
		r.category, r.reason = NoDelete, "the rules do not let it be deleted or moved"
	}
	return &r
}

// atAnyDepth reads a leading */ as **/, as do the guards in Python that many files were written for.
func atAnyDepth(pattern string) string {
	if strings.HasPrefix(pattern, "*/") && len(pattern) > len("*/") {
		return "*" + pattern
	}
	return pattern
}

// appendPath reads one of the layer's entries into a list. One such as /data.json
// also starts at the project's root, as in .gitignore, if / has no such name.
func (l *layer) appendPath(list []pathEntry, e pathEntry) []pathEntry {
	var options pattern.Option
	if e.rule.category == ZeroAccess {
		options = pattern.SlashName
	}
	e.pattern, _ = pattern.Parse(atAnyDepth(e.text), l.at, options) // it was checked when the file was loaded
	list = append(list, e)
	if !strings.HasPrefix(e.text, "/") || startsOnMachine(e.text) {
		return list
	}
	e.pattern, _ = pattern.Parse("."+e.text, l.at, 0)
	return append(list, e)
}

// startsOnMachine reports whether / has the first name of an absolute pattern.
func startsOnMachine(pattern string) bool {
	first, _, _ := strings.Cut(pattern[1:], "/")
	if wildcard.Escape(first) == first {
		return !isAbsent("/" + first)
	}
	found, _ := doublestar.FilepathGlob("/" + strings.ReplaceAll(first, "**", "*"))
	return len(found) > 0
}

func (l *layer) patternRule(e rulefile.Pattern, reason string) rule {
	r := l.newRule(e.Line, e.Text)
	r.ask, r.reason = e.Ask, cmp.Or(e.Reason, reason)
	return r
}

func (l *layer) addRegex(re *regex, source string) {
	if err := re.Parse(source); err != nil {
		l.fail(re.line, fmt.Sprintf("the regex %s is not valid: %v", rulefile.Quote(source), err), "")
	}
	l.regexes = append(l.regexes, re)
}

func (l *layer) addPhrase(e rulefile.Pattern) {
	reason := "`" + e.Text + "` is in the list of blocked commands"
	if e.Ask {
		reason = "the rules ask before `" + e.Text + "`"
	}
	r := l.patternRule(e, reason)
	if p := (&phrase{rule: r}); p.Parse(r.id) {
		l.phrases = append(l.phrases, p)
	} else {
		l.addRegex(&regex{rule: r}, jsregex.Literal(r.id))
	}
}

func (l *layer) commandRule(e rulefile.Command) *rule {
	r := l.newRule(e.Line, e.ID)
	r.ask, r.reason, r.advice = e.Ask, cmp.Or(e.Reason, "it matches a command in the rules"), e.Advice
	r.match, r.pass = e.Match, e.Pass
	for _, f := range e.Forms {
		r.forms = append(r.forms, form.Form{Program: f.Program, Sub: f.Subcommand, Flags: f.Flags, Operands: f.Operands, Unless: f.Unless, Under: f.Under})
	}
	r.id = cmp.Or(r.id, r.forms[0].String())
	return &r
}

// teach adds the layer's programs to those that are known. Where two layers teach one, the outer holds.
func (s *Set) teach(l *layer, programs []rulefile.Program) {
	for _, e := range programs {
		entry := programOf(e)
		if _, err := (analyze.Programs{}).With(entry); err != nil {
			l.fail(e.Line, err.Error(), "")
			continue
		}
		switch known, err := s.programs.With(entry); {
		case err != nil && s.saysEarlier(l, e.String()): // as the same file does in the main worktree
		case err != nil:
			l.untaught = append(l.untaught, e)
		case l.locked:
			s.programs, s.machinePrograms = known, known
		case l.trusts(e.String()):
			s.programs = known
		}
	}
}

// saysEarlier reports whether a layer before the newest has the loosening with this text.
func (s *Set) saysEarlier(newest *layer, text string) bool {
	return slices.ContainsFunc(s.layers, func(l *layer) bool { return l != newest && l.trusts(text) })
}

func programOf(e rulefile.Program) analyze.Program {
	p := analyze.Program{Names: e.Names, Options: e.Options, Operands: e.Operands}
	for _, sub := range e.Subcommands {
		p.Subs = append(p.Subs, programOf(sub))
	}
	return p
}
