package analyze

import (
	"math/bits"
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/program"
	"github.com/bulkhead/bulkhead/paths"
)

// A truth is what is known of a test's result.
type truth uint8

const (
	no truth = iota
	maybe
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

func (t truth) not() truth { return yes - t }

// verdict turns a test's result into an outcome. What either branch does
// counts, whatever the result, with one exception: a loop's item takes only the
// branch that it matches, or a loop that skips README.md would be said to delete it.
func (in *interp) verdict(t truth) outcome {
	if t != maybe && in.choices.sawItem && in.iterating {
		return in.decided(t == yes)
	}
	return in.expected(t)
}

// expected is an outcome in which both branches count, but the state of the
// one that t rules out gives way to the other's.
func (in *interp) expected(t truth) outcome {
	switch t {
	case yes:
		return outcome{in.state, in.atMost(unlikely)}
	case no:
		return outcome{in.atMost(unlikely), in.state}
	}
	return in.either()
}

// constant returns the result of a command that always has the same one.
func constant(name string) truth {
	switch name {
	case "true", ":":
		return yes
	case "false":
		return no
	}
	return maybe
}

func (in *interp) caseMatch(subject *syntax.Word, patterns []*syntax.Word) outcome {
	in.choices.loose = true
	s, t := in.literal(subject), no
	in.markInert(subject)
	for _, p := range patterns {
		in.markInert(p)
		t = max(t, in.matches(in.pattern(p), s))
	}
	return in.verdict(t)
}

func (in *interp) matches(pattern, s string) truth {
	switch {
	case pattern == "*":
		return yes
	case !effect.IsKnown(pattern) || !effect.IsKnown(s) || in.vars.get(keyOption+"nocasematch") != nil:
		return maybe
	}
	return truthOf(in.match(pattern, s))
}

func (in *interp) testClause(clause *syntax.TestClause) outcome {
	in.choices.loose = true
	return in.verdict(in.test(clause.X))
}

func (in *interp) test(expr syntax.TestExpr) truth {
	if !in.descend() {
		return maybe
	}
	defer in.ascend()
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		return in.test(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return in.test(expr.X).not()
		}
		if measuresText(expr.Op.String()) {
			in.markInert(expr.X)
		}
		return in.unaryTest(expr.Op.String(), in.operand(expr.X))
	case *syntax.BinaryTest:
		return in.binaryTest(expr)
	}
	return in.unaryTest("-n", in.operand(expr))
}

func (in *interp) binaryTest(expr *syntax.BinaryTest) truth {
	if comparesText(expr.Op.String()) {
		in.markInert(expr.X, expr.Y)
	}
	switch expr.Op {
	case syntax.AndTest:
		return min(in.test(expr.X), in.test(expr.Y))
	case syntax.OrTest:
		return max(in.test(expr.X), in.test(expr.Y))
	case syntax.TsMatch, syntax.TsMatchShort, syntax.TsNoMatch:
		if pattern, ok := expr.Y.(*syntax.Word); ok {
			s := in.operand(expr.X).Text
			t := in.matches(in.pattern(pattern), s)
			if expr.Op == syntax.TsNoMatch {
				return t.not()
			}
			return t
		}
	case syntax.TsReMatch:
		if pattern, ok := expr.Y.(*syntax.Word); ok {
			s := in.operand(expr.X).Text
			return in.matchRegex(in.expandWhole(pattern, asText).regex(), s)
		}
	case syntax.TsEql, syntax.TsNeq, syntax.TsLeq, syntax.TsGeq, syntax.TsLss, syntax.TsGtr:
		if x, y := in.arithmText(in.operand(expr.X)), in.arithmText(in.operand(expr.Y)); x.known && y.known {
			return truthOf(compare(expr.Op.String(), x.value, y.value))
		}
		return maybe
	}
	in.operand(expr.X)
	in.operand(expr.Y)
	return maybe
}

// matchRegex is =~, which also sets BASH_REMATCH.
func (in *interp) matchRegex(pattern, s string) truth {
	const longestSubject = 4096
	in.set("BASH_REMATCH", value{})
	if len(s) > longestSubject || !effect.IsKnown(s) || in.vars.get(keyOption+"nocasematch") != nil {
		return maybe
	}
	re := program.ExtendedRegex(pattern)
	if re == nil || !in.spend(commandSteps+len(pattern)*len(s)/bytesPerStep) {
		return maybe
	}
	groups := re.FindStringSubmatch(s)
	for _, group := range groups {
		in.fx.HideDerived(s, group)
	}
	in.set("BASH_REMATCH", array(groups))
	return truthOf(groups != nil)
}

func (in *interp) operand(expr syntax.TestExpr) effect.Word {
	if w, ok := expr.(*syntax.Word); ok {
		return effect.Word{Text: in.literal(w), Place: in.place(w)}
	}
	in.test(expr)
	return effect.Word{Text: effect.Unknown}
}

func (in *interp) unaryTest(op string, w effect.Word) truth {
	switch {
	case op == "-v":
		in.target(w) // a subscript in the name is evaluated
	case !effect.IsKnown(w.Text):
	case op == "-n":
		return truthOf(w.Text != "")
	case op == "-z":
		return truthOf(w.Text == "")
	case in.choices.sawItem && w.Text != "":
		return in.fileTest(op, w.Text)
	}
	return maybe
}

// fileTest knows what an existing file is. One that is missing may have been
// made by a program that the analysis cannot see into.
func (in *interp) fileTest(op, name string) truth {
	c := in.newCall(nil, effect.Place{})
	isLink := op == "-L" || op == "-h"
	switch targets := c.Resolve(name, !isLink); {
	case len(targets) > 1, bits.OnesCount8(uint8(targets[0].Kind)) > 1, targets[0].Kind == paths.Missing:
		return maybe
	case isLink:
		return truthOf(targets[0].Kind == paths.Link)
	case op == "-f":
		return truthOf(targets[0].Kind == paths.File)
	case op == "-d":
		return truthOf(targets[0].Kind == paths.Dir)
	}
	return maybe
}

// testBuiltin is what is known of test and [, given the words between the brackets.
func (in *interp) testBuiltin(args []effect.Word) truth {
	switch len(args) {
	case 2:
		return in.unaryTest(args[0].Text, args[1])
	case 3:
		a, op, b := args[0].Text, args[1].Text, args[2].Text
		if (op == "=" || op == "==" || op == "!=") && effect.IsKnown(a) && effect.IsKnown(b) {
			return truthOf((a == b) == (op != "!="))
		}
		x, xErr := strconv.Atoi(a)
		y, yErr := strconv.Atoi(b)
		if xErr == nil && yErr == nil && isComparison(op) && op[0] == '-' {
			return truthOf(compare(op, x, y))
		}
	}
	if len(args) > 2 && len(args) <= 4 && args[0].Text == "!" {
		return in.testBuiltin(args[1:]).not()
	}
	return maybe
}

// The operands of these tests are only data. Those of the others name files or are evaluated.
func comparesText(op string) bool { return op == "=" || op == "==" || op == "!=" || op == "=~" }
func measuresText(op string) bool { return op == "-n" || op == "-z" }
