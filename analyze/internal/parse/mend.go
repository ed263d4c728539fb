package parse

import "mvdan.cc/sh/v3/syntax"

// A mender moves a tree from the respelt text onto the text as given, puts the
// subtrees in, and checks its depth.
type mender struct {
	*reader
	respelt *source
	waiting map[int]syntax.Node                 // subtrees, by offset in the reader's text
	path    []level                             // the nodes above the one being visited
	swaps   map[syntax.WordPart]syntax.WordPart // subtrees that wait for their word to be finished
}

type level struct {
	node    syntax.Node
	depth   int
	subtree syntax.Node
}

// mend reports whether the grammar found every stand-in where r left it.
func (r *reader) mend(tree syntax.Node, respelt *source) bool {
	// Most text needs no edit, and is too short to nest deeply.
	if respelt.parent == nil && !r.zsh && !r.defines && r.pieces <= maxDepth/2 {
		return true
	}
	m := mender{reader: r, respelt: respelt, path: make([]level, 1, 16)}
	m.path[0].depth = r.depth
	if len(r.subtrees) > 0 {
		m.waiting = make(map[int]syntax.Node, len(r.subtrees))
		for _, g := range r.subtrees {
			m.waiting[g.at] = g.node
		}
	}
	syntax.Walk(tree, m.visit)
	return len(m.waiting) == 0 && r.err == nil
}

func (m *mender) visit(node syntax.Node) bool {
	above := m.path[len(m.path)-1]
	if node == nil {
		m.path = m.path[:len(m.path)-1]
		m.finish(above)
		return true
	}
	here := level{node: node, depth: above.depth, subtree: m.subtreeFor(node)}
	if m.respelt.parent != nil {
		m.move(node)
	}
	// The grammar has zsh's nameless function in bash too, and edits can leave an empty ().
	if decl, ok := node.(*syntax.FuncDecl); ok && decl.Name == nil && !m.zsh {
		m.fail(&Error{Offset: int(decl.Pos().Offset()), Cause: "these parentheses hold no command", Hint: plainerHint})
		return false
	}
	if nests(node, above.node) {
		here.depth++
		if here.depth > maxDepth {
			m.fail(tooDeep(m.givenOffset(m.start)))
			return false
		}
	}
	m.path = append(m.path, here)
	return true
}

// nests reports whether node is a level deeper than its parent.
func nests(node, parent syntax.Node) bool {
	switch node.(type) {
	case *syntax.IfClause:
		_, isElse := parent.(*syntax.IfClause)
		return !isElse
	case *syntax.Subshell, *syntax.Block, *syntax.WhileClause, *syntax.ForClause, *syntax.RepeatClause, *syntax.CaseClause,
		*syntax.FuncDecl, *syntax.TimeClause, *syntax.CmdSubst, *syntax.ParamExp,
		*syntax.BinaryArithm, *syntax.UnaryArithm, *syntax.ParenArithm,
		*syntax.BinaryTest, *syntax.UnaryTest, *syntax.ParenTest:
		return true
	}
	return false
}

// subtreeFor returns the subtree that node is the stand-in of, if any.
func (m *mender) subtreeFor(node syntax.Node) syntax.Node {
	if len(m.waiting) == 0 {
		return nil
	}
	var pos syntax.Pos
	switch node := node.(type) {
	case *syntax.CmdSubst:
		pos = node.Left
	case *syntax.Redirect:
		pos = node.OpPos
	case *syntax.TimeClause:
		pos = node.Time
	default:
		return nil
	}
	at := m.respelt.up(int(pos.Offset()))
	subtree := m.waiting[at]
	delete(m.waiting, at)
	return subtree
}

