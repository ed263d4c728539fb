package find

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/regex"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
	"github.com/bulkhead/bulkhead/paths"
)

// A node is an operator, test or action of find's expression.
type node struct {
	name     string       // "-a", "-o", "," or "!" for an operator
	at       effect.Place // of a test's or action's name
	args     []effect.Word
	children []*node
	test     func(*paths.Entry) truth.Value // nil is always true
	narrow   bool                           // it tests name, path, age or emptiness
}

func (f *finder) peek() string {
	if len(f.rest) == 0 {
		return ""
	}
	return f.rest[0].Text
}

func (f *finder) next() (w effect.Word) {
	if len(f.rest) > 0 {
		w, f.rest = f.rest[0], f.rest[1:]
	}
	return w
}

// parse reads the expression, and adds the -print that is implied where it has no action.
func (f *finder) parse() {
	f.root = f.operator(0, 0)
	if len(f.actions) == 0 {
		f.actions = []*node{{name: "-print"}}
		f.root = &node{name: "-a", children: []*node{f.root, f.actions[0]}}
	}
}

// operator reads a run of operands joined by the operator of one level of precedence.
func (f *finder) operator(level, depth int) *node {
	operators := [...]string{",", "-o -or", "-a -and"}
	if level == len(operators) {
		return f.operand(depth)
	}
	name, _, _ := strings.Cut(operators[level], " ")
	children := []*node{f.operator(level+1, depth)}
	for len(f.rest) > 0 && !f.tooDeep {
		if program.HasField(operators[level], f.peek()) {
			f.next()
		} else if name != "-a" || program.HasField(", -o -or )", f.peek()) {
			break
		}
		children = append(children, f.operator(level+1, depth))
	}
	if len(children) == 1 {
		return children[0]
	}
	return &node{name: name, children: children}
}

func (f *finder) operand(depth int) *node {
	if depth > maxExpression {
		f.tooDeep = true
		return &node{}
	}
	switch w := f.next(); w.Text {
	case "!", "-not":
		return &node{name: "!", children: []*node{f.operand(depth + 1)}}
	case "(":
		defer f.next()
		return f.operator(0, depth+1)
	case "":
		return &node{}
	default:
		n := f.primary(w.Text)
		n.at = w.Place
		return n
	}
}

func (f *finder) primary(name string) *node {
	n := &node{name: name}
	switch name {
	case "-maxdepth", "-mindepth":
		if depth, err := strconv.Atoi(f.next().Text); err == nil && name == "-maxdepth" {
			f.maxDepth = depth
		} else if err == nil {
			f.minDepth = depth
		}
	case "-depth", "-d":
		if _, err := strconv.Atoi(f.peek()); err == nil { // BSD's test
			is := compareNumber(f.next().Text)
			n.test = func(e *paths.Entry) truth.Value { return is(float64(e.Depth)) }
		} else {
			f.depthFirst = true
		}
	case "-follow":
		f.links, f.rootLinks = true, true
	case "-regextype":
		switch kind := f.next().Text; {
		case strings.Contains(kind, "egrep"), strings.Contains(kind, "extended"), strings.Contains(kind, "awk"):
			f.syntax = regex.Extended
		case kind != "emacs" && kind != "findutils-default":
			f.syntax = regex.Basic
		}
	case "-prune":
		f.prunes = true
	case "-true", "-quit", "-xdev", "-mount", "-daystart", "-noleaf", "-nowarn", "-warn", "-ignore_readdir_race":
	case "-delete", "-print", "-print0", "-ls", "-printf", "-fprint", "-fprint0", "-fls", "-fprintf":
		f.depthFirst = f.depthFirst || name == "-delete"
		if strings.HasPrefix(name, "-f") {
			n.args = append(n.args, f.next())
		}
		if strings.HasSuffix(name, "printf") {
			n.args = append(n.args, f.next())
		}
		f.actions = append(f.actions, n)
	case "-exec", "-execdir", "-ok", "-okdir":
		end := 0
		for end < len(f.rest) && f.rest[end].Text != ";" && (f.rest[end].Text != "+" || end == 0 || f.rest[end-1].Text != "{}") {
			end++
		}
		n.args, f.rest = f.rest[:end], f.rest[end:]
		if f.next().Text != "+" {
			n.test, n.narrow = undecided, true
		}
		f.actions = append(f.actions, n)
	default:
		f.readTest(n)
	}
	return n
}

// A visit is the evaluation of the expression for one file.
type visit struct {
	entry   *paths.Entry
	action  *node
	reached bool // the action may be applied
	pruned  bool // -prune is sure to be
}

// visitFile evaluates the whole expression for a file, and watches for the action.
func (f *finder) visitFile(e *paths.Entry, action *node) visit {
	v := visit{entry: e, action: action}
	v.eval(f.root, true)
	return v
}

// eval returns what the node may yield. sure is false where it may not be evaluated at all.
func (v *visit) eval(n *node, sure bool) (result truth.Value) {
	switch n.name {
	case "!":
		return v.eval(n.children[0], sure).Not()
	case ",":
		for _, child := range n.children {
			result = v.eval(child, sure)
		}
		return result
	case "-a", "-o":
		goOn := truth.Of(n.name == "-a")
		result = goOn
		for _, child := range n.children {
			if t := v.eval(child, sure && result == goOn); t == goOn.Not() {
				return t
			} else if t != goOn {
				result = truth.Maybe
			}
		}
		return result
	case "-prune":
		v.pruned = v.pruned || sure
	}
	v.reached = v.reached || n == v.action
	if n.test == nil {
		return truth.Yes
	}
	return n.test(v.entry)
}

// narrows reports whether the node being true, the node being false, and the
// action being reached each depend on a narrowing test. given says whether
// reaching the node does.
func (n *node) narrows(action *node, given bool) (ifTrue, ifFalse, atAction bool) {
	switch n.name {
	case "!":
		ifFalse, ifTrue, atAction = n.children[0].narrows(action, given)
		return ifTrue, ifFalse, atAction
	case "-a", "-o", ",":
		stops := true
		for _, child := range n.children {
			goesOn, stop, at := child.narrows(action, given)
			if n.name == "-o" {
				goesOn, stop = stop, goesOn
			}
			given, stops, atAction = goesOn && n.name != ",", stops && stop, atAction || at
		}
		if n.name == "-o" {
			return stops, given, atAction
		}
		return given, stops, atAction
	}
	// What is always true is never false, narrowly or not.
	return given || n.narrow, given || n.narrow || n.test == nil, n == action && given
}

// names adds the patterns that the expression looks for, leaving out those that it avoids.
func (n *node) names(names []string, negated bool) []string {
	isPrune := func(n *node) bool { return n.name == "-prune" }
	switch {
	case (n.name == "-name" || n.name == "-iname") && !negated:
		return append(names, n.args[0].Text)
	case n.name == "-a" && len(n.children) > 0 && isPrune(n.children[len(n.children)-1]) && !slices.ContainsFunc(n.children, isPrint):
		return names
	}
	for _, child := range n.children {
		names = child.names(names, negated != (n.name == "!"))
	}
	return names
}

func isPrint(n *node) bool { return strings.HasPrefix(n.name, "-print") }
