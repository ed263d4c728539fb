package analyze

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/escape"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/shellwords"
	"github.com/bulkhead/bulkhead/internal/wildcard"
)

// maxMatched is the longest value that is searched with a wildcard, which takes cubic time.
const maxMatched = 512

// maxTrimmed is the same for a match at one end, which takes quadratic time.
const maxTrimmed = 4096

// operate applies the operator that changes a parameter's text, if there is one.
func (in *interp) operate(pe *syntax.ParamExp, p parameter) []string {
	var change func(string) string
	switch {
	case pe.Slice != nil && p.spread != "":
		return in.sliceArray(pe.Slice, p)
	case pe.Slice != nil:
		change = in.slicer(pe.Slice)
	case pe.Repl != nil:
		change = in.replacer(pe.Repl)
	case pe.Exp != nil && !hasAlternative(pe):
		change = in.changer(pe)
	default:
		return p.items
	}
	return mapped(p.items, func(s string) string {
		if in.world.HoldsList(s) {
			return in.world.MapList(s, change)
		}
		if !in.spend(1 + len(s)/bytesPerStep) {
			return ""
		}
		changed := change(s)
		in.fx.HideDerived(s, changed)
		return changed
	})
}

func (in *interp) changer(pe *syntax.ParamExp) func(string) string {
	op := pe.Exp.Op
	if op == syntax.OtherParamOps {
		return in.transformer(in.literal(pe.Exp.Word), in.place(pe))
	}
	pattern := in.pattern(pe.Exp.Word)
	switch op {
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		return func(s string) string { return in.trim(s, pattern, op) }
	case syntax.UpperFirst, syntax.UpperAll:
		return recaser(unicode.ToUpper, pattern, op == syntax.UpperAll)
	case syntax.LowerFirst, syntax.LowerAll:
		return recaser(unicode.ToLower, pattern, op == syntax.LowerAll)
	}
	return func(string) string { return effect.Unknown }
}

func (in *interp) transformer(letter string, at effect.Place) func(string) string {
	switch letter {
	case "U", "u":
		return recaser(unicode.ToUpper, "", letter == "U")
	case "L":
		return strings.ToLower
	case "Q":
		return shellwords.Quote
	case "E":
		return func(s string) string { return escape.Decode(s, escape.Dollar) }
	case "P":
		return func(s string) string {
			in.evaluate(effect.Word{Text: escape.Decode(s, escape.Format), Place: at})
			return s
		}
	}
	return func(string) string { return effect.Unknown }
}

func recaser(to func(rune) rune, pattern string, all bool) func(string) string {
	return func(s string) string {
		first := true
		return strings.Map(func(r rune) rune {
			if (first || all) && wildcard.Extended.Match(cmp.Or(pattern, "?"), string(r)) {
				r = to(r)
			}
			first = false
			return r
		}, s)
	}
}

// trim is ${s#pattern} and its kin.
func (in *interp) trim(s, pattern string, op syntax.ParExpOperator) string {
	prefix := op == syntax.RemSmallPrefix || op == syntax.RemLargePrefix
	longest := op == syntax.RemLargePrefix || op == syntax.RemLargeSuffix
	switch {
	case !effect.IsKnown(pattern), isPattern(pattern) && len(s) > maxTrimmed:
		return effect.Unknown
	case !isPattern(pattern) && prefix:
		return strings.TrimPrefix(s, unescape(pattern))
	case !isPattern(pattern):
		return strings.TrimSuffix(s, unescape(pattern))
	}
	for n := range len(s) + 1 {
		if prefix == longest {
			n = len(s) - n
		}
		if !startsRune(s, n) {
			continue
		}
		cut, rest := s[n:], s[:n]
		if prefix {
			cut, rest = rest, cut
		}
		if !in.match(pattern, cut) {
			continue
		}
		switch {
		case longest, effect.IsKnown(cut):
			return rest
		case prefix: // a short match may end anywhere inside unknown text
			return effect.Unknown + rest
		}
		return rest + effect.Unknown
	}
	return s
}

// replacer is ${s/pattern/with} and its kin.
func (in *interp) replacer(r *syntax.Replace) func(string) string {
	pattern := in.pattern(r.Orig)
	with := in.expandWhole(r.With, asText).pieces
	var anchor byte
	if !r.All && pattern != "" && (pattern[0] == '#' || pattern[0] == '%') {
		anchor, pattern = pattern[0], pattern[1:]
	}
	return func(s string) string {
		if !effect.IsKnown(pattern) || isPattern(pattern) && len(s) > maxMatched {
			return effect.Unknown
		}
		var b strings.Builder
		for b.Len() <= program.MaxText && in.spend(1) {
			start, end := in.search(s, pattern, anchor)
			if start < 0 {
				break
			}
			if !effect.IsKnown(s[start:end]) {
				return effect.Unknown
			}
			b.WriteString(s[:start])
			for _, p := range with {
				if p.quoted {
					b.WriteString(p.text)
				} else {
					b.WriteString(strings.ReplaceAll(p.text, "&", s[start:end]))
				}
			}
			s = s[end:]
			if !r.All {
				break
			}
		}
		return b.String() + s
	}
}

// search returns the leftmost, longest match, or -1. Only an anchored one may be empty.
func (in *interp) search(s, pattern string, anchor byte) (start, end int) {
	if anchor == 0 && !isPattern(pattern) {
		literal := unescape(pattern)
		start = strings.Index(s, literal)
		if literal == "" {
			return -1, -1
		}
		return start, start + len(literal)
	}
	longest := len(s)
	if anchor != '%' && !strings.ContainsAny(pattern, "*(") {
		longest = utf8.UTFMax * len(pattern)
	}
	open := pattern + "*"
	for start := 0; start <= len(s) && (start == 0 || anchor != '#'); start++ {
		if !startsRune(s, start) || !in.match(open, s[start:]) {
			continue
		}
		for end := min(start+longest, len(s)); end >= start && (end == len(s) || anchor != '%'); end-- {
			if startsRune(s, end) && (end > start || anchor != 0) && in.match(pattern, s[start:end]) {
				return start, end
			}
		}
	}
	return -1, -1
}

func startsRune(s string, i int) bool { return i == len(s) || utf8.RuneStart(s[i]) }

// bounds evaluates a slice's numbers, and returns a function that gives its range within n items.
func (in *interp) bounds(s *syntax.Slice) func(n int) (from, to int, ok bool) {
	offset, length := in.arithm(s.Offset), in.arithm(s.Length)
	return func(n int) (from, to int, ok bool) {
		from, to = min(offset.value, n), n
		if from < 0 {
			from += n
			if from < 0 {
				from = n
			}
		}
		if length.value < 0 {
			to = n + length.value
		} else if s.Length != nil {
			to = from + min(length.value, n-from)
		}
		return from, max(from, to), offset.known && length.known
	}
}

func (in *interp) slicer(s *syntax.Slice) func(string) string {
	bounds := in.bounds(s)
	return func(s string) string {
		runes := []rune(s)
		from, to, ok := bounds(len(runes))
		if !ok || !effect.IsKnown(s) {
			return effect.Unknown
		}
		return string(runes[from:to])
	}
}

func (in *interp) sliceArray(s *syntax.Slice, p parameter) []string {
	items := p.items
	if !p.hasKey {
		items = slices.Concat(in.lookup(keyName).items, items) // ${@:1} starts at $1
	}
	from, to, ok := in.bounds(s)(len(items))
	if !ok || p.hasKey && !allKnown(items) {
		return p.items
	}
	return items[from:to]
}
