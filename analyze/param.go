package analyze

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// A parameter is what $name, $1 or ${name[key]} refers to, before any operator.
type parameter struct {
	target
	items      []string // none if it is unset
	spread     string   // "@" or "*" if it is all of an array
	reveals    []string
	from       []effect.Word
	isArgument bool
}

func (e *expansion) param(pe *syntax.ParamExp, ctx surroundings) {
	in := e.in
	p := in.parameter(pe)
	in.fx.Use(p.name, e.at)
	in.noteInputs(in.place(pe), p)
	if p.isArgument {
		in.fx.UseArguments(p.items, e.at)
	}
	if e.mode == asValue && e.copyWithFallbacks(pe, p) {
		return
	}
	if !allKnown(p.items) {
		p.items = mapped(p.items, in.underAssumption)
	}
	if hasAlternative(pe) && e.alternative(pe, &p, ctx) {
		return
	}
	if pe.Length {
		e.result(p.length(), ctx)
		return
	}
	items := in.operate(pe, p)
	if !in.leavesOnlyLiteral(pe, p, items) {
		in.reveal(pe, p)
	}
	if ctx != inQuotes && e.mayStayWhole(items) {
		e.spread(items, strings.Replace(p.spread, "*", "@", 1), inQuotes)
		return
	}
	e.spread(items, p.spread, ctx)
}

// mayStayWhole reports whether this replay leaves an unquoted parameter unsplit, as zsh
// does. An option or a flag can have zsh split it, so another replay follows that.
func (e *expansion) mayStayWhole(items []string) bool {
	splits := func(item string) bool { return strings.ContainsAny(item, e.in.ifs()) }
	return e.in.zsh && e.mode == asFields && slices.ContainsFunc(items, splits) && e.in.chooseBool()
}

// hasAlternative reports whether the operator is :-, :+, :=, :? or one of those without its colon.
func hasAlternative(pe *syntax.ParamExp) bool {
	return pe.Exp != nil && pe.Exp.Op <= syntax.AssignUnsetOrNull
}

func allKnown(items []string) bool {
	return !slices.ContainsFunc(items, func(s string) bool { return !effect.IsKnown(s) })
}

func mapped(items []string, f func(string) string) []string {
	out := make([]string, len(items))
	for i, s := range items {
		out[i] = f(s)
	}
	return out
}

// parameter looks up what an expansion names.
func (in *interp) parameter(pe *syntax.ParamExp) parameter {
	t := target{name: pe.Param.Value}
	if pe.Names != 0 {
		return parameter{items: in.namesStarting(t.name), spread: pe.Names.String()}
	}
	if pe.Index != nil {
		t.key, t.hasKey = in.subscript(in.lookup(t.name), pe.Index), true
	}
	p := in.fetch(t)
	switch {
	case !pe.Excl:
		return p
	case p.spread != "" && t.hasKey:
		return parameter{items: in.lookup(t.name).allKeys(), spread: p.spread}
	case len(p.items) == 0:
		return p
	case !effect.IsKnown(p.items[0]):
		return parameter{items: []string{effect.Unknown}}
	}
	if !strings.Contains(p.items[0], "[") {
		return in.fetch(target{name: p.items[0]}) // it may be an argument too
	}
	return in.fetch(in.target(effect.Word{Text: p.items[0], Place: in.place(pe)}))
}

// fetch returns what a variable, an element, an argument or $# holds.
func (in *interp) fetch(t target) parameter {
	name, key := t.name, t.element()
	switch {
	case name == "@", name == "*":
		name, key = keyArguments, name
	case name == "#":
		args := parameter{items: in.use(keyArguments).items, spread: "@"}
		return parameter{items: []string{args.length()}}
	case name != "" && ascii.IsDigit(name[0]):
		if n, err := strconv.Atoi(name); err == nil && n > 0 {
			name, key = keyArguments, strconv.Itoa(n-1)
		}
	}
	v := in.use(name)
	p := parameter{target: t, reveals: v.reveals, from: v.from, isArgument: name == keyArguments}
	if in.zsh && v.isArray() && name != keyArguments && !t.hasKey {
		key = "@"
	}
	switch i := v.index(key); {
	case key == "@", key == "*":
		p.items, p.spread = v.items, key
	case !effect.IsKnown(key) && len(v.items) > 0:
		p.items = []string{in.chooseText(v.items)}
	case i >= 0:
		p.items = v.items[i : i+1]
	default:
		// An unknown element may be many, and an unknown key may be this one.
		for i, item := range v.items {
			if effect.KnownPrefix(item) == "" && item != "" && name != keyArguments || !effect.IsKnown(v.key(i)) {
				p.items = v.items[i : i+1]
			}
		}
		in.spend(len(v.items) / bytesPerStep)
	}
	for i := 0; v.revealsByText != nil && i < len(p.items); i++ {
		p.reveals = append(p.reveals, v.revealsByText[p.items[i]]...)
	}
	return p
}

