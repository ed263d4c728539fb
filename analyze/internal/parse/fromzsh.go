package parse

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// fromZsh replaces what only zsh has, in node and its children, by bash's nearest form.
func (m *mender) fromZsh(node syntax.Node) {
	switch n := node.(type) {
	case *syntax.Stmt:
		n.Background, n.Disown = n.Background || n.Disown, false
		n.Cmd = commandFromZsh(n.Cmd)
	case *syntax.Redirect:
		switch n.Op {
		case syntax.AppClob:
			n.Op = syntax.AppOut
		case syntax.RdrAllClob:
			n.Op = syntax.RdrAll
		case syntax.AppAllClob:
			n.Op = syntax.AppAll
		}
	case *syntax.CallExpr:
		if len(n.Args) == 0 {
			break
		}
		// =ls is the path of ls.
		if lit, ok := n.Args[0].Parts[0].(*syntax.Lit); ok && len(lit.Value) > 1 {
			lit.Value = strings.TrimPrefix(lit.Value, "=")
		}
	case *syntax.CallArithm:
		m.noteHiddenCode(int(n.Pos().Offset()), "a function that is called here can run code", "work the number out in a command of its own")
	case *syntax.Assign:
		n.Index = indexFromZsh(n.Index)
	case *syntax.Word:
		n.Parts = m.partsFromZsh(n.Parts)
	case *syntax.DblQuoted:
		n.Parts = m.partsFromZsh(n.Parts)
	}
}

func commandFromZsh(cmd syntax.Command) syntax.Command {
	switch c := cmd.(type) {
	case *syntax.TryClause:
		return block(c.Try, c.Always)
	case *syntax.RepeatClause:
		count := &syntax.ArithmCmd{X: c.Count}
		loop := &syntax.WordIter{Name: lit(c.Count, "_"), InPos: c.Count.Pos(), Items: []*syntax.Word{word(lit(c.Count, "1")), word(lit(c.Count, "2"))}}
		return block(count, &syntax.ForClause{Loop: loop, Do: c.Do})
	case *syntax.ForClause:
		loop, ok := c.Loop.(*syntax.WordIter)
		if !ok {
			break
		}
		if loop.Lparen.IsValid() {
			loop.InPos = loop.Lparen
		}
		// With several names, each may be any of the items.
		if names := loop.Names; len(names) > 0 {
			loop.Name, loop.Names = names[0], nil
			others := new(syntax.CallExpr)
			for _, name := range names[1:] {
				value := &syntax.ParamExp{Dollar: name.Pos(), Rbrace: name.Pos(), Param: loop.Name}
				others.Assigns = append(others.Assigns, &syntax.Assign{Name: name, Value: word(value)})
			}
			c.Do = slices.Insert(c.Do, 0, statement(others))
		}
	case *syntax.FuncDecl:
		if c.Name != nil {
			break
		}
		var cmds []syntax.Command
		names := c.Names
		if len(names) == 0 {
			names = []*syntax.Lit{lit(c, "(anon)")}
		}
		for _, name := range names {
			cmds = append(cmds, &syntax.FuncDecl{Position: c.Position, Parens: true, Name: name, Body: c.Body})
		}
		if len(c.Names) == 0 {
			name := &syntax.SglQuoted{Left: c.Position, Right: c.Position, Value: names[0].Value}
			cmds = append(cmds, &syntax.CallExpr{Args: slices.Insert(c.Args, 0, word(name))})
		}
		return block(cmds...)
	}
	return cmd
}

func (m *mender) partsFromZsh(parts []syntax.WordPart) []syntax.WordPart {
	reduced := parts[:0:0]
	for _, part := range parts {
		if param, ok := part.(*syntax.ParamExp); ok {
			reduced = append(reduced, m.parameterFromZsh(param)...)
		} else {
			reduced = append(reduced, part)
		}
	}
	return reduced
}

