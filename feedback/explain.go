package feedback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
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
	out   strings.Builder
	color bool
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
// diagnostics, with ANSI colours if color is set.
func (r *Report) Explain(advice Advice, color bool) string {
	p := &page{Report: r, color: color}
	if len(r.Findings) == 0 {
		p.line("%s%s\n", p.paint(green, "allow"), p.paint(bold, ": no rule stops this call"))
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
	if advice.Text != "" {
		p.section("advice", wrap(advice.Text, proseWidth))
	}
	return strings.TrimSuffix(p.out.String(), "\n")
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
		label = action(f.Access) + "s " + Escape(shorten(p.path(f.Path), excerptSize))
	}
	excerpts := p.excerpts(f.Place, label)
	margin := 1
	for _, e := range excerpts {
		margin = max(margin, len(fmt.Sprint(e.lines[len(e.lines)-1].number)))
	}
	for _, e := range excerpts {
		p.printExcerpt(e, margin, tint)
	}
	if p.Tool != "" {
		p.line("%*s%s %s", margin, "", p.paint(blue, "-->"), strings.TrimSpace("the "+code(p.Tool)+" tool "+label))
	}

	var notes []note
	for i, f := range findings[:min(len(findings), maxRemedies)] {
		if i > 0 && f.Source == rules.BuiltIn && findings[i-1].Source == f.Source && findings[i-1].Path == f.Path {
			continue // one built-in rule for a file says enough
		}
		for _, n := range p.notes(f) {
			if !slices.Contains(notes, n) {
				notes = append(notes, n)
			}
		}
	}
	for i, n := range notes[:min(len(notes), maxNotes+1)] {
		if i == maxNotes {
			n = note{"note", "and more"}
		}
		p.line("%*s %s %s %s", margin, "", p.paint(blue, "="), p.paint(bold, n.kind+":"), n.text)
	}
	p.line("")
}

func (p *page) section(title string, rows []string) {
	if len(rows) == 0 {
		return
	}
	p.line("%s", p.paint(bold, title+":"))
	for _, row := range rows[:min(len(rows), maxRows)] {
		p.line("  %s", row)
	}
	if len(rows) > maxRows {
		p.line("  … and %d more", len(rows)-maxRows)
	}
	p.line("")
}

// commands lists each command as it would run, below the one that starts it.
func (p *page) commands() []string {
	const deepest = 8
	var rows []string
	for _, c := range p.Effects.Commands {
		if len(c.Words) == 0 || len(c.Words) == 1 && isUnknown(c.Words[0].Text) {
			continue // only redirects, or listed as unresolved
		}
		depth := 0
		for parent := c.Parent; parent != nil && depth < deepest; parent = parent.Parent {
			depth++
		}
		var remarks []string
		if c.Is(effect.Remote) {
			remarks = append(remarks, "remote")
		} else if c.Dir != p.Dir && c.Dir != "" {
			remarks = append(remarks, "in "+Escape(shorten(p.path(c.Dir), excerptSize)))
		}
		if c.Is(effect.DryRun) {
			remarks = append(remarks, "changes nothing")
		}
		rows = append(rows, strings.Repeat("  ", depth)+p.spell(c)+p.remark(remarks...))
	}
	return unique(rows)
}

// spell returns the command's words after expansion, quoted where they would run together.
func (p *page) spell(c *effect.Command) string {
	var b strings.Builder
	for _, w := range c.Words {
		if b.Len() > rowSize {
			return b.String() + "…"
		}
		text := shorten(p.Effects.Show(w.Text), excerptSize)
		if w.Text == "" || strings.ContainsAny(w.Text, " \t\n") {
			text = "'" + text + "'"
		}
		b.WriteString(Escape(text) + " ")
	}
	return strings.TrimSuffix(b.String(), " ")
}

func (p *page) remark(remarks ...string) string {
	if len(remarks) == 0 {
		return ""
	}
	return p.paint(dim, "  ("+strings.Join(remarks, ", ")+")")
}

func (p *page) accesses() []string {
	var rows []string
	for i := range p.Effects.Accesses {
		a := &p.Effects.Accesses[i]
		if !effect.IsKnown(a.Path) {
			continue
		}
		var remarks []string
		switch {
		case a.Tree == nil || !mayBeDir(a):
		case a.Whole || a.Tree.Pick == nil && a.Tree.Enter == nil:
			remarks = append(remarks, "and all below it")
		default:
			remarks = append(remarks, "and what it selects below")
		}
		if a.Guessed {
			remarks = append(remarks, "assumed")
		}
		rows = append(rows, p.access(a, a.Path)+p.remark(remarks...))
	}
	return unique(rows)
}

func (p *page) access(a *effect.Access, file string) string {
	return fmt.Sprintf("%-6s %s", action(a), Escape(shorten(p.path(file), rowSize)))
}

func (p *page) unresolved() []string {
	var rows []string
	for i := range p.Effects.Accesses {
		if a := &p.Effects.Accesses[i]; !effect.IsKnown(a.Path) {
			rows = append(rows, p.access(a, a.Path))
		}
	}
	for _, gap := range p.Effects.Gaps {
		if gap.Kind == effect.UnknownProgram || gap.Kind == effect.UnknownCode {
			text := cmp.Or(p.raw(gap.Place), p.Tool)
			rows = append(rows, fmt.Sprintf("%-6s %s", "run", Escape(shorten(text, rowSize))))
		}
	}
	return unique(rows)
}

func (p *page) granted() []string {
	var rows []string
	for _, f := range p.Lifted {
		rows = append(rows, p.access(f.Access, f.Path)+p.remark("rule "+code(f.Rule)))
	}
	return unique(rows)
}

// unique drops repeated rows, and keeps the order.
func unique(rows []string) []string {
	seen := make(map[string]bool)
	return slices.DeleteFunc(rows, func(row string) bool {
		repeated := seen[row]
		seen[row] = true
		return repeated
	})
}
