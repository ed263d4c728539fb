// Package form tells whether a command has a shape: one that a rule gives field
// by field, one that a phrase shows by example, or one that a regex expects to see.
package form

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/internal/wildcard"
)

// A Form is one shape of command. Each field up to Verbs is a list of words,
// separated by spaces. A word is a shell wildcard, or several with "|" between.
type Form struct {
	Program  string // one word
	Sub      string // the first operands, in order; "**" stands for any number of command groups
	Flags    string // all must be given, in any spelling; "--name=value" tests the value too
	Operands string // each must be among the operands after Sub
	Unless   string // none of these flags and operands may be given
	Under    string // one word: a wrapper that must have started it

	// Verbs lets one form stand for all that a program can destroy. It is a list,
	// separated by commas, of which the command must have one. Each is a sub, then
	// any flags, then any "unless" and its words. One that starts with "!" spares
	// the command, as does asking for help.
	Verbs string

	Trait  effect.Trait // the command must have one of these traits
	Hazard string       // the command must have this hazard
	Test   func(*effect.Command) bool
}

func (f *Form) String() string {
	return strings.Join(strings.Fields(strings.Join([]string{f.Under, f.Program, f.Sub, f.Flags, f.Operands}, " ")), " ")
}

// Matches reports whether c has the form.
func (f *Form) Matches(c *effect.Command) bool { return isNamed(c, f.Program) && f.MatchesArguments(c) }

// MatchesArguments reports whether c has the form, whatever its program.
func (f *Form) MatchesArguments(c *effect.Command) bool {
	if f.Trait != 0 && !c.Is(f.Trait) || f.Hazard != "" && !hazard.In(c.Hazards, f.Hazard) || f.Verbs != "" && !hasVerb(c, f.Verbs) {
		return false
	}
	used, ok := matchSub(f.Sub, c, 0)
	if !ok {
		return false
	}
	rest := c.Operands[max(0, used-len(c.Sub)):]
	for want := range strings.FieldsSeq(f.Flags) {
		if !hasFlag(c, want) {
			return false
		}
	}
	for want := range strings.FieldsSeq(f.Operands) {
		if !hasOperand(rest, want) && !slices.ContainsFunc(c.Sub[min(used, len(c.Sub)):], func(s string) bool { return AnyOf(want, s) }) {
			return false
		}
	}
	for veto := range strings.FieldsSeq(f.Unless) {
		if veto[0] == '-' && hasFlag(c, veto) || veto[0] != '-' && hasOperand(c.Operands, veto) {
			return false
		}
	}
	return (f.Under == "" || isUnder(c, f.Under)) && (f.Test == nil || f.Test(c))
}

// Names reports whether the form is for c's program.
func (f *Form) Names(c *effect.Command) bool {
	// This quick test rules out most forms.
	mayName := strings.Contains(f.Program, c.Name) || c.Program != c.Name && strings.Contains(f.Program, c.Program) || isWildcard(f.Program)
	return mayName && isNamed(c, f.Program)
}

// isNamed reports whether a wildcard matches c's program, as it was typed or by its main name.
func isNamed(c *effect.Command, wildcards string) bool {
	return AnyOf(wildcards, c.Name) || c.Program != c.Name && AnyOf(wildcards, c.Program)
}

// hasVerb reports whether c has one of a form's verbs, and none that spares it.
func hasVerb(c *effect.Command, verbs string) (found bool) {
	if c.Is(effect.Wraps) { // the words are another command's
		return false
	}
	for verb := range strings.SplitSeq(verbs, ",") {
		verb, spares := strings.CutPrefix(strings.TrimSpace(verb), "!")
		if isVerbOf(c, verb) {
			if spares {
				return false
			}
			found = true
		}
	}
	return found && !isVerbOf(c, "help") && !isVerbOf(c, "-h|-help")
}

func isVerbOf(c *effect.Command, verb string) bool {
	var shape Form
	shape.Sub, shape.Unless, _ = strings.Cut(verb, " unless ")
	if strings.HasPrefix(shape.Sub, "-") {
		shape.Sub, shape.Flags = "", shape.Sub
	} else if i := strings.Index(shape.Sub, " -"); i >= 0 {
		shape.Sub, shape.Flags = strings.TrimSpace(shape.Sub[:i]), shape.Sub[i:]
	}
	return shape.MatchesArguments(c)
}

// AnyOf reports whether text matches one of the wildcards between the bars.
func AnyOf(wildcards, text string) bool {
	for glob := range strings.SplitSeq(wildcards, "|") {
		if glob == text || isWildcard(glob) && wildcard.Plain.Match(glob, text) {
			return true
		}
	}
	return false
}

func isWildcard(s string) bool {
	for i := range len(s) {
		if s[i] == '*' || s[i] == '?' || s[i] == '[' {
			return true
		}
	}
	return false
}

// maxSub bounds how far into a command its subcommands are looked for.
const maxSub = 12

// harmlessVerbs end a command's groups: a "delete" after one of them is only a name.
const harmlessVerbs = "get|list|ls|describe|show|create|put|publish|tail|diff|read|call|invoke|execute|new"

