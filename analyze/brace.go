package analyze

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// Braces are expanded on the word's unquoted text, as bash does, before
// anything else. Every other part stands in that text as its index between two
// NULs, which shell text cannot hold.
const partMark = "\x00"

// braces returns the words that brace expansion makes of w.
func (in *interp) braces(w *syntax.Word) [][]syntax.WordPart {
	if !slices.ContainsFunc(w.Parts, hasOpenBrace) {
		return [][]syntax.WordPart{w.Parts}
	}
	var flat strings.Builder
	for i, part := range w.Parts {
		if lit, ok := part.(*syntax.Lit); ok {
			flat.WriteString(lit.Value)
		} else if pe, ok := part.(*syntax.ParamExp); ok && pe.Short && pe.Index == nil && pe.Param != nil && syntax.ValidName(pe.Param.Value) {
			flat.WriteString("$" + pe.Param.Value) // $a{b,c} is $ab $ac
		} else {
			flat.WriteString(partMark + strconv.Itoa(i) + partMark)
		}
	}
	b := newBraces(in, flat.String())
	texts, ok := b.expand(0, len(b.text))
	if !ok {
		in.tooMany(in.place(w))
		// Substitutions in it still run.
		return [][]syntax.WordPart{append(slices.Clip(w.Parts), &syntax.SglQuoted{Value: effect.Unknown})}
	}
	words := make([][]syntax.WordPart, len(texts))
	for i, s := range texts {
		words[i] = unflatten(s, w)
	}
	return words
}

func hasOpenBrace(part syntax.WordPart) bool {
	lit, ok := part.(*syntax.Lit)
	return ok && strings.Contains(lit.Value, "{")
}

// unflatten turns one expansion of w's flat text into parts again.
func unflatten(s string, w *syntax.Word) (parts []syntax.WordPart) {
	for s != "" {
		end := 0
		for end < len(s) && s[end] != partMark[0] && (s[end] != '$' || nameLength(s[end+1:]) == 0) {
			if s[end] == '\\' && end+1 < len(s) && s[end+1] != partMark[0] {
				end++
			}
			end++
		}
		switch {
		case end > 0:
			parts, s = append(parts, &syntax.Lit{Value: s[:end]}), s[end:]
		case s[0] == '$':
			end = 1 + nameLength(s[1:])
			name := &syntax.Lit{Value: s[1:end], ValuePos: w.Pos(), ValueEnd: w.End()}
			parts, s = append(parts, &syntax.ParamExp{Dollar: w.Pos(), Short: true, Param: name}), s[end:]
		default:
			var index string
			index, s, _ = strings.Cut(s[1:], partMark)
			if i, err := strconv.Atoi(index); err == nil && i < len(w.Parts) {
				parts = append(parts, w.Parts[i])
			}
		}
	}
	return parts
}

// nameLength returns how much of s is the name of a variable.
func nameLength(s string) int {
	if s != "" && ascii.IsDigit(s[0]) {
		return 0
	}
	return ascii.WordLength(s)
}

// braces is text with its braces matched.
type braces struct {
	in   *interp
	text string
	ends map[int][]int // from each closed brace to its commas, then its closing brace
}

func newBraces(in *interp, s string) braces {
	b := braces{in, s, make(map[int][]int)}
	var open [][]int
	for i := 0; i < len(s); i++ {
		last := len(open) - 1
		switch {
		case s[i] == '\\':
			i++
		case s[i] == '{':
			open = append(open, []int{i})
		case s[i] == ',' && last >= 0:
			open[last] = append(open[last], i)
		case s[i] == '}' && last >= 0:
			b.ends[open[last][0]] = append(open[last][1:], i)
			open = open[:last]
		}
	}
	return b
}

// expand returns the expansions of text[from:to], unless there are too many.
func (b braces) expand(from, to int) ([]string, bool) {
	if !b.in.descend() {
		return nil, false
	}
	defer b.in.ascend()
	results := []string{""}
	for i := from; i < to; i++ {
		ends := b.ends[i]
		if ends == nil {
			continue
		}
		items, ok := b.items(i, ends)
		if items == nil && ok {
			continue
		}
		if !ok || len(results)*len(items) > program.MaxValues {
			return nil, false
		}
		results = b.product(results, b.text[from:i], items)
		i = ends[len(ends)-1]
		from = i + 1
	}
	return b.product(results, b.text[from:to], []string{""}), !b.in.halted
}

// items returns what one pair of braces holds; nil if they are only text.
func (b braces) items(open int, ends []int) (items []string, ok bool) {
	if len(ends) == 1 {
		return sequence(b.text[open+1 : ends[0]]), true
	}
	for _, end := range ends {
		inner, ok := b.expand(open+1, end)
		items = append(items, inner...)
		if !ok || len(items) > program.MaxValues {
			return nil, false
		}
		open = end
	}
	return items, true
}

func (b braces) product(heads []string, middle string, tails []string) []string {
	var out []string
	for _, head := range heads {
		for _, tail := range tails {
			out = append(out, b.in.bounded(head+middle+tail))
			if !b.in.spend(1) {
				return nil
			}
		}
	}
	return out
}

// sequence expands 1..5, a..e or 01..10..2; it returns nil for other text.
func sequence(s string) (items []string) {
	const longest = 64
	if len(s) > longest {
		return nil
	}
	first, rest, _ := strings.Cut(s, "..")
	last, stepText, hasStep := strings.Cut(rest, "..")
	step, err := strconv.ParseInt(stepText, 10, 32)
	if hasStep && err != nil {
		return nil
	}
	from, fromErr := strconv.ParseInt(first, 10, 62)
	to, toErr := strconv.ParseInt(last, 10, 62)
	format := "%d"
	switch {
	case len(first) == 1 && len(last) == 1 && nameLength(first) == 1 && nameLength(last) == 1:
		from, to, format = int64(first[0]), int64(last[0]), "%c"
	case fromErr != nil || toErr != nil:
		return nil
	case isPadded(first) || isPadded(last):
		format = "%0" + strconv.Itoa(max(len(first), len(last))) + "d"
	}
	step = max(step, -step, 1)
	if to < from {
		step = -step
	}
	count := (to-from)/step + 1
	if count > program.MaxValues {
		// A number can name no program and no secret, so a few stand for the rest, as with seq.
		return []string{fmt.Sprintf(format, from), effect.Unknown, fmt.Sprintf(format, from+(count-1)*step)}
	}
	for i := range count {
		items = append(items, fmt.Sprintf(format, from+i*step))
	}
	return items
}

func isPadded(number string) bool {
	number = strings.TrimPrefix(number, "-")
	return len(number) > 1 && number[0] == '0'
}
