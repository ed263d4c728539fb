package rules

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/rules/internal/form"
	"github.com/bulkhead/bulkhead/rules/internal/jsregex"
)

// A regex is a rule whose pattern is a regular expression.
type regex struct {
	rule
	jsregex.Regex
}

// regexes tries the regex rules on the call's live text, its queries, and the
// plain spellings of its commands.
func (j *judge) regexes() {
	if len(j.set.regexes) == 0 {
		return
	}
	var buffer [16]int
	keys := &j.set.keys
	for _, s := range j.fx.Sources {
		for _, i := range keys.Find(keys.Keyless(buffer[:0]), s.Text) {
			j.trySource(j.set.regexes[i], s)
		}
	}
	for _, q := range j.fx.Queries {
		for _, i := range keys.Find(keys.Keyless(buffer[:0]), q.Text) {
			if re := j.set.regexes[i]; j.stillMatters(re) {
				if _, found := j.try(re, q.Text, q.Language != effect.Mongo, q.Place); found {
					j.stop(&re.rule, q.Command, q.Place)
				}
			}
		}
	}
	for _, c := range j.fx.Commands {
		candidates := keys.Keyless(buffer[:0])
		for text := range form.Pieces(c) {
			candidates = keys.Find(candidates, text)
		}
		candidates = slices.DeleteFunc(candidates, func(i int) bool { return !j.stillMatters(j.set.regexes[i]) })
		if len(candidates) > 0 && !c.Is(effect.DryRun|effect.Function) {
			j.trySpellings(candidates, c)
		}
	}
}

func (j *judge) trySource(re *regex, s *effect.Source) {
	whole := effect.Place{Source: s, Span: effect.Span{End: len(s.Text)}}
	if !j.stillMatters(re) {
		return
	}
	span, found := j.try(re, s.Text, false, whole)
	if !found {
		return
	}
	if live := j.fx.Live(s); live != s.Text {
		span, found = j.try(re, live, false, whole)
		if !found {
			return
		}
	}
	j.stop(&re.rule, j.commandAt(s, span.Start), effect.Place{Source: s, Span: span})
}

// commandAt returns the innermost command at an offset of the source, if any.
func (j *judge) commandAt(s *effect.Source, offset int) *effect.Command {
	return j.fx.Innermost(func(c *effect.Command) bool {
		return c.Place.Source == s && c.Place.Start <= offset && offset < c.Place.End
	})
}

func (j *judge) trySpellings(candidates []int, c *effect.Command) {
	spellings := form.Spellings(j.fx, c)
	for _, i := range candidates {
		re := j.set.regexes[i]
		for k := 0; k < len(spellings) && j.stillMatters(re); k++ {
			if _, found := j.try(re, spellings[k], false, c.Place); found {
				j.stop(&re.rule, c, c.Place)
			}
		}
	}
}

// stillMatters reports whether a match could still change the verdict.
func (j *judge) stillMatters(re *regex) bool {
	for i := range j.findings {
		if f := &j.findings[i]; f.id == re.id && (f.Decision == Block || re.ask) && f.Source == re.file.source(re.line) {
			return false
		}
	}
	return j.disk.Spend(1)
}

// try matches re against text, and blocks the call if that fails.
func (j *judge) try(re *regex, text string, fold bool, at effect.Place) (effect.Span, bool) {
	if !j.disk.Spend(len(text)/searchedBytesPerStep) || !re.MayMatch(text, fold) || !j.disk.Spend(len(text)/matchedBytesPerStep) {
		return effect.Span{}, false
	}
	span, found, err := re.Find(text, fold)
	if err != nil {
		j.disk.Spend(int(2 * jsregex.BacktrackLimit.Microseconds()))
		f := re.finding()
		f.Decision, f.Category, f.Place = Block, Limit, at
		f.Reason = "a regex of the rules could not be matched: " + err.Error()
		f.Advice = "Split the call into shorter ones, or ask the user to simplify that regex."
		j.add(f)
	}
	return span, found
}
