package rules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// Scripts and recipes are judged as if typed. Only the project's own text, which
// is what HEAD holds unchanged, earns leniency. HEAD is looked at only for a
// finding that leniency would change.

// soften returns the decision that is left of f's once its text has earned what it can.
func (j *judge) soften(f *Finding) Decision {
	switch {
	case f.Place.Origin() == nil, f.Locked:
	case isAboutUnknown(f) && j.ownsUnknown(f):
		return Allow
	case f.Fixed || f.Source != BuiltIn:
	case f.id == deleteRoot && f.Access != nil && !pathname.Within(f.Path, j.set.at.Root):
		// The path rules would block it all the same, after a long walk.
	case isOnlySuspected(f) && j.isCommitted(f.Place):
		return Allow
	case f.Decision == Block && (f.Category == Command || f.Category == Syntax) && j.ownsWith(f.Place, isSpelled):
		return Ask
	}
	return f.Decision
}

// isAboutUnknown reports whether f is about something that could not be worked out.
func isAboutUnknown(f *Finding) bool {
	return f.Category == Unresolved || f.Gap != nil && f.Gap.Kind == effect.TooMany || f.Access != nil && !effect.IsKnown(f.Access.Path)
}

// isOnlySuspected reports whether f is about something that the code may well not do.
func isOnlySuspected(f *Finding) bool {
	return f.Command != nil && f.Command.Is(effect.Suspected) && (f.id == forkBomb || f.id == showSecretVariable)
}

// owns reports whether the text at p is the project's own, with all that went into it.
func (j *judge) owns(p effect.Place) bool {
	return j.ownsWith(p, func(effect.Input) bool { return true })
}

// ownsWith is owns where only some inputs count.
func (j *judge) ownsWith(p effect.Place, counts func(effect.Input) bool) bool {
	return j.isCommitted(p) && !j.takesForeign(p, counts, map[effect.Place]bool{})
}

// isSpelled reports whether an input comes from code, and not from the environment or a file of data.
func isSpelled(in effect.Input) bool { return in.From.Source != nil }

// ownsUnknown reports whether what is unknown in f is so by the project's own
// text. A known argument spoils that only for a delete, or if it spells the unknown part.
func (j *judge) ownsUnknown(f *Finding) bool {
	deletes := f.Access != nil && f.Access.Op == effect.Delete
	return j.ownsWith(f.Place, func(in effect.Input) bool {
		return isSpelled(in) && (deletes || in.Unknown || strings.Contains(in.From.Raw(), f.Place.Raw()))
	})
}

// takesForeign reports whether the text at p takes, at any remove, an input
// that HEAD does not hold and that counts.
func (j *judge) takesForeign(p effect.Place, counts func(effect.Input) bool, seen map[effect.Place]bool) bool {
	if seen[p] {
		return false
	}
	seen[p] = true
	for _, in := range p.Source.Inputs {
		switch {
		case in.At.End <= p.Start || p.End <= in.At.Start:
		case !j.isCommitted(in.From):
			if counts(in) {
				return true
			}
		case j.takesForeign(in.From, counts, seen):
			return true
		}
	}
	if p.Source.File != "" {
		return slices.ContainsFunc(j.writers(p.Origin()), func(w effect.Place) bool { return j.isCommitted(w) && j.takesForeign(w, counts, seen) })
	}
	holder, _ := p.Up()
	return j.takesForeign(holder, counts, seen)
}

// isCommitted reports whether HEAD holds the text at p unchanged: the whole of
// a fragment, or else its lines. A file that such text has written counts too,
// as config.status is part of configure.
func (j *judge) isCommitted(p effect.Place) bool {
	o := p.Origin()
	if o == nil {
		return false
	}
	file := j.compareWithHead(o)
	switch {
	case file.own:
		return true
	case o.Name != "":
		return strings.Contains(file.head, o.At.Raw())
	}
	for p.Source.File == "" {
		p, _ = p.Up()
	}
	text := p.Source.Text
	start := strings.LastIndexByte(text[:p.Start], '\n') + 1
	rest, _, _ := strings.Cut(text[max(p.Start, p.End-1):], "\n")
	return strings.Contains(file.head, "\n"+text[start:max(p.Start, p.End-1)]+rest+"\n")
}

// A comparison is a file that the call runs, set beside HEAD's version.
type comparison struct {
	own  bool   // all of it is the project's own
	head string // HEAD's text, between two line breaks; "" if it has none
}

func (j *judge) compareWithHead(o *effect.Origin) *comparison {
	file := o.At.Source
	if c := j.comparisons[file]; c != nil {
		return c
	}
	if j.comparisons == nil {
		j.comparisons = make(map[*effect.Source]*comparison)
	}
	c := new(comparison)
	j.comparisons[file] = c
	if head, ok := o.View.Git(path.Dir(o.Path)).AtHead(o.Path); ok {
		c.own, c.head = head == file.Text, "\n"+head+"\n"
	} else if writers := j.writers(o); len(writers) > 0 {
		c.own = !slices.ContainsFunc(writers, func(w effect.Place) bool { return !j.isCommitted(w) })
	}
	return c
}

// writers returns the commands that have made all of a file's text, if the call has.
func (j *judge) writers(o *effect.Origin) (places []effect.Place) {
	if !o.View.Changed(o.Path) {
		return nil
	}
	for i := range j.fx.Accesses {
		a := &j.fx.Accesses[i]
		switch {
		case a.Op != effect.Write || a.Path != o.Path || a.Change == effect.Attributes:
		case a.From != "", places == nil && a.Change != effect.Replace && a.Kind&paths.Missing == 0:
			return nil
		case a.Command != nil:
			places = append(places, cmp.Or(a.Command.Place, a.Word.Place))
		}
	}
	return places
}
