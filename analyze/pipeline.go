package analyze

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// pipeline is replayed for each directory that it may start in, and for each
// text that a stage may print: head -1 of them all together would lose some.
func (in *interp) pipeline(cmd *syntax.BinaryCmd) outcome {
	return in.each(func() outcome {
		in.dir()
		return in.stages(cmd)
	})
}

// piped returns one of the texts that a stage may print, or if there are many, all together.
func (in *interp) piped(printed *output) string {
	const mostReplays = 8
	if _, forks := printed.measures(); forks == 0 || (forks+1)*in.choices.product > mostReplays {
		return printed.merged()
	}
	return in.chooseText(printed.texts())
}

func (in *interp) stages(cmd *syntax.BinaryCmd) outcome {
	links := chain(cmd, make([]*syntax.BinaryCmd, 0, 8))
	streams, forked := in.streams, in.forked
	defer func() { in.streams, in.forked = streams, forked }()
	in.forked = true

	stage := links[0].X
	for _, link := range links {
		pipe := new(effect.Pipe)
		printed := in.capture(pipe, func() outcome { return in.stmt(stage) })
		in.feed(&input{text: in.piped(printed), pipe: pipe})
		stage = link.Y
	}
	if in.zsh || in.vars != nil && in.surely("lastpipe") {
		return in.stmt(stage)
	}
	return in.subshell(func() outcome { return in.stmt(stage) })
}

// capture runs something in a subshell, and returns what it prints.
func (in *interp) capture(pipe *effect.Pipe, run func() outcome) *output {
	sink, earlier := in.sink, in.out
	in.sink, in.out = sinkTo(pipe), nil
	in.subshell(run)
	printed := in.out
	in.sink, in.out = sink, earlier
	return printed
}

// background runs something beside what follows, which may or may not see its changes.
func (in *interp) background(run func() outcome) outcome {
	before, forked := in.view, in.forked
	in.forked = true
	in.subshell(run)
	in.view, in.forked = in.view.Join(before), forked
	return in.either()
}
