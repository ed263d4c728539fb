package program

import (
	"cmp"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// MaxText is the most text that is read from one file.
const MaxText = 1 << 20

// input returns the text on standard input.
func (c *Call) input() string { return c.Effects.Force(c.Stdin) }

// inputWord returns standard input as a word, placed at the here-document or
// else at the command.
func (c *Call) inputWord() Word {
	return Word{Text: c.input(), Place: cmp.Or(c.Here, c.Place)}
}

// isFed reports whether standard input is a pipe or a file, which a search with no path then reads.
func (c *Call) isFed() bool { return c.In != nil || c.Stdin != "" }

// stdinName returns "-", for a program that was given no file.
func (c *Call) stdinName() Word { return Word{Text: "-", Place: c.Place} }

// hideInput records that this run of a filter shows none of its input.
func (c *Call) hideInput() { c.Traits = c.Traits&^effect.Filters | effect.Consumes }

// Text returns what the file holds, without recording an access. If it may hold
// one of several texts, they come one after another. "-" is standard input.
func (c *Call) Text(name string) string {
	if text, ok := c.stream(name); ok {
		return text
	}
	texts, err := c.View.ReadFile(c.Path(name), MaxText)
	if err != nil {
		return effect.Unknown
	}
	return c.Effects.Force(strings.Join(texts, "\n"))
}

// stream returns the text of a name that is no file on the disk.
func (c *Call) stream(name string) (string, bool) {
	switch name {
	case "-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0":
		return c.input(), true
	case "/dev/null":
		return "", true
	}
	text, ok := c.Descriptors[name]
	return c.Effects.Force(text), ok
}

// contents returns the text of the files one after another, or standard input if there are none.
func (c *Call) contents(files []Word) string {
	const mostFiles = 100
	if len(files) == 0 {
		return c.input()
	}
	var text strings.Builder
	for _, w := range files {
		names, ok := []string{w.Text}, true
		if c.isList(w.Text) {
			names, ok = c.Members(w.Text, mostFiles)
		}
		for _, name := range names {
			if !ok || text.Len() > MaxText {
				return effect.Unknown
			}
			text.WriteString(c.Text(name))
		}
	}
	return text.String()
}

// namesIn returns the paths that a file lists, one to a line or ended by NUL.
func (c *Call) namesIn(file Word, nul bool) (names []Word) {
	for _, line := range splitLines(c.Text(file.Text), terminator(nul)) {
		if line != "" {
			names = append(names, file.With(line))
		}
	}
	return names
}

// label is how the command's output is shown while it is not known.
func (c *Call) label() string { return "$(" + c.Name + " …)" }

// product returns a hole for content that the command makes and that is not
// known. Running it as code leads back to the command.
func (c *Call) product() string {
	if c.productHole == "" {
		c.productHole = c.Effects.NewHole(effect.Hole{Label: c.label(), From: c.Command})
	}
	return c.productHole
}

// Stdout returns what the command prints, as a hole that is worked out on demand.
// What the commands that it starts print is not part of it.
func (c *Call) Stdout() string {
	switch {
	case c.Output == nil && c.Is(effect.Wraps):
		return ""
	case c.Output == nil:
		return c.product()
	}
	return c.Effects.NewHole(effect.Hole{Label: c.label(), From: c.Command, Text: func() string {
		out := c.Output(c)
		c.Effects.HideDerived(c.Stdin, out)
		for _, w := range c.Words[1:] {
			c.Effects.HideDerived(w.Text, out)
		}
		return out
	}})
}

// later returns a hole for text that is worked out on demand, on the disk as it is now.
func (c *Call) later(text func(*Call) string) string {
	c.product()
	now := *c
	now.Output = text
	return now.Stdout()
}

// laterText returns a hole for what a file holds now.
func (c *Call) laterText(name string) string {
	now, file := *c, c.Path(name)
	return c.Effects.NewHole(effect.Hole{Text: func() string { return now.Text(file) }})
}
