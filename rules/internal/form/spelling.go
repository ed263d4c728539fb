package form

import (
	"iter"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// The bounds on what is rearranged, which keep a command's spellings few and short.
const (
	maxMovedOptions  = 12
	maxMovedOperands = 16
	maxMovedLength   = 256
	maxPairedLetters = 6
	maxWrappers      = 4
)

const blank = string(ascii.Blank)

func nearestWriter(c *effect.Command) *effect.Command {
	if c.In == nil || len(c.In.Writers) == 0 {
		return nil
	}
	return c.In.Writers[len(c.In.Writers)-1]
}

// Spellings returns the ways in which the author of a regex might expect c to be
// written: with no quotes, directory or options before its subcommand, and with
// each flag in each of its names wherever people put it.
func Spellings(fx *effect.Effects, c *effect.Command) []string {
	plain := plainSpelling(fx, c)
	all := []string{plain}
	for p, n := c.Parent, 0; p != nil && n < maxWrappers; p, n = p.Parent, n+1 {
		if p.Is(effect.Wraps) {
			all = append(all, p.Name+" "+plain)
		}
	}
	if writer := nearestWriter(c); writer != nil {
		all = append(all, writer.Name+" "+blank+" | "+plain)
	}
	// Moved aside, a flag that confines git to its index would leave the likeness of a command that is not.
	if c.Is(effect.Prints | effect.Wraps | effect.IndexOnly) {
		return all
	}

	words := append([]string{c.Name}, c.Sub...)
	head := len(words)
	for _, w := range c.Operands[:min(len(c.Operands), maxMovedOperands)] {
		words = append(words, shortWord(fx, w))
	}
	all = append(all, strings.Join(words, " "))
	flags := flagSpellings(fx, c)
	if c.Is(effect.Discards) || slices.ContainsFunc(c.Words, func(w effect.Word) bool { return w.Text == "--" }) {
		flags = append(flags, "--")
	}
	// The first operands may be subcommands that the program's entry does not list.
	for at := head; at <= min(head+3, len(words)) && len(flags) > 0; at++ {
		before, after := strings.Join(words[:at], " ")+" ", strings.Join(append([]string{""}, words[at:]...), " ")
		for _, flag := range flags {
			all = append(all, before+flag+after)
		}
	}
	return all
}

// Pieces yields texts that hold, between them, every word of c's [Spellings], at far less cost.
func Pieces(c *effect.Command) iter.Seq[string] {
	return func(yield func(string) bool) {
		more := yield(c.Name)
		add := func(text string) { more = more && yield(text) }
		for _, sub := range c.Sub {
			add(sub)
		}
		for i := range c.Options {
			add(c.Options[i].Spellings)
		}
		for i := 1; i < len(c.Words) && !c.Is(effect.Prints|effect.Wraps); i++ {
			if !c.Words[i].Inert {
				add(c.Words[i].Text)
			}
		}
		for p, n := c.Parent, 0; p != nil && n < maxWrappers; p, n = p.Parent, n+1 {
			add(p.Name)
		}
		if writer := nearestWriter(c); writer != nil {
			add(writer.Name)
		}
	}
}

// plainSpelling returns c's words in their own order.
func plainSpelling(fx *effect.Effects, c *effect.Command) string {
	var b strings.Builder
	b.WriteString(c.Name)
	if c.Is(effect.Prints | effect.Wraps) {
		return b.String()
	}
	words := c.Words[min(1, len(c.Words)):]
	if len(c.Sub) > 0 {
		words = words[max(0, slices.IndexFunc(words, func(w effect.Word) bool { return w.Text == c.Sub[0] })):]
	}
	for _, w := range words {
		b.WriteByte(' ')
		b.WriteString(liveWord(fx, w))
	}
	return b.String()
}

// flagSpellings returns each option by each of its names, and the short ones in clusters.
func flagSpellings(fx *effect.Effects, c *effect.Command) (flags []string) {
	var letters []byte
	var seen []string
	for i := range c.Options {
		o := &c.Options[i]
		if slices.Contains(seen, o.Spellings) && !o.HasValue || len(seen) == maxMovedOptions {
			continue
		}
		seen = append(seen, o.Spellings)
		for name := range strings.SplitSeq(o.Spellings, "|") {
			if o.HasValue {
				value := shortWord(fx, o.Value)
				flags = append(flags, name+" "+value, name+"="+value)
				continue
			}
			flags = append(flags, name)
			if len(name) == 2 && len(letters) < maxPairedLetters {
				letters = append(letters, name[1])
			}
		}
	}
	for _, first := range letters {
		for _, second := range letters {
			if first != second {
				flags = append(flags, string([]byte{'-', first, second}))
			}
		}
	}
	if len(letters) > 2 {
		flags = append(flags, "-"+string(letters))
	}
	return flags
}

// liveWord returns the word's text, or a blank if any of it is inert.
func liveWord(fx *effect.Effects, w effect.Word) string {
	// Only text of several words can be code with inert parts in it.
	if w.Inert || w.Place.Source != nil && strings.ContainsAny(w.Text, " \t\n") &&
		strings.Contains(fx.Live(w.Place.Source)[w.Place.Start:w.Place.End], blank) {
		return blank
	}
	return w.Text
}

func shortWord(fx *effect.Effects, w effect.Word) string {
	if len(w.Text) > maxMovedLength {
		return blank
	}
	return liveWord(fx, w)
}
