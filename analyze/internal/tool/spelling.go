package tool

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/pathname"
	"github.com/bulkhead/bulkhead/paths"
)

// targets returns each file that a tool may take the name to mean. Agents, and
// versions of one agent, differ in how they read a path, so every reading counts.
func (c *call) targets(name string, op effect.Op) []paths.Target {
	c.lookUps++
	if c.lookUps > program.MaxValues {
		if len(c.Effects.Gaps) == 0 {
			c.gap(effect.TooMany, fmt.Sprintf("the input has more than %d values that may be paths", program.MaxValues), "")
		}
		return nil
	}
	var targets []paths.Target
	add := func(spelling string, ifMissing bool) {
		for _, t := range c.cfg.Disk.View().Resolve(spelling, op != effect.Delete) {
			known := slices.ContainsFunc(targets, func(old paths.Target) bool { return old.Path == t.Path })
			if !known && (ifMissing || t.Kind != paths.Missing) {
				targets = append(targets, t)
			}
		}
	}
	for i, reading := range readings(name) {
		abs := c.absolute(reading)
		add(path.Clean(abs), i == 0 || op == effect.Write)
		if strings.Contains(abs, "/..") {
			add(abs, op == effect.Write) // the system follows a link before it goes up
		}
		for _, variant := range macVariants(reading) {
			add(path.Clean(c.absolute(variant)), false)
		}
	}
	return targets
}

// absolute places a name, without cleaning it.
func (c *call) absolute(name string) string {
	name = pathname.ExpandHome(name, c.cfg.Home)
	if path.IsAbs(name) {
		return name
	}
	return c.cfg.Dir + "/" + name
}

// readings returns the ways to read a name, the likeliest first.
func readings(name string) []string {
	all := []string{name}
	if file, ok := fromURL(name); ok {
		all[0] = file
		if strings.Contains(name, "/..") {
			all = append(all, name) // read literally, it can climb out of "file:"
		}
	} else if mention, ok := strings.CutPrefix(name, "@"); ok {
		all = []string{mention, name}
	}
	for _, reading := range all {
		if plain := strings.Map(plainSpace, reading); plain != reading {
			all = append(all, plain)
		}
	}
	return all
}

// fromURL decodes a file: URL as Node does, which drops tabs and line breaks
// and takes a backslash for a slash.
func fromURL(name string) (string, bool) {
	if !strings.HasPrefix(name, "file://") {
		return "", false
	}
	cleaned := strings.NewReplacer("\t", "", "\n", "", "\r", "", `\`, "/").Replace(name)
	u, err := url.Parse(strings.TrimRightFunc(cleaned, func(r rune) bool { return r <= ' ' }))
	if err != nil {
		return "", false
	}
	if u.Host != "" && u.Host != "localhost" {
		return u.Host + u.Path, true // lenient servers read file://.env as a relative path
	}
	return u.Path, true
}

func plainSpace(r rune) rune {
	if r == '\u00a0' || '\u2000' <= r && r <= '\u200a' || r == '\u202f' || r == '\u205f' || r == '\u3000' {
		return ' '
	}
	return r
}

// macVariants returns the spellings that macOS gives to names, which pi falls back on.
func macVariants(name string) []string {
	screenshot := name
	for _, half := range [...]string{"AM.", "PM.", "am.", "pm.", "Am.", "Pm.", "aM.", "pM."} {
		screenshot = strings.ReplaceAll(screenshot, " "+half, "\u202f"+half)
	}
	decomposed := norm.NFD.String(name)
	variants := []string{screenshot, decomposed, strings.ReplaceAll(name, "'", "’"), strings.ReplaceAll(decomposed, "'", "’")}
	return slices.DeleteFunc(variants, func(v string) bool { return v == name })
}
