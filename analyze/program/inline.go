package program

import (
	"cmp"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/inline"
	"github.com/bulkhead/bulkhead/paths"
)

// runCode records what code in another language does. It fills in the rest of host.
func (c *Call) runCode(lang inline.Language, code *effect.Source, args []Word, host *inline.Host) {
	if code.Text == "" {
		return
	}
	c.Effects.Sources = append(c.Effects.Sources, code)
	c.Output = (*Call).Product
	host.Args = make([]string, len(args))
	for i, w := range args {
		host.Args[i] = w.Text
	}
	host.Stdin, host.Shown = cmp.Or(c.Stdin, effect.Unknown), c.Out == nil
	host.Do, host.Glob, host.Content, host.Download = c.perform, c.glob, c.laterText, c.fetched
	host.Getenv, host.Force = c.Getenv, c.Effects.Force
	host.Dir = func() string { return c.Dir }
	// A script that is too much to follow is like one that is too large to open.
	if err := inline.Run(lang, code, host); err != nil && code.File == "" {
		c.Gap(effect.TooLarge, Word{Place: code.Parent}, err.Error())
	}
}

func (c *Call) perform(a inline.Action) {
	for i := range a.Words {
		if w := &a.Words[i]; a.Op != inline.Eval {
			w.Text = c.Effects.Force(w.Text)
		}
	}
	w := a.Words[0]
	like := func(program ...string) {
		argv := make([]Word, len(program))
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
		c.Guess(w)
	case inline.LoadEnv:
		op := effect.Read
		if script := w.Place.Script(); script != nil && script.Tracked {
			op = effect.Load
		}
		c.Record(effect.Access{Op: op, Word: w}, true)
	case inline.List:
		c.Record(effect.Access{Op: effect.List, Word: w}, true)
	case inline.Write:
		c.Write(w, a.Text)
	case inline.Append:
		c.Append(w, a.Text)
	case inline.Change:
		c.Touch(w)
	case inline.Mkdir:
		c.mkdir(w)
	case inline.Delete:
		c.Delete(w)
	case inline.DeleteTree:
		c.Sweep(effect.Delete, w, paths.Tree{})
	case inline.Copy:
		like("cp", "--")
	case inline.CopyTree:
		like("cp", "-rT", "--")
	case inline.Move:
		like("mv", "--")
	case inline.Link:
		like("ln", "-s", "--")
	case inline.Chdir:
		c.Chdir(w)
	case inline.Shell, inline.Exec:
		c.startIn(a)
	case inline.Query:
		c.Query(effect.SQL, w)
	case inline.Eval:
		c.runsUnknown(w)
	case inline.Setenv:
		c.Env = append(c.Env, w.Text)
	case inline.Show:
		if w.Text == "" {
			c.Traits |= effect.ShowsEnv
		} else {
			like("printenv")
		}
	}
}

// startIn runs the command of an action, in its directory.
func (c *Call) startIn(a inline.Action) {
	dir := c.Dir
	c.Chdir(Word{Text: a.Dir})
	if a.Op == inline.Shell {
		c.Bash(a.Words[0])
	} else {
		c.Exec(a.Words)
	}
	c.Dir = dir
}

// runsUnknown records that an interpreter runs code with holes. Only a download is a gap.
func (c *Call) runsUnknown(code Word) {
	if c.isFetched(code.Text) {
		c.Gap(effect.UnknownCode, code, "the code that it runs is not known")
	}
}

// fetched returns a hole for what the code downloads. It comes from a copy of
// the command, since the rest of what the command makes is no download.
func (c *Call) fetched() string {
	fetcher := *c.Command
	fetcher.Traits |= effect.Downloads
	return c.Effects.NewHole(effect.Hole{From: &fetcher})
}

// laterText returns a hole for what a file holds now.
func (c *Call) laterText(name string) string {
	now, file := *c, c.Path(name)
	return c.Effects.NewHole(effect.Hole{Text: func() string { return now.Text(file) }})
}

// glob returns the paths that match a pattern of doublestar's, outside dependency trees.
func (c *Call) glob(pattern string, dotfiles bool) []string {
	root, rest := doublestar.SplitPattern(pattern)
	unknown := []string{path.Join(root, effect.Unknown)}
	if !effect.IsKnown(c.Path(pattern)) || c.Is(effect.Remote) {
		return []string{strings.ReplaceAll(pattern, "*", effect.Unknown)}
	}
	dotfiles = dotfiles || strings.HasPrefix(rest, ".") || strings.Contains(rest, "/.")
	visible := func(e *paths.Entry) bool { return dotfiles || !strings.HasPrefix(e.Name, ".") }
	levels, spans := strings.Count(rest, "/"), strings.Contains(rest, "**")
	list := c.List(root, true, paths.Tree{
		Enter: func(e *paths.Entry) bool {
			return e.Depth == 0 || visible(e) && (e.Depth <= levels && !spans || spans && !paths.IsDependency(e.Name))
		},
		Pick: func(e *paths.Entry) bool {
			return e.Depth > 0 && visible(e) && doublestar.MatchUnvalidated(strings.TrimSuffix(rest, "/"), e.Rel())
		},
	})
	matches, ok := c.Members(list, MaxValues)
	if !ok {
		return unknown
	}
	for i := range matches {
		matches[i] = strings.TrimPrefix(matches[i], "./")
	}
	return matches
}
