package analyze

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/hazard"
)

// A runningScript is a file or a fragment whose code has not ended yet.
type runningScript struct {
	outer *runningScript
	code  *effect.Source
	args  binding
}

// reenters reports whether a script is running itself once more, and nothing
// new can come of it. The first time is followed: exec sudo "$0" changes much.
func (in *interp) reenters(code *effect.Source) bool {
	runs, sameArgs := 0, false
	for s := in.script; s != nil; s = s.outer {
		if s.code.Origin.Path == code.Origin.Path && s.code.Origin.Name == code.Origin.Name && s.code.Origin.At.Raw() == code.Origin.At.Raw() {
			runs++
			sameArgs = sameArgs || s.args.equal(in.vars.get(keyArguments))
		}
	}
	if runs < 2 {
		return runs > 0 && in.skimming()
	}
	if sameArgs && in.forked && in.reach == live && in.parent != nil {
		in.parent.Traits |= effect.Suspected
		hazard.Add(&in.parent.Hazards, hazard.ForksItself)
	}
	return sameArgs || in.reach != live || runs > 2
}

func (in *interp) inScript() bool { return in.source != nil && in.source.Origin != nil }

// isBuiltByScript reports whether a script has put the code together. A syntax
// error in such code mostly comes of a value that the script never has.
func isBuiltByScript(code *effect.Source) bool {
	return code.Parent.Origin() != nil && (code.File == "" || code.Origin.View.Changed(code.File))
}

// isInTest reports whether text ends within [[ ]].
func isInTest(text string) bool {
	return strings.LastIndex(text, "[[ ") > strings.LastIndex(text, "]]")
}

// noteInput records, within a script, that the text at a place is taken from
// a word. One with no place is a value from the environment.
func (in *interp) noteInput(at effect.Place, from effect.Word) {
	if at.Origin() == nil {
		return
	}
	key := notedInput{at.Source, effect.Input{At: at.Span, From: from.Place, Unknown: !effect.IsKnown(from.Text)}}
	if in.noted == nil {
		in.noted = make(map[notedInput]bool)
	}
	if !in.noted[key] {
		in.noted[key] = true
		at.Source.Inputs = append(at.Source.Inputs, key.Input)
	}
}

type notedInput struct {
	source *effect.Source
	effect.Input
}

// noteInputs is noteInput for the assignment or the arguments that a parameter's text comes from.
func (in *interp) noteInputs(at effect.Place, p parameter) {
	if at.Origin() == nil || !in.spend(len(p.from)/4) {
		return
	}
	for _, w := range p.from {
		if !p.isArgument || len(p.items) > 1 || slices.Contains(p.items, w.Text) {
			in.noteInput(at, w)
		}
	}
}
