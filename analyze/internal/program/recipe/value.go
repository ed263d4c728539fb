package recipe

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/shellwords"
)

// A Value is the text of a runner's variable, and every definition or argument that went into it.
type Value struct {
	Text string
	From []effect.Place
}

// Given returns the value of an argument.
func Given(w effect.Word) Value { return Value{w.Text, []effect.Place{w.Place}} }

// Quoted returns the arguments as one value of shell code.
func Quoted(args []effect.Word) (v Value) {
	for _, w := range args {
		v.From = append(v.From, w.Place)
	}
	v.Text, v.From = shellwords.QuoteAll(program.Texts(args)), slices.Compact(v.From)
	return v
}

// Either returns the text of a conditional whose test is not known. Where one
// side is empty, the other is all that can happen.
func Either(yes, no, otherwise string) string {
	if yes == "" || no == "" {
		return yes + no
	}
	return otherwise
}

// Inputs collects what is spliced into a script. By them, rules tell the
// project's own text from the agent's.
type Inputs []effect.Word

// Use notes that the value is spliced in, and returns its text.
func (in *Inputs) Use(v Value) string {
	for _, from := range v.From {
		*in = append(*in, effect.Word{Text: v.Text, Place: from})
	}
	return v.Text
}

// Quote notes that the arguments are spliced in, and returns them as shell code.
func (in *Inputs) Quote(args []effect.Word) string {
	quoted := make([]string, len(args))
	for i, w := range args {
		quoted[i] = in.Use(Given(w.With(shellwords.Quote(w.Text))))
	}
	return strings.Join(quoted, " ")
}

// Collect returns the text that expand makes, and the inputs that it alone uses.
func (in *Inputs) Collect(expand func() string) (string, Inputs) {
	outer := *in
	*in = nil
	text := expand()
	used := *in
	*in = outer
	return text, used
}

// Define returns the value that expand makes for a definition at the place.
func (in *Inputs) Define(at effect.Place, expand func() string) Value {
	text, used := in.Collect(expand)
	if len(text) > program.MaxText {
		text = effect.Unknown
	}
	v := Value{text, []effect.Place{at}}
	seen := map[effect.Place]bool{at: true}
	for _, w := range used {
		if !seen[w.Place] {
			seen[w.Place], v.From = true, append(v.From, w.Place)
		}
	}
	return v
}

// Export puts a variable in the script's environment.
func (s *Script) Export(name string, v Value) {
	s.Env = append(s.Env, name+"="+v.Text)
	if s.Mentions(name) {
		s.Inputs.Use(Value{name, v.From})
	}
}

// Mentions reports whether the code expands the shell's variable.
func (s *Script) Mentions(name string) bool {
	return strings.Contains(s.Code, "$"+name) || strings.Contains(s.Code, "${"+name)
}

// Getenv returns a variable of the runner's environment.
func Getenv(c *program.Call, name string) (Value, bool) {
	text, ok := c.Getenv(name)
	if c.Exports(name) {
		return Value{text, []effect.Place{c.Place}}, ok
	}
	return Value{Text: text}, ok
}

// Unknown returns a value that is not known, shown as the label.
func Unknown(c *program.Call, label string) string {
	return c.Effects.NewHole(draft.Hole{Label: label})
}

// Transform returns the text that expand makes. A function may have reshaped the
// inputs that it uses, so each stands for all of the result.
func (in *Inputs) Transform(expand func() string) string {
	text, used := in.Collect(expand)
	for _, w := range used {
		*in = append(*in, w.With(text))
	}
	return text
}
