package analyze

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/paths"
)

// A runningScript is a file whose code has not ended yet.
type runningScript struct {
	outer *runningScript
	code  *effect.Source
	args  binding
	view  paths.View // the disk when it started
}

// openScript notes that a file runs, until the returned function is called.
func (in *interp) openScript(code *effect.Source) (end func()) {
	outer := in.script
	// What a tracked script has written is tooling too, as config.status is configure's.
	for s := outer; s != nil && code.Script.Modified && !code.Script.Tracked; s = s.outer {
		if s.code.Script.Tracked && !s.view.Changed(code.File) {
			code.Script.Tracked, code.Script.Generated = true, true
		}
	}
	in.script = &runningScript{outer, code, in.vars.get(keyArguments), in.view}
	return func() { in.script = outer }
}

// reenters reports whether a script is running itself once more, and nothing
// new can come of it. The first time is followed: exec sudo "$0" changes much.
func (in *interp) reenters(code *effect.Source) bool {
	runs, sameArgs := 0, false
	for s := in.script; s != nil; s = s.outer {
		if s.code.File == code.File && s.code.Text == code.Text {
			runs++
			sameArgs = sameArgs || s.args.equal(in.vars.get(keyArguments))
		}
	}
	if runs < 2 {
		return false
	}
	if sameArgs && in.forked && in.reach == live && in.parent != nil && !code.Script.Tracked {
		in.parent.Traits |= effect.ForksItself
	}
	return sameArgs || in.reach != live || code.Script.Tracked
}

func (in *interp) inTrackedScript() bool { return in.source.Script != nil && in.source.Script.Tracked }
