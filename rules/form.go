package rules

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/hazard"
	"github.com/bulkhead/bulkhead/internal/wildcard"
)

// A form is one shape of command. Each field up to verbs is a list of words,
// separated by spaces. A word is a shell wildcard, or several with "|" between.
type form struct {
	program  string // one word
	sub      string // the first operands, in order; "**" stands for any number of command groups
	flags    string // all must be given, in any spelling; "--name=value" tests the value too
	operands string // each must be among the operands after sub
	unless   string // none of these flags and operands may be given
	under    string // one word: a wrapper that must have started it

	// verbs lets one form stand for all that a program can destroy. It is a list,
	// separated by commas, of which the command must have one. Each is a sub, then
	// any flags, then any "unless" and its words. One that starts with "!" spares
	// the command, as does asking for help.
	verbs string

	trait  effect.Trait // one of these facts must hold
	hazard string       // and so must this one
	test   func(*effect.Command) bool
}

func (f *form) String() string {
	return strings.Join(strings.Fields(strings.Join([]string{f.under, f.program, f.sub, f.flags, f.operands}, " ")), " ")
}

// matches reports whether c has the form.
func (f *form) matches(c *effect.Command) bool { return isNamed(c, f.program) && f.matchesArguments(c) }

// matchesArguments reports whether c has the form, whatever its program.
func (f *form) matchesArguments(c *effect.Command) bool {
	if f.trait != 0 && !c.Is(f.trait) || f.hazard != "" && !hazard.In(c.Hazards, f.hazard) || f.verbs != "" && !hasVerb(c, f.verbs) {
		return false
	}
	used, ok := matchSub(f.sub, c, 0)
	if !ok {
		return false
	}
	rest := c.Operands[max(0, used-len(c.Sub)):]
	for want := range strings.FieldsSeq(f.flags) {
		if !hasFlag(c, want) {
			return false
		}
	}
	for want := range strings.FieldsSeq(f.operands) {
		if !hasOperand(rest, want) && !slices.ContainsFunc(c.Sub[min(used, len(c.Sub)):], func(s string) bool { return anyOf(want, s) }) {
			return false
		}
	}
	for veto := range strings.FieldsSeq(f.unless) {
		if veto[0] == '-' && hasFlag(c, veto) || veto[0] != '-' && hasOperand(c.Operands, veto) {
			return false
		}
	}
	return (f.under == "" || isUnder(c, f.under)) && (f.test == nil || f.test(c))
}

// isNamed reports whether a wildcard matches c's program, as it was typed or by its main name.
func isNamed(c *effect.Command, wildcards string) bool {
	return anyOf(wildcards, c.Name) || c.Program != c.Name && anyOf(wildcards, c.Program)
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
	var shape form
	shape.sub, shape.unless, _ = strings.Cut(verb, " unless ")
	if strings.HasPrefix(shape.sub, "-") {
		shape.sub, shape.flags = "", shape.sub
	} else if i := strings.Index(shape.sub, " -"); i >= 0 {
		shape.sub, shape.flags = strings.TrimSpace(shape.sub[:i]), shape.sub[i:]
	}
	return shape.matchesArguments(c)
}

// anyOf reports whether text matches one of the wildcards between the bars.
func anyOf(wildcards, text string) bool {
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
const harmlessVerbs = "get|list|ls|describe|show|create|put|publish|tail|diff|read|call|invoke|new"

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
		skippable = i < len(c.Sub) || !anyOf(harmlessVerbs, c.Operands[i-len(c.Sub)].Text) || mayBeValue(c, &c.Operands[i-len(c.Sub)])
	case i < len(c.Sub):
		found = anyOf(want, c.Sub[i]) || isAlias(c, c.Sub[i], want)
	default:
		operand := &c.Operands[i-len(c.Sub)]
		found, skippable = anyOf(want, operand.Text), mayBeValue(c, operand)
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
		return anyOf(wildcards, w.Text) && !slices.Contains(c.Operands[:min(len(c.Operands), maxSub)], w)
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
			if o := &c.Options[i]; o.Is(name) && (!valued || o.HasValue && anyOf(value, o.Value.Text)) {
				return true
			}
		}
		// An option that the program's entry lacks was taken apart, or parted from its value.
		for i := 1; i < len(c.Words) && c.Words[i].Text != "--"; i++ {
			w := &c.Words[i]
			if w.Text == name && isOption(c, w) && (!valued || i+1 < len(c.Words) && anyOf(value, c.Words[i+1].Text)) {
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
		return !w.Inert && (anyOf(wildcards, w.Text) || strings.Contains(w.Text, "/") && anyOf(wildcards, path.Clean(w.Text)))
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
