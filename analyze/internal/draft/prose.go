package draft

import (
	"slices"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// storedProse returns the stored values that are used, and only as prose, to be
// printed or compared, or to make other such values.
func (e *Effects) storedProse() (values []effect.Place) {
	if e.stored == nil {
		return nil
	}
	inert := e.inertWords()
	users := make(map[effect.Place][]*storedText)
	var live []*storedText
	for _, text := range e.stored {
		for _, at := range text.values {
			inert.note(at, true)
		}
	}
	for _, text := range e.stored {
		for _, at := range text.uses {
			users[at] = append(users[at], text)
		}
		if len(text.uses) == 0 || slices.ContainsFunc(text.uses, func(at effect.Place) bool { return !inert[at] }) {
			live = append(live, text)
		}
	}
	// What a live value is made from is live too.
	for i, seen := 0, make(map[*storedText]bool); i < len(live); i++ {
		if text := live[i]; !seen[text] {
			seen[text] = true
			for _, at := range text.values {
				inert[at], live = false, append(live, users[at]...)
				delete(users, at)
			}
		}
	}
	for _, text := range e.stored {
		values = append(values, slices.DeleteFunc(slices.Clone(text.values), func(at effect.Place) bool { return !inert[at] })...)
	}
	return values
}

// inertness says of each place whether it is inert every time that it is reached.
type inertness map[effect.Place]bool

func (m inertness) note(at effect.Place, inert bool) {
	sofar, seen := m[at]
	m[at] = (sofar || !seen) && inert && at.Source != nil
}

func (e *Effects) inertWords() inertness {
	inert := make(inertness)
	for _, s := range e.Sources {
		for _, span := range s.Inert {
			inert.note(effect.Place{Source: s, Span: span}, true)
		}
	}
	for _, c := range e.Commands {
		if c.Is(effect.Wraps) {
			continue
		}
		printed := printsData(c)
		for i, w := range c.Words {
			inert.note(w.Place, w.Inert || i > 0 && printed)
		}
	}
	return inert
}
