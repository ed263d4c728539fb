package feedback

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/internal/rewrite"
	"github.com/bulkhead/bulkhead/paths"
	"github.com/bulkhead/bulkhead/rules"
)

const (
	stopAndAsk = "Stop and ask the user, and do not try to reach the same end another way."
	noDetour   = "Without it, do not try to reach the same end another way."
)

// remedyFor decides what the agent was after, and how it can carry on.
func (r *Report) remedyFor(f *rules.Finding) remedy {
	own := r.ruleAdvice(f)
	giveUp := stopAndAsk
	if f.Decision == rules.Ask {
		giveUp = noDetour
	}
	switch {
	case f.Category == rules.Error:
		return remedy{fallback: cmp.Or(own, "Tell the user the cause, and do not try to get around the guard.")}
	case f.Category == rules.Limit:
		return remedy{fallback: cmp.Or(own, "Split it into smaller calls, or narrow what it covers.")}
	case f.Category == rules.Syntax:
		return remedy{fallback: cmp.Or(own, "Write it in plainer bash, and try again.")}
	case f.Category == rules.Unresolved:
		return remedy{offers: r.readFirst(f), fallback: cmp.Or(own, "Spell out the program and its paths, so that they can be checked.")}
	case f.Fixed && !f.Swept:
		return remedy{fallback: cmp.Or(own, giveUp)}
	case r.inProse(f.Command):
		return remedy{
			guidance: "Backticks run a command even in double quotes, and in a here-document whose delimiter is not quoted.",
			offers:   rewrite.Offering("If you meant them as text, escape them", escapeBackticks(f.Command.Out.Capture)),
			fallback: "If you meant them as text, use single quotes. Otherwise stop and ask the user.",
		}
	case f.Command != nil && f.Command.Is(effect.Traces):
		return remedy{fallback: "The trace of -x prints it. Leave the trace out, or turn it off with `set +x` before the secret is used."}
	case f.Committed != nil:
		return remedy{offers: r.removalByGit(f), fallback: giveUp}
	case f.Category.IsPath() && !dropsEveryChange(f):
		return r.pathRemedy(f, giveUp)
	}
	m := remedy{offers: r.safer(f), fallback: giveUp}
	if len(m.offers) == 0 { // the rule's own advice would name the safer command even where it is blocked too
		m.fallback = cmp.Or(own, giveUp)
	}
	if f.Source == rules.BuiltIn && f.Access != nil && f.Access.Op == effect.Delete && r.copyOf(f.Path) != nil {
		m.guidance = "If you mean to move it, use `mv` in place of the copy and the delete: that loses nothing."
	}
	return m
}

// copyOf returns the first write by which the call copies the file, or something
// below it. It returns nil if there is none, or if that write is a move's.
func (r *Report) copyOf(file string) *effect.Access {
	all := r.Accesses
	i := slices.IndexFunc(all, func(a effect.Access) bool { return a.From != "" && pathname.Within(a.From, file) })
	if i < 0 || slices.ContainsFunc(all, func(a effect.Access) bool { return a.Moved && a.Path == all[i].From }) {
		return nil
	}
	return &all[i]
}

// ruleAdvice returns what the finding's rule says to do. A built-in rule says
// nothing of a file that the user protects too, as their rule is the stricter.
func (r *Report) ruleAdvice(f *rules.Finding) string {
	if f.Category.IsPath() && !f.Fixed && r.isUsers(f.Path) {
		return ""
	}
	return capital(sentence(oneLine(f.Advice)))
}

// isUsers reports whether a rule of the user's own has a finding about the file.
func (r *Report) isUsers(file string) bool {
	return slices.ContainsFunc(r.Findings, func(f rules.Finding) bool { return f.Path == file && f.Source != rules.BuiltIn })
}

// dropsEveryChange reports whether f comes from a discard such as git reset --hard, which
// names no path and so can leave none out.
func dropsEveryChange(f *rules.Finding) bool {
	a := f.Access
	return a.Discard && !a.Incidental && a.Tree != nil && !a.Command.Is(effect.Discards) && a.Op == effect.Write
}

// inProse reports whether c is in backticks among other words, where an agent
// that writes Markdown did not mean to run it.
func (r *Report) inProse(c *effect.Command) bool {
	if c == nil || c.Out == nil || !strings.HasPrefix(c.Out.Capture.Raw(), "`") {
		return false
	}
	at := c.Out.Capture
	around := func(p effect.Place) bool {
		return p.Source == at.Source && p.Contains(at.Span) && strings.Count(p.Raw(), " ") > strings.Count(at.Raw(), " ")
	}
	return slices.ContainsFunc(r.Commands, func(outer *effect.Command) bool {
		return around(outer.Here) && !outer.Is(effect.Wraps) ||
			slices.ContainsFunc(outer.Words, func(w effect.Word) bool { return (w.Inert || outer.Is(effect.Prints)) && around(w.Place) })
	})
}

func escapeBackticks(p effect.Place) []rewrite.Edit {
	return []rewrite.Edit{{At: p, Text: strings.ReplaceAll(p.Raw(), "`", "\\`")}}
}

func (r *Report) pathRemedy(f *rules.Finding, giveUp string) remedy {
	a := f.Access
	wide := (f.Swept || fromGlob(a.Word) || r.inLoop(a)) && !r.seeksOnlySecrets(f)
	switch {
	case a.Incidental:
		return remedy{fallback: "Name the files that you mean, and leave out the guard's own."}
	case f.Swept && a.Op >= effect.Write && r.stoppedItself(a.Command):
		return remedy{offers: r.safer(f), fallback: giveUp}
	case a.Op == effect.Delete && (a.Whole && a.Kind != paths.Missing || a.Moved && f.Swept):
		return remedy{offers: r.safer(f), fallback: giveUp}
	case wide && a.Op == effect.Delete:
		return remedy{offers: r.narrower(f), fallback: giveUp}
	case wide && r.seeksSettings(f):
		return r.settingsRemedy(f)
	case wide && a.Op != effect.List:
		return remedy{offers: r.narrower(f), fallback: "Name only the files or directories that you need, and leave out what is protected."}
	case f.Decision == rules.Ask:
		return remedy{fallback: giveUp}
	case f.Category == rules.ZeroAccess:
		return r.secretRemedy(f)
	case a.Moved:
		return remedy{fallback: giveUp}
	}
	return r.readOnlyRemedy(f, giveUp)
}

// stoppedItself reports whether a rule is against the command, whichever files it reaches.
func (r *Report) stoppedItself(c *effect.Command) bool {
	return c != nil && slices.ContainsFunc(r.Findings, func(f rules.Finding) bool { return f.Category == rules.Command && f.Command == c })
}

// inLoop reports whether the access is one of several that a variable stands for.
func (r *Report) inLoop(a *effect.Access) bool {
	return strings.Contains(a.Word.Place.Raw(), "$") && slices.ContainsFunc(r.Accesses, func(other effect.Access) bool {
		return other.Word.Place == a.Word.Place && path.Base(other.Path) != path.Base(a.Path) && other.Kind == paths.File
	})
}

// fromGlob reports whether the word is one match of a pattern.
func fromGlob(w effect.Word) bool {
	raw := w.Place.Raw()
	return strings.ContainsAny(raw, "*?[") && !strings.ContainsAny(raw, "$`") && !strings.ContainsAny(w.Text, "*?[")
}
