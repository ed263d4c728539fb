package feedback

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/prose"
)

// An excerpt is a few lines of code with a part to underline.
type excerpt struct {
	origin string // NAME:LINE:COLUMN
	lines  []markedLine
	label  string
}

// A markedLine is one line of code, ready to print, split around the part to underline.
type markedLine struct {
	number                int
	before, marked, after string
}

const (
	maxExcerptLines = 4
	maxScriptDepth  = 3
	lineSize        = 110 // a longer line is cut down to the marked part and some context
	contextSize     = 30
)

// excerpts shows where the place is in the call's own text, and then in each script on the way to it.
func (p *page) excerpts(place effect.Place, label string) []excerpt {
	if place.Source == nil {
		return nil
	}
	var scripts []excerpt
	for at := place; at.Source.Parent.Source != nil; at, _ = at.Up() {
		if at.Source.File == "" {
			continue
		}
		name := prose.Escape(p.path(at.Source.File))
		if len(scripts) < maxScriptDepth {
			scripts = append(scripts, newExcerpt(name, at.Source.Text, at.Span, label, p.Show))
		}
		line, _ := position(at.Source.Text[:at.Start])
		label = fmt.Sprintf("in %s, line %d", name, line)
	}
	slices.Reverse(scripts)
	span, _ := place.Outer()
	asIs := func(s string) string { return s }
	return slices.Insert(scripts, 0, newExcerpt(prose.Escape(p.origin), p.Tool.Command, span, label, asIs))
}

// newExcerpt marks the span of text. show masks what the text must not reveal.
func newExcerpt(name, text string, span effect.Span, label string, show func(string) string) excerpt {
	before, marked, after := show(text[:span.Start]), show(text[span.Start:span.End]), show(text[span.End:])
	if whole := show(text); before+marked+after != whole {
		before, marked, after = "", whole, "" // the span cuts through a masked value
	}
	number, column := position(before)
	before = before[strings.LastIndexByte(before, '\n')+1:]
	if trimmed := strings.TrimRight(marked, "\n"); trimmed != marked {
		marked, after = trimmed, ""
	}
	after, _, _ = strings.Cut(after, "\n")

	e := excerpt{origin: fmt.Sprintf("%s:%d:%d", name, number, column), label: label}
	lines := strings.Split(marked, "\n")
	for i, line := range lines {
		last := i == len(lines)-1
		if i >= maxExcerptLines-1 && !last {
			continue
		}
		l := markedLine{number: number + i, before: before, marked: line}
		if i > 0 {
			l.marked = strings.TrimLeft(line, " \t")
			l.before = line[:len(line)-len(l.marked)]
		}
		if last {
			l.after = after
		}
		e.lines = append(e.lines, l.printable())
	}
	return e
}

// position returns the line and column that follow the text.
func position(text string) (line, column int) {
	return 1 + strings.Count(text, "\n"), 1 + utf8.RuneCountInString(text[strings.LastIndexByte(text, '\n')+1:])
}

func (l markedLine) printable() markedLine {
	if len(l.before)+len(l.marked)+len(l.after) > lineSize {
		if len(l.before) > contextSize {
			l.before = "…" + tail(l.before, contextSize)
		}
		if len(l.after) > contextSize {
			l.after = head(l.after, contextSize) + "…"
		}
		l.marked = shorten(l.marked, lineSize-len(l.before)-len(l.after))
	}
	for _, part := range [...]*string{&l.before, &l.marked, &l.after} {
		*part = prose.Escape(strings.ReplaceAll(*part, "\t", "    "))
	}
	return l
}

func (p *page) printExcerpt(e excerpt, margin int, tint style) {
	gutter := func(number any) string { return p.paint(blue, fmt.Sprintf("%*v |", margin, number)) }
	p.line("%*s%s %s", margin, "", p.paint(blue, "-->"), e.origin)
	p.line("%s", gutter(""))
	for i, l := range e.lines {
		if i > 0 && l.number > e.lines[i-1].number+1 {
			p.line("%s", p.paint(blue, "…"))
		}
		p.line("%s %s%s%s", gutter(l.number), l.before, p.paint(tint, l.marked), l.after)
		carets := strings.Repeat("^", max(1, uniseg.StringWidth(l.marked)))
		if i == len(e.lines)-1 {
			carets = strings.TrimSpace(carets + " " + e.label)
		} else if l.marked == "" {
			continue
		}
		p.line("%s %*s%s", gutter(""), uniseg.StringWidth(l.before), "", p.paint(tint, carets))
	}
	p.line("%s", gutter(""))
}
