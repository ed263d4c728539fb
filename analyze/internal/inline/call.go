package inline

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// A call is one call of a library's function.
type call struct {
	*process
	op   Op
	args []value
	span effect.Span
}

// arg returns the argument at a position, or else the one that has one of the keywords.
func (c *call) arg(i int, keywords ...string) value {
	v, _ := c.given(i, keywords...)
	return v
}

// argOr is arg for an argument that has a default.
func (c *call) argOr(otherwise value, i int, keywords ...string) value {
	if v, ok := c.given(i, keywords...); ok {
		return v
	}
	return otherwise.at(c.span)
}

func (c *call) given(i int, keywords ...string) (value, bool) {
	if i < len(c.args) && c.args[i].key == "" {
		return c.args[i], true
	}
	return value{items: c.args}.field(keywords...)
}

// rest returns the arguments after the first.
func (c *call) rest() []value { return c.args[min(1, len(c.args)):] }

// yield passes v to the call's last argument if that is a function, and returns its result, or else v.
func (c *call) yield(v value) value {
	if last := c.arg(max(len(c.args)-1, 0)); last.kind == codeKind || c.callBlocks && c.library.has(last.name) {
		return c.callWith(last, v)
	}
	return v
}

// path returns the first argument, which names a file.
func (c *call) path() value {
	return c.arg(0, "file", "path", "src", "filename", "name", "pathname", "top", "filepath_or_buffer")
}

// option returns a keyword argument, or a field of a dictionary of options.
func (c *call) option(names ...string) (value, bool) {
	for _, arg := range c.args {
		if v, ok := arg.field(names...); ok {
			return v, true
		}
	}
	return value{items: c.args}.field(names...)
}

func (c *call) hasOption(names ...string) bool {
	v, _ := c.option(names...)
	return v.isTrue()
}

// call follows a call of f.
func (p *process) call(f value, args []value, start int) value {
	if f.kind == codeKind {
		return p.apply(f.code, args)
	}
	if e := p.library[f.name]; e != nil {
		return p.perform(e, args, start)
	}
	return p.unlisted(f, args)
}

func (p *process) perform(e *entry, args []value, start int) value {
	c := call{process: p, op: e.op, args: args, span: p.spanFrom(start)}
	for i := range args {
		if args[i].span == (effect.Span{}) {
			args[i].span = c.span
		}
	}
	return e.run(&c)
}

// unlisted follows a call that no entry describes. It may act on its arguments,
// and call those that are functions with something made from its receiver.
func (p *process) unlisted(receiver value, args []value) value {
	made := value{texts: derived(append(args, receiver)...).texts}
	if len(args) > 1 && args[0].kind == textKind && strings.HasPrefix(args[0].first(), "/") && !p.inRoute {
		p.inRoute = true
		defer func() { p.inRoute = false }()
	}
	for _, arg := range args {
		p.mark(arg, live)
		if receiver.kind != textKind {
			p.handOver(arg, MayChange)
		}
		if arg.kind == codeKind {
			p.apply(arg.code, []value{made})
		}
	}
	return made
}

// handOver reports the paths that v may hold, as it goes to code that is not followed.
func (p *process) handOver(v value, op Op) {
	const most = 256
	for _, item := range flatten(v) {
		for _, text := range item.texts {
			if p.testing || len(p.handedOver) == most {
				return
			}
			if key := (handover{text, op}); !hasHole(text) && !strings.ContainsAny(text, "\n*") && !slices.Contains(p.handedOver, key) {
				p.handedOver = append(p.handedOver, key)
				p.Do(Action{Op: op, Words: []effect.Word{{Text: text, Place: p.place(v.span)}}})
			}
		}
	}
}

type handover struct {
	text string
	op   Op
}

// act reports an action on the given operands, once for each string that they may be.
func (p *process) act(op Op, operands ...value) { p.report(Action{Op: op}, operands...) }

// report is act for an action that has more than an Op. Operands that may be
// several strings are taken in step, since they mostly come from one loop.
func (p *process) report(a Action, operands ...value) {
	if p.testing {
		return
	}
	cases := 0
	for _, v := range operands {
		p.mark(v, live)
		if len(v.strings()) == 0 {
			return
		}
		cases = max(cases, len(v.strings()))
	}
	const stepsPerWord = 8
	for i := range cases {
		if !p.work.Spend(stepsPerWord * len(operands)) {
			return
		}
		a.Words = make([]effect.Word, len(operands))
		for j, v := range operands {
			texts := v.strings()
			a.Words[j] = effect.Word{Text: texts[i%len(texts)], Place: p.place(v.span)}
		}
		first := a.Words[0].Text
		isLeftOut := p.dependency != "" && strings.HasPrefix(path.Clean(first), p.dependency)
		if !isLeftOut && (!p.inUncalled || effect.IsKnown(first)) {
			p.Do(a)
		}
	}
}

// place returns a span as a place. A value from other code has none here.
func (p *process) place(span effect.Span) effect.Place {
	if span.End > len(p.source.Text) {
		span = effect.Span{}
	}
	return effect.Place{Source: p.source, Span: span}
}
