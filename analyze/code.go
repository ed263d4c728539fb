package analyze

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/fish"
	"github.com/bulkhead/bulkhead/analyze/internal/parse"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// run parses code and runs it in the current shell.
func (in *interp) run(code *effect.Source) outcome {
	if code.Origin != code.Parent.Origin() {
		if in.reenters(code) {
			return in.either()
		}
		outer := in.script
		in.script = &runningScript{outer, code, in.vars.get(keyArguments)}
		defer func() { in.script = outer }()
	}
	if !in.spend(min(len(code.Text), parse.MaxSize) / codeBytesPerStep) {
		return in.either()
	}
	if in.fish {
		code = in.fromFish(code)
		if code == nil {
			return in.either()
		}
	}
	var file parse.File
	if in.zsh {
		file = parse.Zsh(code.Text)
	} else {
		file = parse.Bash(code.Text)
	}
	code.Inert = file.Comments
	in.fx.Sources = append(in.fx.Sources, code)

	source, usesLastArgument, guessedCode := in.source, in.usesLastArgument, in.guessedCode
	in.guessedCode = code.Origin == code.Parent.Origin() && (guessedCode || in.hasGuessed() && !strings.Contains(code.Parent.Raw(), code.Text))
	in.source, in.usesLastArgument = code, strings.Contains(code.Text, "$_") || strings.Contains(code.Text, "${_")
	o := in.list(file.Stmts)
	in.source, in.usesLastArgument, in.guessedCode = source, usesLastArgument, guessedCode

	if err := file.Err; err != nil {
		in.gap(syntaxGap(code, err))
		in.unseen = true
	}
	return o
}

func syntaxGap(code *effect.Source, err *parse.Error) effect.Gap {
	start := max(0, min(err.Offset, len(code.Text)-1))
	at := effect.Place{Source: code, Span: effect.Span{Start: start, End: min(start+1, len(code.Text))}}
	gap := effect.Gap{Kind: effect.BadSyntax, Detail: err.Cause, Hint: err.Hint, Place: at}
	switch {
	case err.Limit:
		gap.Kind = effect.TooLarge
	case err.HidesCode:
		gap.Kind = effect.UnknownCode
	case isBuiltByScript(code):
		gap.Kind, gap.Detail, gap.Hint = effect.UnknownCode, "the code that it puts together cannot be followed", ""
	case code.File != "" && !code.Origin.View.Changed(code.File) && isInTest(code.Text[:start]):
		gap.Kind = effect.UnknownCode // bash -n accepts the file
	}
	return gap
}

// within runs something on behalf of a builtin.
func (in *interp) within(c *program.Call, run func() outcome) outcome {
	c.Traits |= effect.Wraps
	parent := in.parent
	in.parent = c.Command
	o := run()
	in.parent = parent
	return o
}

func (in *interp) eval(c *program.Call) outcome {
	if in.takesSettings(program.Join(c.Operands).Text) {
		c.Traits |= effect.Wraps
		return in.either()
	}
	return in.within(c, func() outcome { return in.run(c.Code(program.Join(c.Operands))) })
}

func (in *interp) sourceFile(c *program.Call) outcome {
	if len(c.Operands) == 0 || in.sourcesSettings(c, c.Operands[0]) {
		return in.either()
	}
	file, args := c.Operands[0], c.Operands[1:]
	scripts := c.Scripts(file, true)
	if len(scripts) == 0 {
		in.doubtVariables()
		return in.either()
	}
	i, _ := in.choose(len(scripts))
	return in.within(c, func() outcome {
		return in.activate(new(activation), func() outcome {
			in.shadow(in.function, "BASH_SOURCE")
			in.set("BASH_SOURCE", text(file.Text))
			if len(args) > 0 {
				in.shadow(in.function, keyArguments)
				in.setArguments(args)
			}
			return in.run(scripts[i])
		})
	})
}

// evaluate expands text that bash reads as code only at run time, as if it stood in double quotes.
func (in *interp) evaluate(w effect.Word) {
	if strings.Contains(w.Text, "$(") || strings.Contains(w.Text, "`") {
		const end = "BULKHEAD_END"
		in.run(draft.Code(w.Place, ": <<"+end+"\n"+w.Text+"\n"+end))
	}
}

// startFish sets the shell up as the translation of fish expects it.
func (in *interp) startFish() {
	in.set("IFS", text("\n"))
	in.setOption("globstar", true)
	in.setOption("lastpipe", true)
}

// fromFish returns the bash for fish code, or nil with a gap if there is none.
func (in *interp) fromFish(code *effect.Source) *effect.Source {
	if len(code.Text) > parse.MaxSize {
		return code // which the parser refuses
	}
	whole := draft.Whole(code)
	switch bash, err := fish.ToBash(code.Text); {
	case err == nil && bash == code.Text:
		return code
	case err == nil && code.File == "":
		return draft.Code(code.Parent, bash)
	case err == nil:
		return draft.Code(whole, bash)
	case parse.Bash(code.Text).Err == nil:
		return code // a newer fish may well take it
	default:
		in.fx.Sources = append(in.fx.Sources, code)
		in.gap(effect.Gap{Kind: effect.UnknownCode, Detail: "this fish code cannot be followed: " + err.Error(), Hint: "Write it in bash.", Place: whole})
		in.unseen = true
		return nil
	}
}
