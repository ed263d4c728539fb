package analyze

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

func (in *interp) caseMatch(subject *syntax.Word, patterns []*syntax.Word) outcome {
	in.choices.onlyText = true
	s, t := in.literal(subject), truth.No
	in.markInert(subject)
	for _, p := range patterns {
		in.markInert(p)
		t = max(t, in.matches(in.pattern(p), s))
	}
	return in.branch(t)
}

func (in *interp) matches(pattern, s string) truth.Value {
	switch {
	case pattern == "*":
		return truth.Yes
	case !effect.IsKnown(pattern) || !effect.IsKnown(s) || in.mayBeOn("nocasematch"):
		return truth.Maybe
	}
	return truth.Of(in.match(pattern, s))
}

func (in *interp) testClause(clause *syntax.TestClause) outcome {
	in.choices.onlyText = true
	test, _ := clause.X.(*syntax.UnaryTest)
	negated := test != nil && test.Op == syntax.TsNot
	if negated {
		test, _ = test.X.(*syntax.UnaryTest)
	}
	return in.branchOnFile(test != nil && test.Op != syntax.TsNot, negated, func() truth.Value { return in.test(clause.X) })
}

// branchOnFile is [interp.branch]. If the test is a single one, of whether a file is there, and
// could go either way, the file is missing where it fails: [ -f .env ] || cp a .env overwrites nothing.
func (in *interp) branchOnFile(isSingle, negated bool, test func() truth.Value) outcome {
	in.inDoubt = ""
	o := in.branch(test())
	absent := &o.fail
	if negated {
		absent = &o.ok
	}
	if isSingle && in.inDoubt != "" {
		absent.view = absent.view.Remove(in.inDoubt)
	}
	return o
}