// finish changes a node once all below it has been visited, so that no subtree
// is moved a second time.
func (m *mender) finish(done level) {
	parent := m.path[len(m.path)-1].node
	switch subtree := done.subtree.(type) {
	case *syntax.Redirect:
		standIn := done.node.(*syntax.Redirect)
		standIn.Op, standIn.Word, standIn.Hdoc = subtree.Op, subtree.Word, subtree.Hdoc
	case *syntax.CmdSubst:
		done.node.(*syntax.CmdSubst).Stmts = subtree.Stmts
	case *syntax.CoprocClause:
		standIn := done.node.(*syntax.TimeClause)
		if standIn.Stmt != nil {
			subtree.Stmt = standIn.Stmt
			parent.(*syntax.Stmt).Cmd = subtree
		}
	case *syntax.ProcSubst:
		standIn := done.node.(*syntax.CmdSubst)
		subtree.OpPos, subtree.Rparen, subtree.Stmts = standIn.Left, standIn.Right, standIn.Stmts
		if m.swaps == nil {
			m.swaps = make(map[syntax.WordPart]syntax.WordPart)
		}
		m.swaps[standIn] = subtree
	}
	if word, ok := done.node.(*syntax.Word); ok && len(m.swaps) > 0 {
		for i, part := range word.Parts {
			if swap, ok := m.swaps[part]; ok {
				word.Parts[i] = swap
			}
		}
	}
	if st, ok := done.node.(*syntax.Stmt); ok && m.defines {
		m.endFunction(st)
	}
	if m.zsh {
		m.fromZsh(done.node)
	}
}

// endFunction ends a function's definition where its body does. The grammar
// takes all of "{ a; } && b" for the body, and so into one link of a list around it.
func (m *mender) endFunction(st *syntax.Stmt) {
	switch cmd := st.Cmd.(type) {
	case *syntax.FuncDecl:
		if first := firstLink(cmd.Body, true); first != nil {
			definition := statement(cmd)
			st.Cmd, st.Background = cmd.Body.Cmd, st.Background || cmd.Body.Background
			cmd.Body, first.X = first.X, definition
			if m.zsh {
				m.fromZsh(definition)
			}
		}
	case *syntax.BinaryCmd:
		if first := firstLink(cmd.Y, isPipe(cmd)); first != nil {
			st.Cmd, cmd.Y, first.X = cmd.Y.Cmd, first.X, statement(cmd)
		}
	}
}

// firstLink returns the leftmost && or || of a list, or with pipes its leftmost operator of any kind.
func firstLink(st *syntax.Stmt, pipes bool) (first *syntax.BinaryCmd) {
	for st != nil {
		link, ok := st.Cmd.(*syntax.BinaryCmd)
		if !ok || isPipe(link) && !pipes {
			break
		}
		first, st = link, link.X
	}
	return first
}

func isPipe(link *syntax.BinaryCmd) bool { return link.Op == syntax.Pipe || link.Op == syntax.PipeAll }

func position(offset int) syntax.Pos { return syntax.NewPos(uint(offset), 1, 1) }

// shift moves positions onto the text as given.
func (m *mender) shift(positions ...*syntax.Pos) {
	for _, p := range positions {
		if p.IsValid() {
			*p = position(min(m.respelt.givenOffset(int(p.Offset())), m.size-1))
		}
	}
}

// move shifts the positions of node, if it is one that has a place, and restores the bytes of its text.
func (m *mender) move(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.Lit:
		end := m.respelt.givenOffset(max(int(n.ValueEnd.Offset())-1, 0)) + 1
		m.shift(&n.ValuePos)
		n.ValueEnd = position(max(min(end, m.size), int(n.ValuePos.Offset())))
		n.Value = restoreBytes(n.Value)
	case *syntax.SglQuoted:
		m.shift(&n.Left, &n.Right)
		n.Value = restoreBytes(n.Value)
	case *syntax.DblQuoted:
		m.shift(&n.Left, &n.Right)
	case *syntax.Redirect:
		m.shift(&n.OpPos)
	case *syntax.ParamExp:
		if n.Short && n.Index != nil && n.Dollar.IsValid() {
			// Its end would be reckoned from the index, which may have gained quotes.
			n.Short, n.Rbrace = false, n.Index.End()
		}
		m.shift(&n.Dollar, &n.Rbrace)
	case *syntax.CmdSubst:
		m.shift(&n.Left, &n.Right)
	case *syntax.ProcSubst:
		m.shift(&n.OpPos, &n.Rparen)
	case *syntax.WordIter:
		m.shift(&n.InPos, &n.Lparen, &n.Rparen)
	case *syntax.FuncDecl:
		m.shift(&n.Position)
	case *syntax.ArrayExpr:
		m.shift(&n.Lparen, &n.Rparen)
	case *syntax.ArithmExp:
		m.shift(&n.Left, &n.Right)
	}
}
