package analyze

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

func (in *interp) pipeline(cmd *syntax.BinaryCmd) outcome {
	links := chain(cmd, make([]*syntax.BinaryCmd, 0, 8))
	return in.each(func() outcome {
		streams, forked := in.streams, in.forked
		defer func() { in.streams, in.forked = streams, forked }()
		in.forked = true
		in.dir() // all stages start in the same one
		return in.stages(links[0].X, links, 1)
	})
}

// stages runs a stage and those that follow it. They are replayed for each of a
// few texts that it may print, since head -1 of them all together would lose some.
func (in *interp) stages(stage *syntax.Stmt, links []*syntax.BinaryCmd, replays int) outcome {
	const mostReplays = 8
	for i, link := range links {
		pipe := new(effect.Pipe)
		printed, o := in.capture(pipe, func() outcome { return in.stmt(stage) })
		if _, forks := printed.measures(); forks > 0 && (forks+1)*replays <= mostReplays {
			return in.each(func() outcome {
				in.feed(&input{text: in.chooseText(printed.texts()), pipe: pipe})
				return in.stages(link.Y, links[i+1:], (forks+1)*replays)
			})
		}
		in.feed(&input{text: printed.merged(), pipe: pipe})
		stage = link.Y
		if either := in.view; o.ok.view != either && in.isAlwaysOn("pipefail") {
			in.view = o.ok.view // the pipeline succeeds only if this stage has
			o = in.stages(stage, links[i+1:], replays)
			o.fail.view = o.fail.view.Join(either)
			return o
		}
	}
	if in.zsh || in.isAlwaysOn("lastpipe") {
		return in.stmt(stage)
	}
	return in.subshell(func() outcome { return in.stmt(stage) })
}

// capture runs something in a subshell, and returns what it prints and how it ends.
func (in *interp) capture(pipe *effect.Pipe, run func() outcome) (*output, outcome) {
	outer, earlier := in.sink, in.out
	in.sink, in.out = sink{pipe: pipe, isRead: true}, nil
	o := in.subshell(run)
	printed := in.out
	in.sink, in.out = outer, earlier
	return printed, o
}

// background runs something beside what follows, which may or may not see its changes.
func (in *interp) background(run func() outcome) outcome {
	before, forked := in.view, in.forked
	in.forked = true
	in.subshell(run) // until it has slept or run something unseen, it meets the disk as it is now
	in.unseen = true
	in.view, in.forked = in.view.Join(before), forked
	return in.either()
}
