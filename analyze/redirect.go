package analyze

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/paths"
)

// duplicate points one descriptor where another leads. Text follows it only if
// that is where standard output already goes.
func (in *interp) duplicate(number, from string, r *redirection) {
	switch to := in.sinkAt(from); {
	case to == in.sinkAt(number):
	case number == "1":
		in.sink, r.moved, r.files = sink{pipe: to.pipe}, true, nil
	default:
		in.outputs = in.outputs.with(number, to)
	}
}

// A redirection is what has to be undone after a command.
type redirection struct {
	streams   streams
	moved     bool           // standard output goes elsewhere
	opensFile bool           // which may fail, whatever the command
	earlier   *output        // what was printed before
	files     []paths.Target // where it goes
}

// redirect opens a command's files. c is nil if there is no simple command.
func (in *interp) redirect(redirs []*syntax.Redirect, c *program.Call) redirection {
	r := redirection{streams: in.streams}
	if len(redirs) == 0 {
		return r
	}
	// A file's name is never mere text, though the command's arguments may be.
	onlyText, redirecting := in.choices.onlyText, in.redirecting
	in.choices.onlyText, in.redirecting = false, true
	defer func() { in.choices.onlyText, in.redirecting = onlyText, redirecting }()
	opener := c
	if c == nil {
		opener = in.newCall(nil, effect.Place{})
	}
	for _, redir := range redirs {
		in.redirectOne(redir, opener, &r)
	}
	if r.moved {
		r.earlier, in.out = in.out, nil
	}
	return r
}

func (in *interp) redirectOne(redir *syntax.Redirect, c *program.Call, r *redirection) {
	var number string
	if redir.N != nil {
		number = redir.N.Value
	}
	switch redir.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		in.open(cmp.Or(number, "0"), in.hereDocument(redir.Hdoc))
		return
	case syntax.WordHdoc:
		in.open(cmp.Or(number, "0"), &input{text: in.literal(redir.Word) + "\n", here: in.place(redir.Word)})
		return
	}
	// These two are by far the most common, and need no expansion.
	switch lit := redir.Word.Lit(); {
	case number == "2" && lit == "/dev/null":
		in.divert(number)
		return
	case number == "2" && lit == "1" && redir.Op == syntax.DplOut:
		in.duplicate(number, lit, r)
		return
	}
	for _, w := range in.fields([]*syntax.Word{redir.Word}) {
		c.View = in.view
		r.opensFile = r.opensFile || !onlyDigits(w.Text) && !strings.HasPrefix(w.Text, "/dev/")
		in.unseen = in.unseen || redir.Op != syntax.RdrIn && !effect.IsKnown(w.Text)
		switch isDescriptor := onlyDigits(strings.TrimSuffix(w.Text, "-")); {
		case redir.Op == syntax.DplIn:
			in.open(cmp.Or(number, "0"), in.input(w.Text))
		case redir.Op == syntax.DplOut && isDescriptor:
			in.duplicate(cmp.Or(number, "1"), w.Text, r)
		case redir.Op == syntax.RdrIn:
			in.open(cmp.Or(number, "0"), in.readFile(c, w))
		case redir.Op == syntax.RdrInOut:
			in.open(cmp.Or(number, "0"), in.readFile(c, w))
			c.Append(w, "")
			c.Alter(w, effect.Edit) // a write starts at the first byte
		default:
			in.writeFile(c, w, redir.Op, cmp.Or(number, "1"), r)
			if redir.Op == syntax.RdrAll || redir.Op == syntax.AppAll || redir.Op == syntax.DplOut && number == "" {
				in.duplicate("2", "1", r)
			}
		}
		in.view = c.View
	}
}

func (in *interp) readFile(c *program.Call, w effect.Word) *input {
	if w.Text == "/dev/stdin" {
		return in.stdin()
	}
	c.Read(w)
	then := *c // the command itself may go on to change the file, or its own directory
	name := w.Text
	if name == "-" || !strings.HasPrefix(name, "/") {
		name = c.Path(name)
	}
	return &input{file: name, text: in.fx.NewHole(draft.Hole{
		Label: "$(< " + w.Text + ")",
		Text:  func() string { return then.Content(name) },
	})}
}

func (in *interp) writeFile(c *program.Call, w effect.Word, op syntax.RedirOperator, number string, r *redirection) {
	a, change := effect.Access{Op: effect.Write, Word: w}, paths.View.Write
	// Under noclobber, > leaves a file's text as it is.
	if op == syntax.AppOut || op == syntax.AppAll || op == syntax.RdrOut && in.option("noclobber") {
		a.Change, change = effect.Append, paths.View.Append
	}
	files := c.Record(a, true)
	content := effect.Unknown
	if number == "1" {
		content = ""
	}
	c.Change(files, func(v paths.View, path string) paths.View { return change(v, path, content) })
	switch {
	case w.Text == "/dev/stdout":
		in.duplicate(number, "1", r)
	case w.Text == "/dev/stderr":
		in.duplicate(number, "2", r)
	case w.Text == "/dev/tty", strings.HasPrefix(w.Text, "/dev/fd/") && in.world.Descriptors[w.Text] == "":
		in.duplicate(number, strings.TrimPrefix(w.Text, "/dev/fd/"), r)
	case number != "1":
		in.divert(number)
	default:
		in.sink, r.moved, r.files = sink{pipe: new(effect.Pipe), isRead: len(files) > 0}, true, files
		if len(files) > 0 {
			in.sink.pipe.File = files[0].Path
		}
	}
}

// restore closes a command's files, which now hold what it printed.
func (in *interp) restore(r redirection, o outcome) outcome {
	in.streams = r.streams
	if !r.moved {
		return o
	}
	return o.changed(func(s state) state {
		if printed := s.out.merged(); printed != "" && s.reach != never {
			c := program.Call{View: s.view}
			c.Change(r.files, func(v paths.View, path string) paths.View { return v.Append(path, printed) })
			s.view = c.View
		}
		s.out = r.earlier
		return s
	})
}

func (in *interp) hereDocument(body *syntax.Word) *input {
	onlyText := in.choices.onlyText
	in.choices.onlyText = true
	defer func() { in.choices.onlyText = onlyText }()
	return &input{text: in.bounded(in.literal(body)), here: in.place(body)}
}
