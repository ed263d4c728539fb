package draft

import "github.com/bulkhead/bulkhead/analyze/effect"

// A storedText is what one variable or function argument holds, such as a commit message.
type storedText struct {
	values []effect.Place // where it is set
	uses   []effect.Place // the words that expand it; the zero Place for any other use, which might run it
}

// A holder is a variable by its name, or an argument by its text, which shift does not change.
type holder struct {
	name       string
	isArgument bool
}

// Store records that the text at a place is assigned to a variable.
func (e *Effects) Store(name string, value effect.Place) { e.store(holder{name: name}, value) }

// Use records that a variable is expanded in the word at a place. The zero
// Place is any other use, which might run it.
func (e *Effects) Use(name string, word effect.Place) { e.use(holder{name: name}, word) }

// StoreArguments is [Effects.Store] for the arguments of a function.
func (e *Effects) StoreArguments(args []effect.Word) {
	for _, w := range args {
		e.store(holder{w.Text, true}, w.Place)
	}
}

// UseArguments is [Effects.Use] for the arguments of a function.
func (e *Effects) UseArguments(texts []string, word effect.Place) {
	for _, text := range texts {
		e.use(holder{text, true}, word)
	}
}

func (e *Effects) store(by holder, value effect.Place) {
	if e.byHolder == nil {
		e.byHolder = make(map[holder]*storedText)
	}
	if e.byHolder[by] == nil {
		e.byHolder[by] = new(storedText)
		e.stored = append(e.stored, e.byHolder[by])
	}
	e.byHolder[by].values = append(e.byHolder[by].values, value)
}

func (e *Effects) use(by holder, word effect.Place) {
	if text := e.byHolder[by]; text != nil && (len(text.uses) == 0 || text.uses[len(text.uses)-1] != word) {
		text.uses = append(text.uses, word)
	}
}
