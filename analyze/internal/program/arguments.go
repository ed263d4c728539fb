package program

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// Arguments yields the options with their values and, with a nil option, the
// operands, all in the order that they were given.
func (c *Call) Arguments() iter.Seq2[*effect.Option, Word] {
	return func(yield func(*effect.Option, Word) bool) {
		done := 0
		operandsUpTo := func(end int) bool {
			for ; done < end; done++ {
				if !yield(nil, c.Operands[done]) {
					return false
				}
			}
			return true
		}
		for i := range c.Options {
			if o := &c.Options[i]; !operandsUpTo(o.After) || !yield(o, o.Value) {
				return
			}
		}
		operandsUpTo(len(c.Operands))
	}
}

// AfterDashes returns the operands that follow "--".
func (c *Call) AfterDashes() []Word {
	if c.Dashes < 0 {
		return nil
	}
	return c.Operands[c.Dashes:]
}

// BeforeDashes returns the operands that come before "--", or all if there is none.
func (c *Call) BeforeDashes() []Word { return c.Operands[:len(c.Operands)-len(c.AfterDashes())] }

// Operand returns the text of the operand at index i, or "" if there is none.
func (c *Call) Operand(i int) string {
	if i < 0 || i >= len(c.Operands) {
		return ""
	}
	return c.Operands[i].Text
}

// OperandsFrom returns the operands from index i on, if there are any.
func (c *Call) OperandsFrom(i int) []Word { return c.Operands[min(i, len(c.Operands)):] }

// OperandsAfterFirst returns the files that follow a mode, owner or pattern, unless an option gave that.
func (c *Call) OperandsAfterFirst(given bool) []Word {
	if given {
		return c.Operands
	}
	return c.OperandsFrom(1)
}

// OrHere returns the words, or the working directory if there are none.
func (c *Call) OrHere(words []Word) []Word {
	if len(words) == 0 {
		return []Word{{Text: ".", Place: c.Words[0].Place}}
	}
	return words
}

// ValueOr returns the option's last value, or otherwise if it has none.
func (c *Call) ValueOr(option string, otherwise Word) Word {
	if w, ok := c.Value(option); ok {
		return w
	}
	return otherwise
}

// ValueText returns the text of the option's last value, or "" if it has none.
func (c *Call) ValueText(option string) string { return c.ValueOr(option, Word{}).Text }

// Count returns how often the option was given.
func (c *Call) Count(option string) (n int) {
	for i := range c.Options {
		if c.Options[i].Is(option) {
			n++
		}
	}
	return n
}

// IntValue returns the option's value as a number, or otherwise if it has none that is known.
func (c *Call) IntValue(option string, otherwise int) int {
	if n, err := strconv.Atoi(c.ValueText(option)); err == nil {
		return n
	}
	return otherwise
}

// AllValues returns those of each of the options in turn.
func (c *Call) AllValues(options ...string) (values []Word) {
	for _, option := range options {
		values = slices.AppendSeq(values, c.Values(option))
	}
	return values
}

// Texts returns the text of each of the options' values.
func (c *Call) Texts(options ...string) []string { return Texts(c.AllValues(options...)) }

// Patterns returns the values of one option, and the lines of the files given to another.
func (c *Call) Patterns(option, fileOption string) []string {
	var patterns []string
	for i := range c.Options {
		switch o := &c.Options[i]; {
		case o.Is(option):
			patterns = append(patterns, o.Value.Text)
		case o.Is(fileOption):
			patterns = append(patterns, SplitLines(c.Content(o.Value.Text), "\n")...)
		}
	}
	return patterns
}

// Texts returns the text of each word.
func Texts(words []Word) []string {
	texts := slices.Grow([]string(nil), len(words))
	for _, w := range words {
		texts = append(texts, w.Text)
	}
	return texts
}

// Join returns the words as one, with spaces between, as ssh and eval do.
func Join(words []Word) Word { return JoinWith(words, " ") }

// JoinWith returns the words as one, with the separator between.
func JoinWith(words []Word, separator string) Word {
	return Word{Text: strings.Join(Texts(words), separator), Place: Span(words)}
}

// WithoutDashes drops the "--" that may come before the arguments that a program hands on.
func WithoutDashes(args []Word) []Word {
	if len(args) > 0 && args[0].Text == "--" {
		return args[1:]
	}
	return args
}

// Fields splits w at white space, into words that all point at w.
func Fields(w Word) (words []Word) {
	for field := range strings.FieldsSeq(w.Text) {
		words = append(words, w.With(field))
	}
	return words
}

// Span returns the place from the first word to the last in the same source.
func Span(words []Word) (at effect.Place) {
	for i, w := range words {
		if i == 0 {
			at = w.Place
		} else if w.Place.Source == at.Source {
			at.End = max(at.End, w.Place.End)
		}
	}
	return at
}
