package find

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/escape"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/ascii"
)

// takeItems returns the text that xargs or parallel makes arguments of. What they start does not get it.
func takeItems(c *program.Call) effect.Word {
	if file, ok := c.Value("-a"); ok {
		return file.With(c.Content(file.Text))
	}
	input := c.InputWord()
	c.Stdin = ""
	return input
}

// itemEnd returns the delimiter that an option sets, if one does.
func itemEnd(c *program.Call) string {
	if c.Has("-0") {
		return "\x00"
	}
	return escape.Decode(c.ValueText("-d"), escape.Format)
}

func runXargs(c *program.Call) {
	command, input := c.Operands, takeItems(c)
	if len(command) == 0 {
		command = []effect.Word{c.Words[0].With("echo")}
	}
	var placeholder string
	for _, o := range c.Options {
		if o.Is("-I") || o.Is("-i") || o.Is("-J") {
			placeholder = cmp.Or(o.Value.Text, "{}")
		}
	}
	byLine := placeholder != "" && !c.Has("-J")
	var batches [][]string
	switch end := itemEnd(c); {
	case end != "":
		batches = [][]string{program.SplitLines(input.Text, end)}
	case c.Has("-L", "-l") && !byLine:
		for lines := range slices.Chunk(program.SplitLines(input.Text, "\n"), max(c.IntValue("-L", 1), 1)) {
			batches = append(batches, splitItems(strings.Join(lines, "\n"), " \t\n"))
		}
	case byLine:
		batches = [][]string{splitItems(input.Text, "\n")}
	default:
		batches = [][]string{splitItems(input.Text, " \t\n")}
	}
	all := slices.Concat(batches...)
	if len(all) > program.MaxValues {
		c.Gap(effect.TooMany, input, program.TooManyValues())
		return
	}
	c.Traits |= effect.Wraps
	if size := c.IntValue("-n", 0); size > 0 && len(all) > 0 {
		batches = slices.Collect(slices.Chunk(all, size))
	}
	if placeholder != "" {
		for _, item := range all {
			c.Exec(fillIn(command, placeholder, item))
		}
		return
	}
	for _, batch := range batches {
		argv := slices.Clip(command)
		for _, item := range batch {
			argv = append(argv, input.With(item))
		}
		if len(batch) > 0 || !c.Has("-r") {
			c.Exec(argv)
		}
	}
}

// splitItems splits text at the separators as xargs does, minding quotes and backslashes.
func splitItems(text, separators string) (items []string) {
	var item []byte
	var quote byte
	started := false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case quote != 0 && b == quote:
			quote = 0
		case quote != 0:
			item = append(item, b)
		case b == '\'' || b == '"':
			quote, started = b, true
		case b == '\\' && i+1 < len(text):
			i++
			item, started = append(item, text[i]), true
		case strings.IndexByte(separators, b) >= 0 || b == 0 || !started && ascii.IsSpace(b):
			if started {
				items = append(items, string(item))
			}
			item, started = item[:0], false
		default:
			item, started = append(item, b), true
		}
	}
	if started {
		items = append(items, string(item))
	}
	return items
}

// runParallel joins its command into shell code, or with none runs each item.
// Items from several sources are each tried alone.
func runParallel(c *program.Call) {
	isSource := func(w effect.Word) bool { return strings.HasPrefix(w.Text, ":::") }
	command := c.Operands
	var items []effect.Word
	addLines := func(w effect.Word) {
		for _, line := range program.SplitLines(w.Text, cmp.Or(itemEnd(c), "\n")) {
			items = append(items, w.With(line))
		}
	}
	if i := slices.IndexFunc(command, isSource); i < 0 {
		addLines(takeItems(c))
	} else {
		fromFiles := false
		for _, w := range command[i:] {
			switch {
			case isSource(w):
				fromFiles = strings.HasPrefix(w.Text, "::::")
			case fromFiles:
				c.Read(w)
				addLines(w.With(c.Content(w.Text)))
			default:
				items = append(items, w)
			}
		}
		command = command[:i]
	}
	if len(items) > program.MaxValues {
		c.Gap(effect.TooMany, items[0], program.TooManyValues())
		return
	}
	if placeholder, ok := c.Value("-I"); ok && placeholder.Text != "" {
		command = fillIn(command, placeholder.Text, "{}")
	}
	for _, item := range items {
		switch {
		case c.Is(effect.DryRun):
		case len(command) == 0:
			c.Bash(item)
		case c.Has("-q") || !strings.ContainsAny(program.Join(command).Text, " ;|&<>$"):
			c.Exec(fillPlaceholders(c, command, item.Text))
		default:
			c.Bash(program.Join(fillPlaceholders(c, command, strings.ReplaceAll(item.Text, " ", `\ `))))
		}
	}
}

// fillIn returns the words with text in place of each placeholder.
func fillIn(words []effect.Word, placeholder, text string) []effect.Word {
	filled := slices.Clone(words)
	for i := range filled {
		if n := strings.Count(filled[i].Text, placeholder); n*len(text) > program.MaxText {
			text = effect.Unknown
		}
		filled[i].Text = strings.ReplaceAll(filled[i].Text, placeholder, text)
	}
	return filled
}

// fillPlaceholders puts an item into a command of fd's or parallel's, at its end if it has no place for one.
func fillPlaceholders(c *program.Call, command []effect.Word, item string) []effect.Word {
	stem := func(s string) string { return strings.TrimSuffix(s, path.Ext(s)) }
	placed := false
	for _, p := range [...]struct {
		placeholder string
		part        func(string) string
	}{
		{"{}", nil}, {"{1}", nil}, {"{/}", path.Base}, {"{//}", program.Dirname}, {"{.}", stem},
		{"{/.}", func(s string) string { return stem(path.Base(s)) }},
	} {
		if !slices.ContainsFunc(command, func(w effect.Word) bool { return strings.Contains(w.Text, p.placeholder) }) {
			continue
		}
		text := item
		if p.part != nil {
			text = c.MapText(item, p.part)
		}
		command, placed = fillIn(command, p.placeholder, text), true
	}
	if placed {
		return command
	}
	return append(slices.Clip(command), effect.Word{Text: item, Place: c.Place})
}
