package rewrite

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
)

// WordAt returns the word of c that p lies in.
func WordAt(c *effect.Command, p effect.Place) effect.Word {
	for _, w := range c.Words {
		if w.Place.Holds(p) {
			return w
		}
	}
	return effect.Word{}
}

// LastWord returns the place of c's last word.
func LastWord(c *effect.Command) effect.Place { return c.Words[len(c.Words)-1].Place }

// OptionsEnd returns the word after which an option would override all of c's own.
func OptionsEnd(c *effect.Command) effect.Place {
	if len(c.Options) == 0 {
		return c.Words[0].Place
	}
	last := c.Options[len(c.Options)-1]
	if last.HasValue {
		return WordAt(c, last.Value.Place).Place
	}
	return WordAt(c, last.Place).Place
}

// SwapFlag replaces each use of a flag that takes no value by another flag, or
// by nothing. It returns nil if the flag is not used.
func SwapFlag(c *effect.Command, flag, with string) []Edit {
	var edits []Edit
	for _, o := range c.Options {
		if !o.Is(flag) {
			continue
		}
		w := WordAt(c, o.Place)
		switch cluster := len(o.Name) == 2 && len(w.Text) > 2; {
		case w.Text != w.Place.Raw():
			return nil // it comes from an expansion, which may hold other words too
		case !cluster && with == "":
			edits = append(edits, Drop(w.Place))
		case !cluster:
			edits = append(edits, Edit{w.Place, with})
		case len(with) > 2:
			edits = append(edits, Edit{w.Place, with + " " + strings.ReplaceAll(w.Text, o.Name[1:], "")})
		default:
			edits = append(edits, Edit{w.Place, strings.ReplaceAll(w.Text, o.Name[1:], strings.TrimPrefix(with, "-"))})
		}
	}
	return edits
}

// SwapWord replaces the first word of c that is one of old.
func SwapWord(c *effect.Command, with string, old ...string) []Edit {
	for _, w := range c.Words[1:] {
		if slices.Contains(old, w.Place.Raw()) {
			return []Edit{{w.Place, with}}
		}
	}
	return nil
}
