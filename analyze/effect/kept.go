package effect

import "slices"

// A keptText is text that a variable holds, such as a commit message. It is as
// inert as the words that the variable is used in.
type keptText struct{ values, uses []Place }

// Keep records that the text at a place is assigned to a variable.
func (e *Effects) Keep(name string, value Place) {
	if e.kept == nil {
		e.kept = make(map[string]*keptText)
	}
	if e.kept[name] == nil {
		e.kept[name] = new(keptText)
	}
	e.kept[name].values = append(e.kept[name].values, value)
}

// Use records that a variable is expanded in the argument at a place. The zero
// Place is any other use, which might run it.
func (e *Effects) Use(name string, word Place) {
	if k := e.kept[name]; k != nil {
		k.uses = append(k.uses, word)
	}
}

// keptProse returns the values of the variables that are used, and only as
// prose or to be printed.
func (e *Effects) keptProse() (values []Place) {
	if e.kept == nil {
		return nil
	}
	inert := make(map[Place]bool)
	for _, c := range e.Commands {
		if c.Is(Wraps) {
			continue
		}
		printed := c.Is(Prints) && c.onlyData(nil)
		for i, w := range c.Words {
			sofar, seen := inert[w.Place]
			inert[w.Place] = (sofar || !seen) && (w.Inert || i > 0 && printed)
		}
	}
	isLive := func(use Place) bool { return use.Source == nil || !inert[use] }
	for _, k := range e.kept {
		if len(k.uses) > 0 && !slices.ContainsFunc(k.uses, isLive) {
			values = append(values, k.values...)
		}
	}
	return values
}
