package analyze

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// list runs statements in turn.
func (in *interp) list(stmts []*syntax.Stmt) outcome {
	o := in.either()
	for i, st := range stmts {
		if i > 0 {
			in.state = in.after(o)
		}
		o = in.stmt(st)
	}
	return o
}

// exitsOnFailure reports whether set -e ends the shell if st fails.
func (in *interp) exitsOnFailure(st *syntax.Stmt) bool {
	_, simple := st.Cmd.(*syntax.CallExpr)
	return simple && !in.tested && in.isAlwaysOn("errexit")
}

func (in *interp) stmt(st *syntax.Stmt) outcome {
	if st == nil {
		return in.either()
	}
	if in.reach == never || !in.descend() {
		return outcome{nowhere, nowhere}
	}
	defer in.ascend()
	switch {
	case st.Background:
		return in.background(func() outcome { return in.redirected(st) })
	case st.Negated:
		return in.condition(func() outcome { return in.redirected(st) }).negated()
	}
	o := in.redirected(st)
	if o.ok != o.fail && o.ok.reach == live && in.exitsOnFailure(st) {
		o.fail = o.fail.atMost(unlikely)
	}
	return o
}

// redirected runs a statement's command with its redirections.
func (in *interp) redirected(st *syntax.Stmt) outcome {
	switch cmd := st.Cmd.(type) {
	case nil:
		return in.each(func() outcome { return in.simple(st, new(syntax.CallExpr)) })
	case *syntax.CallExpr:
		return in.each(func() outcome { return in.simple(st, cmd) })
	}
	if len(st.Redirs) == 0 {
		return in.compound(st.Cmd)
	}
	return in.each(func() outcome {
		r := in.redirect(st.Redirs, nil)
		return in.restore(r, in.compound(st.Cmd))
	})
}

// compound runs any command but a simple one.
func (in *interp) compound(cmd syntax.Command) outcome {
	switch cmd := cmd.(type) {
	case *syntax.Block:
		return in.list(cmd.Stmts)
	case *syntax.Subshell:
		return in.subshell(func() outcome { return in.list(cmd.Stmts) })
	case *syntax.BinaryCmd:
		if isPipe(cmd.Op) {
			return in.pipeline(cmd)
		}
		return in.andOr(cmd)
	case *syntax.IfClause:
		return in.ifClause(cmd)
	case *syntax.CaseClause:
		return in.caseClause(cmd)
	case *syntax.ForClause:
		return in.forClause(cmd)
	case *syntax.WhileClause:
		return in.whileClause(cmd)
	case *syntax.FuncDecl:
		return in.define(cmd)
	case *syntax.DeclClause:
		return in.each(func() outcome { return in.declClause(cmd) })
	case *syntax.TestClause:
		return in.each(func() outcome { return in.testClause(cmd) })
	case *syntax.ArithmCmd:
		return in.calculate(cmd.X)
	case *syntax.TimeClause:
		return in.stmt(cmd.Stmt)
	case *syntax.CoprocClause:
		return in.background(func() outcome {
			in.feed(&input{text: effect.Unknown})
			return in.stmt(cmd.Stmt)
		})
	}
	in.gap(effect.Gap{Kind: effect.BadSyntax, Detail: "this form of command is not bash", Place: in.place(cmd)})
	return in.either()
}

// condition runs something whose status is tested.
func (in *interp) condition(run func() outcome) outcome {
	tested := in.tested
	in.tested = true
	o := run()
	in.tested = tested
	return o
}

func isPipe(op syntax.BinCmdOperator) bool { return op == syntax.Pipe || op == syntax.PipeAll }

// chain returns the links of a pipeline or an and-or list from the left. The
// parser nests them as deep as they are long, which recursion would not survive.
func chain(last *syntax.BinaryCmd, links []*syntax.BinaryCmd) []*syntax.BinaryCmd {
	for link := last; link != nil; {
		links = append(links, link)
		x := link.X
		link, _ = x.Cmd.(*syntax.BinaryCmd)
		if link != nil && (isPipe(link.Op) != isPipe(last.Op) || x.Negated || len(x.Redirs) > 0) {
			break
		}
	}
	slices.Reverse(links)
	return links
}

func (in *interp) andOr(cmd *syntax.BinaryCmd) outcome {
	links := chain(cmd, make([]*syntax.BinaryCmd, 0, 8))
	tested := in.tested
	in.tested = true
	// Where || supplies a fallback, a command that fails is taken to print nothing.
	fallback := in.sink.isRead && slices.ContainsFunc(links, func(link *syntax.BinaryCmd) bool { return link.Op == syntax.OrStmt })
	run := func(st *syntax.Stmt) outcome {
		before := in.out
		o := in.stmt(st)
		if fallback && in.tested && o.ok.reach == live {
			o.fail.out = before
		}
		return o
	}
	o := run(links[0].X)
	for i, link := range links {
		in.tested = tested || i < len(links)-1
		if link.Op == syntax.AndStmt {
			in.state, o.ok = o.ok, nowhere
		} else {
			in.state, o.fail = o.fail, nowhere
		}
		o = in.joinOutcomes(o, run(link.Y))
	}
	return o
}

func (in *interp) ifClause(clause *syntax.IfClause) outcome {
	result := outcome{nowhere, nowhere}
	for ; clause != nil; clause = clause.Else {
		cond := in.decided(true)
		if len(clause.Cond) > 0 {
			cond = in.condition(func() outcome { return in.list(clause.Cond) })
		}
		in.state = cond.ok
		result = in.joinOutcomes(result, in.list(clause.Then))
		in.state = cond.fail
	}
	return in.joinOutcomes(result, in.either())
}

func (in *interp) caseClause(clause *syntax.CaseClause) outcome {
	result := outcome{nowhere, nowhere}
	unmatched, fallen := in.state, nowhere
	for i, item := range clause.Items {
		in.state = unmatched
		match := in.each(func() outcome { return in.caseMatch(clause.Word, item.Patterns) })
		in.state, unmatched, fallen = in.join(match.ok, fallen), match.fail, nowhere
		o := in.list(item.Stmts)
		switch {
		case item.Op == syntax.Break || i == len(clause.Items)-1:
			result = in.joinOutcomes(result, o)
		case item.Op == syntax.Fallthrough:
			fallen = in.after(o)
		default:
			unmatched = in.join(unmatched, in.after(o))
		}
	}
	in.state = unmatched
	if len(clause.Items) == 0 {
		return in.expandOnly(clause.Word)
	}
	return in.joinOutcomes(result, in.either())
}

// expandOnly expands a word for the sake of its substitutions.
func (in *interp) expandOnly(w *syntax.Word) outcome {
	return in.each(func() outcome {
		in.literal(w)
		return in.either()
	})
}