func (in *interp) test(expr syntax.TestExpr) truth.Value {
	if !in.descend() {
		return truth.Maybe
	}
	defer in.ascend()
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		return in.test(expr.X)
	case *syntax.UnaryTest:
		if expr.Op == syntax.TsNot {
			return in.test(expr.X).Not()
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

func (in *interp) binaryTest(expr *syntax.BinaryTest) truth.Value {
	if comparesText(expr.Op.String()) {
		in.markInert(expr.X, expr.Y)
	}
	switch expr.Op {
	case syntax.AndTest, syntax.OrTest:
		switch x := in.test(expr.X); {
		case x == truth.Of(expr.Op == syntax.OrTest) && !in.hasGuessed():
			return x
		case expr.Op == syntax.OrTest:
			return max(x, in.test(expr.Y))
		default:
			return min(x, in.test(expr.Y))
		}
	case syntax.TsMatch, syntax.TsMatchShort, syntax.TsNoMatch:
		if pattern, ok := expr.Y.(*syntax.Word); ok {
			s := in.operand(expr.X).Text
			t := in.matches(in.pattern(pattern), s)
			if expr.Op == syntax.TsNoMatch {
				return t.Not()
			}
			return t
		}
	case syntax.TsReMatch:
		if pattern, ok := expr.Y.(*syntax.Word); ok {
			s := in.operand(expr.X).Text
			in.markInert(pattern)
			return in.matchRegex(in.expandWhole(pattern, asText).regex(), s)
		}
	case syntax.TsEql, syntax.TsNeq, syntax.TsLeq, syntax.TsGeq, syntax.TsLss, syntax.TsGtr:
		if x, y := in.arithmText(in.operand(expr.X)), in.arithmText(in.operand(expr.Y)); x.known && y.known {
			return truth.Of(compare(expr.Op.String(), x.value, y.value))
		}
		return truth.Maybe
	}
	in.operand(expr.X)
	in.operand(expr.Y)
	return truth.Maybe
}

// matchRegex is =~, which also sets BASH_REMATCH.
func (in *interp) matchRegex(pattern, s string) truth.Value {
	const longestSubject = 4096
	in.set("BASH_REMATCH", value{})
	if len(s) > longestSubject || !effect.IsKnown(s) || in.mayBeOn("nocasematch") {
		return truth.Maybe
	}
	re := regex.Bash(pattern)
	if re == nil || !in.spend(commandSteps+len(pattern)*len(s)/bytesPerStep) {
		return truth.Maybe
	}
	groups := re.FindStringSubmatch(s)
	for _, group := range groups {
		in.fx.HideDerived(s, group)
	}
	in.set("BASH_REMATCH", array(groups))
	return truth.Of(groups != nil)
}

func (in *interp) operand(expr syntax.TestExpr) effect.Word {
	if w, ok := expr.(*syntax.Word); ok {
		return effect.Word{Text: in.literal(w), Place: in.place(w)}
	}
	in.test(expr)
	return effect.Word{Text: effect.Unknown}
}

func (in *interp) unaryTest(op string, w effect.Word) truth.Value {
	switch {
	case op == "-v":
		in.target(w) // a subscript in the name is evaluated
	case !effect.IsKnown(w.Text):
	case op == "-n":
		return truth.Of(w.Text != "")
	case op == "-z":
		return truth.Of(w.Text == "")
	case len(op) == 2 && op[0] == '-' && strings.Contains(fileTests, op[1:]):
		return in.fileTest(op, w.Text)
	}
	return truth.Maybe
}

// fileTests are the letters of the tests that fail for a missing file.
const fileTests = "abcdefghkprsuwxGLNOS"

// fileTest asks the disk. Once something unseen has run, a file may have come or
// gone, and it is only known that a file has not become a directory or the reverse.
func (in *interp) fileTest(op, name string) truth.Value {
	if name == "" {
		return truth.No
	}
	isLink := op == "-L" || op == "-h"
	c := in.newCall(nil, effect.Place{})
	targets, absolute := c.Resolve(name, !isLink), c.Path(name)
	isOfProcess := pathname.Within(absolute, "/dev") || pathname.Within(absolute, "/proc")
	if len(targets) != 1 || in.remote || isOfProcess || !effect.IsKnown(absolute) || bits.OnesCount8(uint8(targets[0].Kind)) != 1 {
		return truth.Maybe
	}
	if name[0] != '/' && in.attrs(keyDir)&guessed != 0 {
		in.guess()
	}
	t := truth.Maybe
	switch kind := targets[0].Kind; {
	case kind == paths.Missing && in.unseen:
	case kind == paths.Missing:
		t = truth.No
	case isLink:
		t = truth.Of(kind == paths.Link)
	case op == "-f":
		t = truth.Of(kind == paths.File)
	case op == "-d":
		t = truth.Of(kind == paths.Dir)
	case op == "-e":
		t = truth.Yes
	case op == "-s" && kind == paths.File && in.isDiskAsFound():
		if info, ok := files.Info(c, name); ok {
			t = truth.Of(info.Size() > 0)
		}
	}
	if (in.unseen || in.hasGuessed()) && targets[0].Kind == paths.File && (op == "-f" || op == "-e") {
		in.inDoubt = targets[0].Path
	}
	if in.unseen {
		return min(t, truth.Maybe)
	}
	return t
}

// testCommand is test and [.
func (in *interp) testCommand(c *program.Call) outcome {
	args := c.Words[1:]
	if c.Name == "[" {
		if len(args) == 0 || args[len(args)-1].Text != "]" {
			return in.either()
		}
		args = args[:len(args)-1]
	}
	for i := 1; i < len(args); i++ {
		op := args[i-1].Text
		args[i].Inert = comparesText(op) || measuresText(op)
		if comparesText(op) && i > 1 {
			args[i-2].Inert = true
		}
	}
	if len(args) == 2 && comparesText(args[0].Text) && effect.IsKnown(args[1].Text) {
		return in.branch(truth.No) // an error, as where the $x of [ $x = y ] is empty
	}
	negated := len(args) == 3 && args[0].Text == "!"
	return in.branchOnFile(len(args) == 2 || negated, negated, func() truth.Value { return in.testWords(args) })
}

// testWords is what is known of test and [, given the words between the brackets.
func (in *interp) testWords(args []effect.Word) truth.Value {
	const mostWords = 64
	if len(args) > mostWords || indexOf(args, "(") >= 0 {
		return truth.Maybe
	}
	// Among fewer words, these may be operands.
	if len(args) > 4 {
		if i := indexOf(args, "-o"); i > 0 {
			return max(in.testWords(args[:i]), in.testWords(args[i+1:]))
		}
		if i := indexOf(args, "-a"); i > 0 {
			return min(in.testWords(args[:i]), in.testWords(args[i+1:]))
		}
	}
	switch len(args) {
	case 0:
		return truth.No
	case 1:
		return in.unaryTest("-n", args[0])
	case 2:
		if args[0].Text == "!" {
			return in.unaryTest("-z", args[1])
		}
		return in.unaryTest(args[0].Text, args[1])
	case 3:
		a, op, b := args[0].Text, args[1].Text, args[2].Text
		if comparesText(op) && effect.IsKnown(a) && effect.IsKnown(b) {
			return truth.Of((a == b) == (op != "!="))
		}
		x, xErr := strconv.Atoi(a)
		y, yErr := strconv.Atoi(b)
		if xErr == nil && yErr == nil && isComparison(op) && op[0] == '-' {
			return truth.Of(compare(op, x, y))
		}
	}
	if len(args) > 2 && len(args) <= 4 && args[0].Text == "!" {
		return in.testWords(args[1:]).Not()
	}
	return truth.Maybe
}

func indexOf(words []effect.Word, text string) int {
	return slices.IndexFunc(words, func(w effect.Word) bool { return w.Text == text })
}

// The operands of these tests are only data. Those of the others name files, are
// evaluated, or stay in BASH_REMATCH.
func comparesText(op string) bool { return op == "=" || op == "==" || op == "!=" }
func measuresText(op string) bool { return op == "-n" || op == "-z" }
