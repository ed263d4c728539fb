package analyze

import (
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// substitute runs $(…) and returns one of the texts that it may print.
func (in *interp) substitute(subst *syntax.CmdSubst) string {
	pipe := &effect.Pipe{Capture: in.place(subst), Shown: in.isTraced() && in.sinkAt("2").pipe == nil}
	in.captures = append(in.captures, pipe)
	start := in.progress()
	printed, _ := in.capture(pipe, func() outcome {
		if in.isAlwaysOn("errexit") && !in.isAlwaysOn("inherit_errexit") {
			in.setOption("errexit", false)
		}
		if !isFileSubstitution(subst.Stmts) {
			return in.list(subst.Stmts)
		}
		return in.each(func() outcome {
			in.redirect(subst.Stmts[0].Redirs, nil)
			if stdin := in.stdin(); stdin != nil {
				in.out = in.out.then(stdin.text)
			}
			return in.either()
		})
	})
	s := in.bounded(in.fx.Force(in.chooseText(printed.texts())))
	if _, forks := printed.measures(); forks >= maxTexts || !effect.IsKnown(s) || len(pipe.Writers) == 0 && !in.isDiskAsFound() {
		in.guess()
	}
	s = strings.TrimRight(strings.ReplaceAll(s, "\x00", ""), "\n")
	in.noteCapture(start, pipe, s, false)
	return s
}

// isFileSubstitution reports whether the statements are those of $(<file).
func isFileSubstitution(stmts []*syntax.Stmt) bool {
	return len(stmts) == 1 && stmts[0].Cmd == nil && len(stmts[0].Redirs) == 1 && stmts[0].Redirs[0].Op == syntax.RdrIn
}

// substituteProcess runs <(…) or >(…) and returns the name of its descriptor.
func (in *interp) substituteProcess(subst *syntax.ProcSubst) string {
	run := func() outcome { return in.list(subst.Stmts) }
	content := effect.Unknown
	if subst.Op == syntax.CmdOut {
		in.background(func() outcome {
			in.feed(&input{text: effect.Unknown})
			return run()
		})
	} else {
		start, pipe := in.progress(), &effect.Pipe{Capture: in.place(subst)}
		printed, _ := in.capture(pipe, run)
		content = printed.merged()
		in.noteCapture(start, pipe, content, true)
	}
	if in.world.Descriptors == nil {
		in.world.Descriptors = make(map[string]string)
	}
	const first = 63 // where bash starts
	name := "/dev/fd/" + strconv.Itoa(first+len(in.world.Descriptors))
	in.world.Descriptors[name] = content
	return name
}

// captureCode implements [program.World.Capture].
func (in *interp) captureCode(c *program.Call, code *effect.Source) string {
	start, known, pipe := in.progress(), len(in.settings), &effect.Pipe{Capture: code.Parent}
	printed, _ := in.capture(pipe, func() outcome {
		in.interpret(c, code, nil)
		return in.either()
	})
	text, texts := effect.Unknown, printed.texts()
	if len(texts) == 1 {
		text = strings.TrimRight(in.bounded(in.fx.Force(texts[0])), "\n")
	}
	if len(in.settings) > known || effect.IsKnown(text) {
		return text
	}
	// A runner keeps the output in a variable of its own. If it is settings, the
	// capture's name takes its place, which shows where the recipes use it.
	in.noteCapture(start, pipe, text, true)
	if len(in.settings) == known {
		return text
	}
	in.settings[known].taken, in.settings[known].spliced = true, true
	return in.settings[known].name
}
