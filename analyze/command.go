package analyze

import (
	"path"
	"strings"
	"unicode/utf8"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// textCommands do nothing with their arguments but print or test them.
const textCommands = "echo printf test [ :"

// simple runs one replay of a simple command, in bash's order: words,
// redirections, assignments.
func (in *interp) simple(st *syntax.Stmt, call *syntax.CallExpr) outcome {
	revealed, captures := in.revealed, in.captures
	in.revealed, in.captures = nil, nil
	defer func() { in.revealed, in.captures = revealed, captures }()

	in.choices.onlyText = len(call.Args) == 0 || program.HasField(textCommands, call.Args[0].Lit())
	words := in.fields(call.Args)
	if len(words) == 0 {
		for _, a := range call.Assigns {
			in.assign(a, 0)
		}
		return in.restore(in.redirect(st.Redirs, nil), in.either())
	}

	c := in.newCall(words, in.commandPlace(st, call))
	r := in.redirect(st.Redirs, c)
	in.revealFromParent(words)
	c.Vars = in.revealed
	for _, pipe := range in.captures {
		pipe.Readers = append(pipe.Readers, c.Command)
	}
	var shadowed []shadow
	redirected := in.outputs
	in.outputs = r.streams.outputs // bash expands and traces the assignments before it redirects
	for _, a := range call.Assigns {
		shadowed = append(shadowed, shadow{a.Name.Value, in.vars.get(a.Name.Value)})
		in.assign(a, exported)
	}
	in.outputs = redirected
	in.connect(c)
	o := unshadow(in.dispatch(c), shadowed)
	if r.opensFile && o.fail.reach == never {
		o.fail = o.ok.atMost(unlikely)
	}
	if in.usesLastArgument {
		o = o.changed(func(s state) state { return s.with("_", binding{text(words[len(words)-1].Text)}) })
	}
	if len(words) == 1 && words[0].Text == "exec" {
		// Its redirections last, and a file gets whatever is printed from here on.
		r.streams.inputs, r.streams.outputs = in.inputs, in.outputs
		if r.moved {
			o.ok.out = o.ok.out.then(effect.Unknown)
			o.fail = o.ok
		}
	}
	return in.restore(r, o)
}

// commandPlace spans a command with its redirections, but not a here-document's body.
func (in *interp) commandPlace(st *syntax.Stmt, call *syntax.CallExpr) effect.Place {
	from, to := call.Pos(), call.End()
	if n := len(st.Redirs); n > 0 {
		if first := st.Redirs[0].Pos(); from.After(first) {
			from = first
		}
		if last := st.Redirs[n-1].Word.End(); last.After(to) {
			to = last
		}
	}
	return in.between(from, to)
}

func (in *interp) newCall(words []effect.Word, at effect.Place) *program.Call {
	both := &struct { // one allocation
		call    program.Call
		command effect.Command
	}{}
	both.command = effect.Command{Words: words, Place: at, Dir: in.dir(), Parent: in.parent}
	if in.remote {
		both.command.Traits = effect.Remote
	}
	both.call = program.Call{Command: &both.command, World: &in.world, View: in.view}
	return &both.call
}

// connect gives a call its input and output, and lists it.
func (in *interp) connect(c *program.Call) {
	in.spend(commandSteps)
	in.noteInputs(c.Place, parameter{from: in.chosen(keyDir).from})
	c.View = in.view
	if stdin := in.stdin(); stdin != nil {
		c.Stdin, c.Here, c.In = in.unread(stdin), stdin.here, stdin.pipe
	}
	if c.In != nil {
		c.In.Readers = append(c.In.Readers, c.Command)
		if n := len(c.In.Writers); n > 0 && c.In.Writers[n-1].Place.Origin() == c.Place.Origin() {
			in.noteInput(c.Place, effect.Word{Place: c.In.Writers[n-1].Place})
		}
	}
	c.Out = in.sink.pipe
	if c.Out != nil {
		c.Out.Writers = append(c.Out.Writers, c.Command)
	}
	in.fx.Commands = append(in.fx.Commands, c.Command)
}

// external runs a program.
func (in *interp) external(c *program.Call) outcome {
	name, sources, accesses := c.Words[0], len(in.fx.Sources), len(in.fx.Accesses)
	if in.world.HoldsList(name.Text) {
		c.Parse()
		for _, words := range c.ExpandLists(c.Words) {
			c.Exec(words)
		}
	} else {
		if !effect.IsKnown(path.Base(name.Text)) && !in.isOverride(name) {
			in.unknownProgram(c)
			in.doubtVariables()
		}
		c.File = in.onPath(c)
		c.Run()
	}
	in.view = c.View
	in.unseen = in.unseen || !isSeen(c, in.fx.Sources[sources:], in.fx.Accesses[accesses:])
	in.print(c)
	o := in.either()
	if c.OnSuccess != nil {
		o.ok.view = c.OnSuccess(o.ok.view)
	}
	return o
}

// isOverride reports whether a program's name is the variable of ${PYTHON:-python3}
// or the like. Were it set, it would name the user's own choice of the same tool,
// and another replay follows the default.
func (in *interp) isOverride(name effect.Word) bool {
	hole, size := utf8.DecodeRuneInString(name.Text)
	fallback, isVariable := in.fallbacks[hole]
	raw := strings.TrimPrefix(strings.Trim(name.Place.Raw(), `"`), "${")
	given, hasDefault := strings.CutPrefix(strings.TrimPrefix(raw[nameLength(raw):], ":"), "-")
	return isVariable && size == len(name.Text) && (fallback != "" || hasDefault && strings.Trim(given, `'"}`) != "")
}

func (in *interp) unknownProgram(c *program.Call) {
	name := c.Words[0]
	gap := effect.Gap{
		Kind: effect.UnknownProgram, Detail: "the name of the program is not known",
		Place: name.Place, Command: c.Command, From: in.fx.Producers(name.Text),
	}
	// A line of nested code that is one hole may be any code at all.
	if len(c.Words) == 1 && c.Parent != nil && !effect.IsKnown(name.Place.Raw()) {
		gap.Kind, gap.Detail, gap.Command = effect.UnknownCode, "the code that it runs is not known", c.Parent
	}
	in.gap(gap)
}
