package analyze

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/parse"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
)

// A number is the result of arithmetic. The zero number is unknown.
type number struct {
	value int
	known bool
}

func exactly(n int) number { return number{n, true} }

func (n number) String() string {
	if !n.known {
		return effect.Unknown
	}
	return strconv.Itoa(n.value)
}

// calculate is ((…)).
func (in *interp) calculate(expr syntax.ArithmExpr) outcome {
	return in.each(func() outcome {
		in.choices.onlyText = true
		if n := in.arithm(expr); n.known && expr != nil {
			return in.branch(truth.Of(n.value != 0))
		}
		return in.either()
	})
}

func (in *interp) arithm(expr syntax.ArithmExpr) number {
	if expr == nil {
		return exactly(0)
	}
	if !in.descend() {
		return number{}
	}
	defer in.ascend()
	switch expr := expr.(type) {
	case *syntax.Word:
		return in.arithmText(effect.Word{Text: in.literal(expr), Place: in.place(expr)})
	case *syntax.ParenArithm:
		return in.arithm(expr.X)
	case *syntax.UnaryArithm:
		return in.unaryArithm(expr)
	case *syntax.BinaryArithm:
		return in.binaryArithm(expr)
	}
	return number{}
}

// arithmText evaluates a string, as bash does with any value used as a number.
// A subscript in it can run commands.
func (in *interp) arithmText(w effect.Word) number {
	s := strings.TrimSpace(w.Text)
	if n := numeral(s); n.known {
		return n
	}
	if !in.descend() {
		return number{}
	}
	defer in.ascend()
	if syntax.ValidName(s) {
		// Variables can name each other in a ring, which bash gives up on too.
		if in.depth > maxDepth/2 {
			return number{}
		}
		return in.arithmText(w.With(in.underAssumption(in.use(s).first())))
	}
	if !strings.ContainsAny(s, "+-*/%=<>&|^!~?,[(`") {
		return number{}
	}
	source := in.source
	in.source = draft.Code(w.Place, s)
	defer func() { in.source = source }()
	expr, err := parse.Arithm(s)
	if bad, ok := errors.AsType[*parse.Error](err); ok && bad.Limit {
		in.gap(syntaxGap(in.source, bad))
	}
	if word, ok := expr.(*syntax.Word); ok {
		// One operand: a[i], or the substitutions of text that is no arithmetic.
		if result := in.literal(word); err == nil && result != s {
			return in.arithmText(w.With(result))
		}
		return number{}
	}
	if err != nil {
		return number{}
	}
	return in.arithm(expr)
}

// numeral reads a number such as 12, 0x1f or 10#08. Empty text is 0.
func numeral(s string) number {
	base := 0
	if prefix, digits, ok := strings.Cut(s, "#"); ok && onlyDigits(prefix) {
		base, _ = strconv.Atoi(prefix)
		s = digits
	}
	if n, err := strconv.ParseInt(s, base, 64); err == nil || s == "" {
		return exactly(int(n))
	}
	return number{}
}

func (in *interp) unaryArithm(expr *syntax.UnaryArithm) number {
	n := in.arithm(expr.X)
	old := n
	switch expr.Op {
	case syntax.Minus:
		n.value = -n.value
	case syntax.BitNegation:
		n.value = ^n.value
	case syntax.Not:
		n.value = bit(n.value == 0)
	case syntax.Inc, syntax.Dec:
		if expr.Op == syntax.Inc {
			n.value++
		} else {
			n.value--
		}
		in.assignNumber(expr.X, n)
		if expr.Post {
			return old
		}
	}
	return n
}

func (in *interp) binaryArithm(expr *syntax.BinaryArithm) number {
	op := expr.Op.String()
	if expr.Op == syntax.Assgn {
		n := in.arithm(expr.Y)
		in.assignNumber(expr.X, n)
		return n
	}
	x := in.arithm(expr.X)
	isCertain := x.known && !in.hasGuessed()
	if arms, ok := expr.Y.(*syntax.BinaryArithm); ok && expr.Op == syntax.TernQuest {
		if isCertain && x.value != 0 || !isCertain && in.chooseBool() {
			return in.arithm(arms.X)
		}
		return in.arithm(arms.Y)
	}
	if decides := op == "&&" && x.value == 0 || op == "||" && x.value != 0; decides && isCertain {
		return exactly(bit(x.value != 0))
	}
	y := in.arithm(expr.Y)
	assigns := strings.HasSuffix(op, "=") && !isComparison(op)
	if assigns {
		op = strings.TrimSuffix(op, "=")
	}
	var n number
	if x.known && y.known {
		n = apply(op, x.value, y.value)
	}
	if assigns {
		in.assignNumber(expr.X, n)
	}
	return n
}

func apply(op string, x, y int) number {
	switch {
	case op == "+":
		return exactly(x + y)
	case op == "-":
		return exactly(x - y)
	case op == "*":
		return exactly(x * y)
	case op == "/" && y != 0:
		return exactly(x / y)
	case op == "%" && y != 0:
		return exactly(x % y)
	case op == ",":
		return exactly(y)
	case op == "&&":
		return exactly(bit(x != 0 && y != 0))
	case op == "||":
		return exactly(bit(x != 0 || y != 0))
	case isComparison(op):
		return exactly(bit(compare(op, x, y)))
	}
	return number{} // bits and powers hardly ever name a file
}

// comparisons lists each comparison in arithmetic's spelling, then in test's.
var comparisons = [...]string{"==", "!=", "<", "<=", ">", ">=", "-eq", "-ne", "-lt", "-le", "-gt", "-ge"}

func isComparison(op string) bool { return slices.Contains(comparisons[:], op) }

func compare(op string, x, y int) bool {
	results := [...]bool{x == y, x != y, x < y, x <= y, x > y, x >= y}
	return results[slices.Index(comparisons[:], op)%len(results)]
}

func bit(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (in *interp) assignNumber(to syntax.ArithmExpr, n number) {
	w, ok := to.(*syntax.Word)
	if !ok || len(w.Parts) != 1 {
		return
	}
	if pe, ok := w.Parts[0].(*syntax.ParamExp); ok && pe.Index != nil && pe.Param != nil {
		in.assignText(target{pe.Param.Value, in.subscript(in.lookup(pe.Param.Value), pe.Index), true}, n.String())
	} else if name := in.literal(w); syntax.ValidName(name) {
		in.assignText(target{name: name}, n.String())
	}
}

func (in *interp) let(c *program.Call) outcome {
	for _, w := range c.Operands {
		in.arithmText(w)
	}
	return in.either()
}
