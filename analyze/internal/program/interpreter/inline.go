package interpreter

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/inline"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/database"
	"github.com/bulkhead/bulkhead/analyze/internal/program/files"
	"github.com/bulkhead/bulkhead/analyze/internal/program/network"
	"github.com/bulkhead/bulkhead/analyze/internal/truth"
	"github.com/bulkhead/bulkhead/paths"
)

// runSource records what code in another language does. It fills in the rest of host.
func runSource(c *program.Call, lang *inline.Language, code *effect.Source, args []effect.Word, host *inline.Host) {
	if code.Text == "" || !c.Spend(len(code.Text)/2) {
		return
	}
	c.Effects.Sources = append(c.Effects.Sources, code)
	c.Output = (*program.Call).UnknownContent
	host.Args = program.Texts(args)
	host.Stdin, host.Shown = cmp.Or(c.Stdin, effect.Unknown), c.Out == nil
	host.Spliced = code.File == "" && len(c.Vars) > 0
	host.Do = func(a inline.Action) {
		noteArguments(a.Words, args)
		perform(c, a)
	}
	host.Glob = c.Glob
	host.IsDir = func(path string) truth.Value {
		if kind := c.LinkKind(path) &^ paths.Missing; kind == paths.Dir || kind == paths.File {
			return truth.Of(kind == paths.Dir)
		}
		return truth.Maybe
	}
	host.Download = func() string { return fetched(c) }
	host.Content = c.LaterContent
	host.Getenv, host.Force = c.Getenv, c.Effects.Force
	host.Dir = func() string { return c.Dir }
	// A script that is too much to follow is like one that is too large to open.
	if err := inline.Run(lang, code, host); err != nil && code.File == "" {
		c.Gap(effect.TooLarge, effect.Word{Place: code.Parent}, err.Error())
	}
}

// noteArguments records which of a script's arguments have gone into the words, going by their text.
func noteArguments(words, args []effect.Word) {
	for _, w := range words {
		i := slices.IndexFunc(args, func(arg effect.Word) bool {
			return arg.Text != "" && strings.Contains(w.Text, path.Clean(arg.Text[strings.IndexByte(arg.Text, '=')+1:]))
		})
		if code := w.Place.Source; i >= 0 && w.Place.Origin() != nil {
			code.Inputs = append(code.Inputs, effect.Input{At: w.Place.Span, From: args[i].Place, Unknown: program.HasHole(args[i].Text)})
		}
	}
}

func perform(c *program.Call, a inline.Action) {
	for i := range a.Words {
		if w := &a.Words[i]; a.Op != inline.Eval && a.Op != inline.Print {
			w.Text = c.Effects.Force(w.Text)
		}
	}
	w := a.Words[0]
	like := func(program ...string) {
		argv := make([]effect.Word, len(program))
		for i, text := range program {
			argv[i] = w.With(text)
		}
		c.Spawn(c, append(argv, a.Words...))
	}
	switch a.Op {
	case inline.Read:
		c.Read(w)
	case inline.ReadTree:
		c.Sweep(effect.Read, w, paths.Tree{})
	case inline.Connect:
		c.ReadIfPath(w)
	case inline.LoadEnv:
		c.Record(effect.Access{Op: effect.Read, Word: w, Settings: true}, true)
	case inline.List:
		c.Record(effect.Access{Op: effect.List, Word: w}, true)
	case inline.Write:
		c.Write(w, a.Text)
	case inline.Append:
		c.Append(w, a.Text)
	case inline.Change:
		c.Alter(w, effect.Edit)
	case inline.MayChange, inline.MayChangeTree:
		if a.Op == inline.MayChangeTree || c.Kind(w.Text) == paths.File {
			c.MayRewrite(w)
		}
	case inline.Mkdir:
		c.Mkdir(w)
	case inline.Delete:
		if c.LinkKind(w.Text) == paths.Dir {
			files.DeleteEmptyDir(c, w)
		} else {
			c.Delete(w)
		}
	case inline.DeleteTree:
		c.Sweep(effect.Delete, w, paths.Tree{})
	case inline.Copy:
		like("cp", "--")
	case inline.CopyTree:
		if len(a.Words) == 2 {
			like("cp", "-rT", "--")
		} else {
			copyExcept(c, w, a.Words[1], a.Words[2:])
		}
	case inline.Move:
		like("mv", "--")
	case inline.Link:
		like("ln", "-s", "--")
	case inline.Chdir:
		c.Chdir(w)
	case inline.Shell, inline.Exec:
		startIn(c, a)
	case inline.Query:
		if len(a.Words) > 1 {
			database.Send(c, a.Words[1], w)
		} else {
			c.Query(a.Language, w)
		}
	case inline.Request:
		network.Request(c, w.Text, a.Words[1].Text, program.Texts(a.Words[2:])...)
	case inline.Eval:
		runsUnknown(c, w)
	case inline.Setenv:
		c.Env = append(c.Env, w.Text)
	case inline.Show:
		if w.Text == "" {
			c.Traits |= effect.ShowsEnv
		} else {
			like("printenv")
		}
	case inline.Send:
		network.SendVariable(c, w, a.Words[1])
	case inline.Print:
		literal := c.Effects.Show(w.Text)
		for _, v := range c.Vars {
			if strings.Contains(literal, "$"+v.Text) || strings.Contains(literal, "${"+v.Text) {
				c.Spawn(c, []effect.Word{v.With("printenv"), v})
			}
		}
	}
}

// copyExcept copies what a directory holds, but for the names that match a pattern.
func copyExcept(c *program.Call, from, to effect.Word, patterns []effect.Word) {
	argv := []effect.Word{from.With("rsync"), from.With("-a")}
	for _, pattern := range patterns {
		argv = append(argv, pattern.With("--exclude="+pattern.Text))
	}
	c.Spawn(c, append(argv, from.With("--"), from.With(from.Text+"/"), to))
}

// startIn runs the command of an action, in its directory.
func startIn(c *program.Call, a inline.Action) {
	dir := c.Dir
	c.Chdir(effect.Word{Text: a.Dir})
	if a.Op == inline.Shell {
		c.Bash(a.Words[0])
	} else {
		c.Exec(a.Words)
	}
	c.Dir = dir
}

// runsUnknown records that an interpreter runs code with holes. Only a download is a gap.
func runsUnknown(c *program.Call, code effect.Word) {
	if c.IsFetched(code.Text) {
		c.Gap(effect.UnknownCode, code, "the code that it runs is not known")
	}
}

// fetched returns a hole for what the code downloads. It comes from a copy of
// the command, since the rest of what the command makes is no download.
func fetched(c *program.Call) string {
	fetcher := *c.Command
	fetcher.Traits |= effect.Downloads
	return c.Effects.NewHole(draft.Hole{From: &fetcher})
}
