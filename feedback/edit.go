package feedback

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// An edit puts text in place of a part of the code. An empty place inserts it.
type edit struct {
	at   effect.Place
	text string
}

func before(p effect.Place, text string) edit {
	p.End = p.Start
	return edit{p, text + " "}
}

func after(p effect.Place, text string) edit {
	p.Start = p.End
	return edit{p, " " + text}
}

// drop removes a word and the space before it.
func drop(p effect.Place) edit {
	if p.Source != nil && strings.HasSuffix(p.Source.Text[:p.Start], " ") {
		p.Start--
	}
	return edit{p, ""}
}

// through returns the place from the start of first to the end of last, or
// nowhere if they are not in that order in one source.
func through(first, last effect.Place) effect.Place {
	if first.Source != last.Source || last.End < first.Start {
		return effect.Place{}
	}
	first.End = last.End
	return first
}

// overlap reports whether two places come from the same words of the call.
func overlap(p, q effect.Place) bool {
	a, _ := p.Outer()
	b, _ := q.Outer()
	return a.Start < b.End && b.Start < a.End
}

// rewrite returns the call's text with the edits made. It fails if they clash,
// or if one is to code that the text does not spell out, such as a script's.
func rewrite(text string, edits []edit) (string, bool) {
	type splice struct {
		effect.Span
		text string
	}
	var splices []splice
	seen := make(map[splice]bool)
	for _, e := range edits {
		span, exact := e.at.Outer()
		nested, ok := requote(e.text, e.at)
		if !exact || !ok {
			return "", false
		}
		if s := (splice{span, nested}); !seen[s] {
			seen[s], splices = true, append(splices, s)
		}
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) })
	var b strings.Builder
	done := 0
	for _, s := range splices {
		if s.Start < done {
			return "", false
		}
		b.WriteString(text[done:s.Start])
		b.WriteString(s.text)
		done = s.End
	}
	return b.String() + text[done:], len(splices) > 0
}

// requote adapts text to the quotes around the code at p, as in bash -c '…'.
func requote(text string, p effect.Place) (string, bool) {
	if p.Source == nil || p.Source.Parent.Source == nil || !strings.ContainsAny(text, "'\"\\$`") {
		return text, true
	}
	holder := p.Source.Parent
	if holder.Source.Parent.Source != nil || strings.ContainsAny(text, "\"\\$`") {
		return "", false
	}
	switch {
	case strings.HasPrefix(holder.Raw(), "'"):
		return strings.ReplaceAll(text, "'", `"`), true
	case strings.HasPrefix(holder.Raw(), `"`):
		return text, true
	}
	return "", false
}

// quote returns s as one word of bash. Text with a NUL, which no argument can
// hold, ends there.
func quote(s string) string {
	s, _, _ = strings.Cut(s, "\x00")
	quoted, _ := syntax.Quote(s, syntax.LangBash) // bash can quote all else
	if quoted == s && strings.Contains(s, "!") {
		return "'" + s + "'" // an interactive shell would look in its history
	}
	return quoted
}

// wordAt returns the word of c that p lies in.
func wordAt(c *effect.Command, p effect.Place) effect.Word {
	for _, w := range c.Words {
		if w.Place.Source == p.Source && w.Place.Contains(p.Span) {
			return w
		}
	}
	return effect.Word{}
}

func lastWord(c *effect.Command) effect.Place { return c.Words[len(c.Words)-1].Place }

// optionsEnd returns the word after which an option would override all of c's own.
func optionsEnd(c *effect.Command) effect.Place {
	if len(c.Options) == 0 {
		return c.Words[0].Place
	}
	last := c.Options[len(c.Options)-1]
	if last.HasValue {
		return wordAt(c, last.Value.Place).Place
	}
	return wordAt(c, last.Place).Place
}

// swapFlag replaces each use of a flag that takes no value by another flag, or
// by nothing. It returns nil if the flag is not used.
func swapFlag(c *effect.Command, flag, with string) []edit {
	var edits []edit
	for _, o := range c.Options {
		if !o.Is(flag) {
			continue
		}
		w := wordAt(c, o.Place)
		switch cluster := len(o.Name) == 2 && len(w.Text) > 2; {
		case w.Text != w.Place.Raw():
			return nil // it comes from an expansion, which may hold other words too
		case !cluster && with == "":
			edits = append(edits, drop(w.Place))
		case !cluster:
			edits = append(edits, edit{w.Place, with})
		case len(with) > 2:
			edits = append(edits, edit{w.Place, with + " " + strings.ReplaceAll(w.Text, o.Name[1:], "")})
		default:
			edits = append(edits, edit{w.Place, strings.ReplaceAll(w.Text, o.Name[1:], strings.TrimPrefix(with, "-"))})
		}
	}
	return edits
}

// canSpell reports whether an alternative can name s: all of it is known, and may be shown.
func (r *Report) canSpell(s string) bool { return r.Effects.Show(s) == s }

// word returns a word of bash that names the file from the call's directory.
func (r *Report) word(file string) string {
	name := r.path(file)
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return "~/" + quote(rest)
	}
	if strings.HasPrefix(name, "-") {
		name = "./" + name
	}
	if name != "~" {
		name = quote(name)
	}
	return name
}

// swapWord replaces the first word of c that is one of old.
func swapWord(c *effect.Command, with string, old ...string) []edit {
	for _, w := range c.Words[1:] {
		if slices.Contains(old, w.Place.Raw()) {
			return []edit{{w.Place, with}}
		}
	}
	return nil
}

// commandAt returns the innermost command in which, or at whose end, p starts.
func (r *Report) commandAt(p effect.Place) *effect.Command {
	return r.Effects.Innermost(func(c *effect.Command) bool {
		return len(c.Words) > 0 && c.Place.Source == p.Source && c.Place.Start <= p.Start && p.Start <= c.Place.End
	})
}
