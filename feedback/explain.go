package feedback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/rules"
)

// How much of a large call is shown.
const (
	maxDiagnostics = 20
	maxNotes       = 12
	maxRows        = 200
	rowSize        = 160
	proseWidth     = 78
)

// A style is the parameters of an ANSI escape.
type style string

const (
	bold   style = "1"
	dim    style = "2"
	red    style = "1;31"
	green  style = "1;32"
	yellow style = "1;33"
	blue   style = "1;34"
)

func styleOf(d rules.Decision) style {
	return [...]style{rules.Allow: green, rules.Ask: yellow, rules.Block: red}[d]
}

// A page is an explanation as it is being written.
type page struct {
	*Report
	out    strings.Builder
	origin string
	color  bool
}

func (p *page) paint(s style, text string) string {
	if !p.color || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (p *page) line(format string, args ...any) {
	p.out.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), " ") + "\n")
}

// Explain describes the verdict for a person, in the manner of a compiler's
// diagnostics, with ANSI colours if color is set. Origin names the call's text, if "command" will not do.
func (r *Report) Explain(origin, advice string, color bool) string {
	p := &page{Report: r, origin: cmp.Or(origin, "command"), color: color}
	if len(r.Findings) == 0 {
		p.line("%s%s\n", p.paint(green, "allow"), p.paint(bold, ": "+cmp.Or(prose.Escape(r.Note), "no rule stops this call")+p.caveat()))
	}
	groups := group(r.Findings)
	for _, findings := range groups[:min(len(groups), maxDiagnostics)] {
		p.diagnostic(findings)
	}
	if more := len(groups) - maxDiagnostics; more > 0 {
		p.line("… and %d more\n", more)
	}
	p.section("commands", p.commands())
	p.section("files", p.accesses())
	p.section("unresolved", p.unresolved())
	p.section("granted", p.granted())
	if advice != "" {
		p.section("advice", wrap(advice, proseWidth))
	}
	return strings.TrimSuffix(p.out.String(), "\n")
}

// caveat says, of a call that is allowed, that some of what it runs is not known.
func (p *page) caveat() string {
	if len(p.unknownCode()) == 0 {
		return ""
	}
	return ", but part of what it runs could not be seen"
}

// group puts together the findings of one kind that one word causes. The groups
// come strictest first, then in the order of the text.
func group(findings []rules.Finding) [][]*rules.Finding {
	type key struct {
		decision rules.Decision
		category rules.Category
		place    effect.Place
		reason   string
	}
	var groups [][]*rules.Finding
	index := make(map[key]int)
	for i := range findings {
		f := &findings[i]
		k := key{f.Decision, f.Category, f.Place, f.Reason}
		if f.Category.IsPath() {
			k.reason = ""
		}
		if _, ok := index[k]; !ok {
			index[k], groups = len(groups), append(groups, nil)
		}
		groups[index[k]] = append(groups[index[k]], f)
	}
	slices.SortStableFunc(groups, func(a, b []*rules.Finding) int {
		atA, _ := a[0].Place.Outer()
		atB, _ := b[0].Place.Outer()
		return cmp.Or(cmp.Compare(b[0].Decision, a[0].Decision), cmp.Compare(atA.Start, atB.Start))
	})
	return groups
}

func (p *page) diagnostic(findings []*rules.Finding) {
	f := findings[0]
	tint := styleOf(f.Decision)
	p.line("%s%s", p.paint(tint, fmt.Sprintf("%s[%s]", f.Decision, f.Category)), p.paint(bold, ": "+oneLine(f.Reason)))

	var label string
	if f.Access != nil && f.Path != "" {
		label = action(f.Access) + "s " + prose.Escape(shorten(p.path(f.Path), excerptSize))
	}
	excerpts := p.excerpts(f.Place, label)
	margin := 1
	for _, e := range excerpts {
		margin = max(margin, len(fmt.Sprint(e.lines[len(e.lines)-1].number)))
	}
	for _, e := range excerpts {
		p.printExcerpt(e, margin, tint)
	}
	if p.isToolUse() {
		p.line("%*s%s %s", margin, "", p.paint(blue, "-->"), strings.TrimSpace("the "+code(p.Tool.Name)+" tool "+label))
	}

	notes := p.groupNotes(findings)
	for i, n := range notes[:min(len(notes), maxNotes+1)] {
		if i == maxNotes {
			n = note{"note", "and more"}
		}
		p.line("%*s %s %s %s", margin, "", p.paint(blue, "="), p.paint(bold, n.kind+":"), n.text)
	}
	p.line("")
}