// matchSub matches sub against c's subcommands and then its operands, from the
// one at i on, and returns where the match ends.
func matchSub(sub string, c *effect.Command, i int) (end int, ok bool) {
	if sub == "" {
		return i, true
	}
	if i >= min(len(c.Sub)+len(c.Operands), maxSub) {
		return 0, false
	}
	want, rest, _ := strings.Cut(sub, " ")
	var found, skippable bool
	switch {
	case want == "**":
		end, ok = matchSub(rest, c, i)
		if ok {
			return end, true
		}
		skippable = i < len(c.Sub) || !AnyOf(harmlessVerbs, c.Operands[i-len(c.Sub)].Text) || mayBeValue(c, &c.Operands[i-len(c.Sub)])
	case i < len(c.Sub):
		found = AnyOf(want, c.Sub[i]) || isAlias(c, c.Sub[i], want)
	default:
		operand := &c.Operands[i-len(c.Sub)]
		found, skippable = AnyOf(want, operand.Text), mayBeValue(c, operand)
	}
	if found {
		end, ok = matchSub(rest, c, i+1)
		if ok {
			return end, true
		}
	}
	if skippable {
		return matchSub(sub, c, i+1)
	}
	return 0, false
}

// leading returns the arguments among which the subcommands are.
func leading(c *effect.Command) []effect.Word {
	return c.Words[min(1, len(c.Words)):min(len(c.Words), 2*maxSub)]
}

// isAlias reports whether the subcommand name was written as one of the wildcards.
func isAlias(c *effect.Command, name, wildcards string) bool {
	words := leading(c)
	if slices.ContainsFunc(words, func(w effect.Word) bool { return w.Text == name }) {
		return false
	}
	return slices.ContainsFunc(words, func(w effect.Word) bool {
		return AnyOf(wildcards, w.Text) && !slices.Contains(c.Operands[:min(len(c.Operands), maxSub)], w)
	})
}

// mayBeValue reports whether the operand could be the value of an option that
// the program's entry does not list, as prod is in "deploy --target prod stop".
func mayBeValue(c *effect.Command, operand *effect.Word) bool {
	if len(c.Options) == 0 {
		return false
	}
	words := leading(c)
	i := slices.IndexFunc(words, func(w effect.Word) bool { return w.Place == operand.Place && w.Text == operand.Text })
	return i > 0 && slices.ContainsFunc(c.Options, func(o effect.Option) bool {
		return !o.HasValue && o.Spellings == words[i-1].Text
	})
}

// hasFlag reports whether c has one of the flags between the bars.
func hasFlag(c *effect.Command, flags string) bool {
	for flag := range strings.SplitSeq(flags, "|") {
		name, value, valued := strings.Cut(flag, "=")
		for i := range c.Options {
			if o := &c.Options[i]; o.Is(name) && (!valued || o.HasValue && AnyOf(value, o.Value.Text)) {
				return true
			}
		}
		// An option that the program's entry lacks was taken apart, or parted from its value.
		for i := 1; i < len(c.Words) && c.Words[i].Text != "--"; i++ {
			w := &c.Words[i]
			if w.Text == name && isOption(c, w) && (!valued || i+1 < len(c.Words) && AnyOf(value, c.Words[i+1].Text)) {
				return true
			}
		}
	}
	return false
}

// isOption reports whether the word was read as one of c's first options.
func isOption(c *effect.Command, w *effect.Word) bool {
	return slices.ContainsFunc(c.Options[:min(len(c.Options), 64)], func(o effect.Option) bool { return o.Place == w.Place })
}

func hasOperand(operands []effect.Word, wildcards string) bool {
	return slices.ContainsFunc(operands, func(w effect.Word) bool {
		return !w.Inert && (AnyOf(wildcards, w.Text) || strings.Contains(w.Text, "/") && AnyOf(wildcards, path.Clean(w.Text)))
	})
}

func isUnder(c *effect.Command, wildcards string) bool {
	for p := c.Parent; p != nil; p = p.Parent {
		if isNamed(p, wildcards) {
			return true
		}
	}
	return false
}

// NamesAllOperands reports whether a form that names operands leaves none of c's
// out, so that an exemption for "rm -rf cache" is none for "rm -rf cache src".
func (f *Form) NamesAllOperands(c *effect.Command) bool {
	if f.Operands == "" {
		return true
	}
	used, _ := matchSub(f.Sub, c, 0)
	named := strings.ReplaceAll(f.Operands, " ", "|")
	return !slices.ContainsFunc(c.Operands[max(0, used-len(c.Sub)):], func(w effect.Word) bool {
		climbs := slices.Contains(strings.Split(w.Text, "/"), "..") // as in cache/../src, which cache/* matches
		isNamed := AnyOf(named, path.Clean(w.Text)) || !climbs && AnyOf(named, w.Text)
		return !effect.IsKnown(w.Text) || !isNamed && !mayBeValue(c, &w)
	})
}
