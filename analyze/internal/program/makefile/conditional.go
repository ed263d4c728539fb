package makefile

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/scan"
)

// A conditional is an ifeq or the like, with its else branches, that has not ended yet.
type conditional struct {
	active    bool // lines are read
	taken     bool // no later branch can be
	undecided int  // how many of its tests could have gone either way
}

func (m *makefile) isSkipping() bool { return len(m.branch) > 0 && !m.branch[len(m.branch)-1].active }

// conditional reads a line of a conditional, and reports whether the text is one.
func (m *makefile) conditional(text string) bool {
	keyword, rest := cutTest(text)
	switch {
	case program.HasField("ifeq ifneq ifdef ifndef", keyword):
		m.branch = append(m.branch, conditional{taken: m.isSkipping()})
	case keyword != "else" && keyword != "endif":
		return false
	case len(m.branch) == 0:
		return true
	case keyword == "endif":
		m.branch = m.branch[:len(m.branch)-1]
		return true
	default:
		keyword, rest = cutTest(rest)
	}
	c := m.branch[len(m.branch)-1]
	c.active = !c.taken && (keyword == "" || m.passesTest(&c, keyword, rest))
	c.taken = c.taken || c.active
	m.branch[len(m.branch)-1] = c
	return true
}

func cutTest(text string) (keyword, rest string) {
	keyword, rest = scan.Until(text, " \t(")
	return keyword, strings.TrimSpace(rest)
}

// passesTest reports whether this pass takes the branch.
func (m *makefile) passesTest(c *conditional, keyword, operands string) bool {
	var holds, known bool
	assumed := m.assuming(func() {
		if strings.HasSuffix(keyword, "def") {
			text := m.lookUp(strings.TrimSpace(m.expand(operands))).Text
			holds, known = text != "", effect.IsKnown(text)
			return
		}
		left, right := splitComparison(operands)
		left, right = m.expand(left), m.expand(right)
		holds, known = left == right, effect.IsKnown(left+right)
	})
	holds = holds != strings.HasPrefix(keyword, "ifn")
	if known && len(assumed) == 0 {
		return holds
	}
	c.undecided++
	m.passes = max(m.passes, c.undecided+1)
	if c.undecided != m.pass {
		return holds
	}
	m.doubt(assumed)
	return !holds
}

// splitComparison takes apart (a,b) or "a" "b".
func splitComparison(text string) (left, right string) {
	if inner, ok := strings.CutPrefix(text, "("); ok {
		parts := append(splitArguments(strings.TrimSuffix(inner, ")"), 2), "")
		return strings.TrimSpace(parts[0]), strings.TrimSpace(parts[1])
	}
	if text != "" {
		left, right, _ = strings.Cut(text[1:], text[:1])
	}
	return left, strings.Trim(strings.TrimSpace(right), `"'`)
}
