package program

import (
	"cmp"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
)

// MaxText is the most text that is read from one file.
const MaxText = 1 << 20

// Input returns the text on standard input.
func (c *Call) Input() string { return c.Effects.Force(c.Stdin) }

// InputWord returns standard input as a word, placed at the here-document or
// else at the command.
func (c *Call) InputWord() Word {
	return Word{Text: c.Input(), Place: cmp.Or(c.Here, c.Place)}
}

// IsFed reports whether standard input is a pipe or a file, which a search with no path then reads.
func (c *Call) IsFed() bool { return c.In != nil || c.Stdin != "" }

// StdinName returns "-", for a program that was given no file.
func (c *Call) StdinName() Word { return Word{Text: "-", Place: c.Place} }

// HideInput records that this run of a filter shows none of its input.
func (c *Call) HideInput() { c.Traits = c.Traits&^effect.Filters | effect.Consumes }

// Content returns what the file holds, without recording an access. If it may hold
// one of several texts, they come one after another. "-" is standard input.
func (c *Call) Content(name string) string {
	if text, ok := c.Stream(name); ok {
		return text
	}
	texts, err := c.View.ReadFile(c.Path(name), MaxText)
	if err != nil {
		return effect.Unknown
	}
	return c.Effects.Force(strings.Join(texts, "\n"))
}

// Stream returns the text of a name that is no file on the disk.
func (c *Call) Stream(name string) (string, bool) {
	switch name {
	case "-", "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0":
		return c.Input(), true
	case "/dev/null":
		return "", true
	}
	text, ok := c.Descriptors[name]
	return c.Effects.Force(text), ok
}

// Contents returns the text of the files one after another, or standard input if there are none.
func (c *Call) Contents(files []Word) string {
	const mostFiles = 100
	if len(files) == 0 {
		return c.Input()
	}
	var text strings.Builder
	for _, w := range files {
		names, ok := []string{w.Text}, true
		if c.IsList(w.Text) {
			names, ok = c.Members(w.Text, mostFiles)
		}
		for _, name := range names {
			if !ok || text.Len() > MaxText {
				return effect.Unknown
			}
			text.WriteString(c.Content(name))
		}
	}
	return text.String()
}

// NamesIn returns the paths that a file lists, one to a line or ended by NUL.
func (c *Call) NamesIn(file Word, nul bool) (names []Word) {
	for _, line := range SplitLines(c.Content(file.Text), Terminator(nul)) {
		if line != "" {
			names = append(names, file.With(line))
		}
	}
	return names
}

// label is how the command's output is shown while it is not known.
func (c *Call) label() string { return "$(" + c.Name + " …)" }

// UnknownContent returns a hole for content that the command makes and that is not
// known. Running it as code leads back to the command.
func (c *Call) UnknownContent() string {
	if c.unknownContent == "" {
		c.unknownContent = c.Effects.NewHole(draft.Hole{Label: c.label(), From: c.Command})
	}
	return c.unknownContent
}

// Stdout returns what the command prints, as a hole that is worked out on demand.
// What the commands that it starts print is not part of it.
func (c *Call) Stdout() string {
	switch {
	case c.Output == nil && c.Is(effect.Wraps):
		return ""
	case c.Output == nil:
		return c.UnknownContent()
	}
	return c.Effects.NewHole(draft.Hole{Label: c.label(), From: c.Command, Text: func() string {
		out := c.Output(c)
		c.Effects.HideDerived(c.Stdin, out)
		for _, w := range c.Words[1:] {
			c.Effects.HideDerived(w.Text, out)
		}
		return out
	}})
}

// Later returns a hole for text that is worked out on demand, on the disk as it is now.
func (c *Call) Later(text func(*Call) string) string {
	c.UnknownContent()
	now := *c
	now.Output = text
	return now.Stdout()
}

// LaterContent returns a hole for what a file holds now.
func (c *Call) LaterContent(name string) string {
	now, file := *c, c.Path(name)
	return c.Effects.NewHole(draft.Hole{Text: func() string { return now.Content(file) }})
}

// Decoded returns the data as text, unless it is broken or could be taken for a hole.
func Decoded(data []byte, err error) string {
	if err != nil || HasHole(string(data)) {
		return effect.Unknown
	}
	return string(data)
}
