package feedback

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/paths"
)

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
	for _, c := range p.Commands {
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
		} else if c.Dir != p.Tool.Dir && c.Dir != "" {
			remarks = append(remarks, "in "+prose.Escape(shorten(p.path(c.Dir), excerptSize)))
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
		text := shorten(p.Show(w.Text), excerptSize)
		if w.Text == "" || strings.ContainsAny(w.Text, " \t\n") {
			text = "'" + text + "'"
		}
		b.WriteString(prose.Escape(text) + " ")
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
	for i := range p.Accesses {
		a := &p.Accesses[i]
		if !effect.IsKnown(a.Path) {
			continue
		}
		var remarks []string
		switch {
		case a.Tree == nil || a.Kind&paths.Dir == 0:
		case a.Bounded:
			remarks = append(remarks, "or any file below it")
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
	return fmt.Sprintf("%-6s %s", action(a), prose.Escape(shorten(p.path(file), rowSize)))
}

func (p *page) unresolved() []string {
	var rows []string
	for i := range p.Accesses {
		if a := &p.Accesses[i]; !effect.IsKnown(a.Path) {
			rows = append(rows, p.access(a, a.Path))
		}
	}
	return unique(append(rows, p.unknownCode()...))
}

// unknownCode lists what the call runs that could not be seen into.
func (p *page) unknownCode() (rows []string) {
	for _, gap := range p.Unfollowed {
		why := prose.Escape(shorten(p.Show(gap.Detail), rowSize))
		rows = append(rows, fmt.Sprintf("%-6s %s", "run", p.spell(gap.Command))+p.remark(why))
	}
	for _, gap := range p.Gaps {
		if gap.Kind == effect.UnknownProgram || gap.Kind == effect.UnknownCode {
			text := cmp.Or(p.raw(gap.Place), p.Tool.Name)
			rows = append(rows, fmt.Sprintf("%-6s %s", "run", prose.Escape(shorten(text, rowSize))))
		}
	}
	return rows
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