func (m *mender) parameterFromZsh(p *syntax.ParamExp) []syntax.WordPart {
	whole := lit(p, effect.Unknown)
	flags := ""
	if p.Flags != nil {
		flags = flagLetters(p.Flags.Value)
	}
	if strings.ContainsAny(flags, "e~") || p.GlobSubst == syntax.OptOn {
		m.noteHiddenCode(int(p.Pos().Offset()), "this expansion can run code that is held in a variable", "write the command out in full")
	}
	plain := p.Slice == nil && p.Repl == nil && p.Exp == nil && !p.Length
	// These flags only split, sort or quote, which leaves the same names.
	exact := strings.Trim(flags, "@fszuoOnaiqQ") == "" && !p.IsSet && len(p.Subscripts) == 0
	if p.Exp != nil && slices.Contains([]syntax.ParExpOperator{syntax.MatchEmpty, syntax.ArrayExclude, syntax.ArrayIntersect}, p.Exp.Op) {
		p.Exp.Op = syntax.DefaultUnset // they only leave elements out
	}
	modifiers := p.Modifiers
	if plain && (flags == "U" || flags == "L") {
		modifiers, exact = append(modifiers, lit(p, strings.ToLower(flags))), true
	}
	for _, modifier := range modifiers {
		if exp, ok := modifierExpansion(modifier); !ok || exp != nil && p.Exp != nil {
			exact = false
		} else if exp != nil {
			p.Exp = exp
		}
	}
	var inner []syntax.WordPart
	if p.NestedParam != nil {
		inner = m.partsFromZsh([]syntax.WordPart{p.NestedParam})
		if exact && plain && p.Exp == nil && p.Index == nil {
			if q, ok := inner[0].(*syntax.DblQuoted); ok && flags != "" {
				return q.Parts
			}
			return inner
		}
	}
	for _, subscript := range p.Subscripts {
		inner = append(inner, subscriptWord(subscript).Parts...)
	}
	reduced := &syntax.ParamExp{
		Dollar: p.Dollar, Rbrace: position(max(int(whole.End().Offset())-1, 0)), Length: p.Length,
		Param: p.Param, Index: indexFromZsh(p.Index), Slice: p.Slice, Repl: p.Repl, Exp: p.Exp,
	}
	if reduced.Param == nil {
		reduced.Param, exact = lit(p, "_"), false
	}
	if exact {
		return []syntax.WordPart{reduced}
	}
	// The value is unknown, but what is substituted on the way still runs.
	discard := &syntax.CallExpr{Assigns: []*syntax.Assign{{Name: lit(p, "_"), Value: word(append(inner, reduced)...)}}}
	return []syntax.WordPart{&syntax.CmdSubst{Left: p.Dollar, Right: reduced.Rbrace, Stmts: []*syntax.Stmt{statement(discard)}}, whole}
}

// flagLetters returns parameter flags without their arguments, such as the :,: of s:,:.
func flagLetters(flags string) string {
	var letters []byte
	for flags != "" {
		letter := flags[0]
		letters, flags = append(letters, letter), flags[1:]
		if strings.IndexByte("sjlrZgI_", letter) >= 0 && flags != "" {
			closer := flags[:1]
			if i := strings.Index("[{<", closer); i >= 0 {
				closer = "]}>"[i : i+1]
			}
			_, flags, _ = strings.Cut(flags[1:], closer)
		}
	}
	return string(letters)
}

// modifierExpansion returns what bash writes for a modifier such as :h, or nil
// if the value names the same file without it.
func modifierExpansion(modifier *syntax.Lit) (exp *syntax.Expansion, ok bool) {
	remove := func(op syntax.ParExpOperator, pattern string) (*syntax.Expansion, bool) {
		return &syntax.Expansion{Op: op, Word: word(lit(modifier, pattern))}, true
	}
	switch modifier.Value {
	case "h":
		return remove(syntax.RemSmallSuffix, "/*")
	case "t":
		return remove(syntax.RemLargePrefix, "*/")
	case "r":
		return remove(syntax.RemSmallSuffix, ".*")
	case "e":
		return remove(syntax.RemLargePrefix, "*.")
	case "u":
		return &syntax.Expansion{Op: syntax.UpperAll}, true
	case "l":
		return &syntax.Expansion{Op: syntax.LowerAll}, true
	}
	return nil, len(modifier.Value) == 1 && strings.ContainsAny(modifier.Value, "aAPqQ")
}

func indexFromZsh(index syntax.ArithmExpr) syntax.ArithmExpr {
	if index == nil {
		return nil
	}
	return subscriptWord(index)
}

// subscriptWord returns a subscript as a word, which is unknown if it has flags.
func subscriptWord(index syntax.ArithmExpr) *syntax.Word {
	flagged, ok := index.(*syntax.FlagsArithm)
	if !ok {
		return index.(*syntax.Word)
	}
	w := word(lit(flagged.Flags, effect.Unknown))
	if flagged.X != nil {
		w.Parts = append(w.Parts, subscriptWord(flagged.X).Parts...)
	}
	return w
}

// lit returns literal text that stands where at does.
func lit(at syntax.Node, value string) *syntax.Lit {
	return &syntax.Lit{ValuePos: at.Pos(), ValueEnd: at.End(), Value: value}
}

func word(parts ...syntax.WordPart) *syntax.Word { return &syntax.Word{Parts: parts} }

func statement(cmd syntax.Command) *syntax.Stmt { return &syntax.Stmt{Cmd: cmd} }

func block(cmds ...syntax.Command) *syntax.Block {
	b := new(syntax.Block)
	for _, cmd := range cmds {
		b.Stmts = append(b.Stmts, statement(cmd))
	}
	return b
}