func (p parameter) length() string {
	switch {
	case !allKnown(p.items):
		return effect.Unknown
	case p.spread != "" || len(p.items) == 0:
		return strconv.Itoa(len(p.items))
	}
	return strconv.Itoa(utf8.RuneCountInString(p.items[0]))
}

// copyWithFallbacks copies a value into another variable with its fallbacks intact,
// so that dir=${DIR:-out} is one value and not two.
func (e *expansion) copyWithFallbacks(pe *syntax.ParamExp, p parameter) bool {
	in := e.in
	if len(p.items) != 1 || in.choices.assumed != undecided || pe.Length || pe.Slice != nil || pe.Repl != nil {
		return false
	}
	s := p.items[0]
	if pe.Exp != nil {
		isDefault := pe.Exp.Op == syntax.DefaultUnset || pe.Exp.Op == syntax.DefaultUnsetOrNull
		if !isDefault || s == "" || in.fallBack(s) != "" {
			return false
		}
		s = in.withFallback(in.place(pe).Raw(), in.fallBack(in.assignedText(pe.Exp.Word)))
	}
	in.reveal(pe, p)
	e.add(s, true)
	return true
}

// alternative handles ${v:-word} and its kin. It reports whether it has added the result.
func (e *expansion) alternative(pe *syntax.ParamExp, p *parameter, ctx surroundings) bool {
	in, op, word := e.in, pe.Exp.Op, pe.Exp.Word
	all := strings.Join(p.items, " ")
	absent := len(p.items) == 0
	switch {
	case all == "":
		// An empty value may stand for a variable that is set nowhere.
		absent = absent || strings.HasPrefix(op.String(), ":") || in.choices.assumed == nothing && p.reveals != nil
	case !strings.ContainsFunc(all, func(r rune) bool { return !effect.IsHole(r) || in.hasFallback(r) }):
		absent = in.chooseBool()
	case p.reveals != nil && all == usualProgram(p.name):
		_, isSet := in.environ(p.name)
		absent = !isSet && in.chooseBool()
	}
	switch op {
	case syntax.ErrorUnset, syntax.ErrorUnsetOrNull:
		in.literal(word)
		if absent || in.fallBack(all) == "" {
			// The shell stops at an empty value, so it is not empty from here on.
			p.items = []string{in.fx.NewHole(draft.Hole{Label: "$" + p.name})}
			in.assignAt(in.place(pe), p.target, p.items[0])
		}
		return false
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		if absent {
			p.items, p.reveals = []string{in.literal(word)}, nil
			in.assignAt(in.place(pe), p.target, p.items[0])
		}
		return false
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		if !absent {
			return false
		}
	default:
		if absent {
			word = nil
		}
	}
	switch {
	case ctx == inQuotes:
		e.add("", true)
		if word != nil {
			e.parts(word.Parts, ctx)
		}
	case word != nil:
		e.parts(e.tilde(word.Parts, false), inOperand)
	}
	return true
}

// spread adds a parameter's items: "$@" as a field each, the others joined.
func (e *expansion) spread(items []string, how string, ctx surroundings) {
	if how == "" || e.mode != asFields || how == "*" && ctx == inQuotes {
		separator := " "
		if how == "*" {
			ifs := e.in.ifs()
			separator = ifs[:min(1, len(ifs))]
		}
		e.in.spend(len(items) / 4)
		e.result(strings.Join(items, separator), ctx)
		return
	}
	for i, item := range items {
		if len(e.fields) > program.MaxValues {
			return
		}
		if i > 0 {
			e.finish()
		}
		e.result(item, ctx)
	}
}
