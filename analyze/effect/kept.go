package effect

import "slices"

// A keptText is text that a variable or a function's argument holds, such as a
// commit message. It is as inert as the words that it is used in.
type keptText struct{ values, uses []Place }

// A keeper is a variable by its name, or an argument by its text, which shift does not change.
type keeper struct {
	name       string
	isArgument bool
}

// Keep records that the text at a place is assigned to a variable.
func (e *Effects) Keep(name string, value Place) { e.keep(keeper{name: name}, value) }

// Use records that a variable is expanded in the word at a place. The zero
// Place is any other use, which might run it.
func (e *Effects) Use(name string, word Place) { e.use(keeper{name: name}, word) }

// KeepArguments is [Effects.Keep] for the arguments of a function.
func (e *Effects) KeepArguments(args []Word) {
	for _, w := range args {
		e.keep(keeper{w.Text, true}, w.Place)
	}
}

// UseArguments is [Effects.Use] for the arguments of a function.
func (e *Effects) UseArguments(texts []string, word Place) {
	for _, text := range texts {
		e.use(keeper{text, true}, word)
	}
}

func (e *Effects) keep(by keeper, value Place) {
	if e.kept == nil {
		e.kept = make(map[keeper]*keptText)
	}
	if e.kept[by] == nil {
		e.kept[by] = new(keptText)
	}
	e.kept[by].values = append(e.kept[by].values, value)
}

func (e *Effects) use(by keeper, word Place) {
	if k := e.kept[by]; k != nil && (len(k.uses) == 0 || k.uses[len(k.uses)-1] != word) {
		k.uses = append(k.uses, word)
	}
}

// keptProse returns the kept values that are used, and only as prose, to be
// printed or compared, or to make other such values.
func (e *Effects) keptProse() (values []Place) {
	if e.kept == nil {
		return nil
	}
	inert := e.inertWords()
	users := make(map[Place][]*keptText)
	var live []*keptText
	for _, k := range e.kept {
		for _, at := range k.values {
			inert.note(at, true)
		}
	}
	for _, k := range e.kept {
		for _, at := range k.uses {
			users[at] = append(users[at], k)
		}
		if len(k.uses) == 0 || slices.ContainsFunc(k.uses, func(at Place) bool { return !inert[at] }) {
			live = append(live, k)
		}
	}
	// What a live value is made from is live too.
	for i, seen := 0, make(map[*keptText]bool); i < len(live); i++ {
		if k := live[i]; !seen[k] {
			seen[k] = true
			for _, at := range k.values {
				inert[at], live = false, append(live, users[at]...)
				delete(users, at)
			}
		}
	}
	for _, k := range e.kept {
		values = append(values, slices.DeleteFunc(slices.Clone(k.values), func(at Place) bool { return !inert[at] })...)
	}
	return values
}

// inertness says of each place whether it is inert every time that it is reached.
type inertness map[Place]bool

func (m inertness) note(at Place, inert bool) {
	sofar, seen := m[at]
	m[at] = (sofar || !seen) && inert && at.Source != nil
}

func (e *Effects) inertWords() inertness {
	inert := make(inertness)
	for _, s := range e.Sources {
		for _, span := range s.Inert {
			inert.note(Place{s, span}, true)
		}
	}
	for _, c := range e.Commands {
		if c.Is(Wraps) {
			continue
		}
		printed := c.printsData()
		for i, w := range c.Words {
			inert.note(w.Place, w.Inert || i > 0 && printed)
		}
	}
	return inert
}
