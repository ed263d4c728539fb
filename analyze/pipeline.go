package analyze

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

func (in *interp) pipeline(cmd *syntax.BinaryCmd) outcome {
	links := chain(cmd, make([]*syntax.BinaryCmd, 0, 8))
	streams, forked := in.streams, in.forked
	defer func() { in.streams, in.forked = streams, forked }()
	in.forked = true

	stage := links[0].X
	for _, link := range links {
		pipe := new(effect.Pipe)
		printed := in.capture(pipe, func() outcome { return in.stmt(stage) })
		in.feed(&input{text: printed.merged(), pipe: pipe})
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
