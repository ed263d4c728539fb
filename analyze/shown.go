package analyze

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/program"
)

// A relay is a command that prints what earlier ones did, though no pipe joins
// them: the text came by a variable, a here-string or a file.
type relay struct {
	command *effect.Command
	from    []*effect.Command
}

// noteRelay lists c if it is a relay.
func (in *interp) noteRelay(c *program.Call) {
	var from []*effect.Command
	switch {
	case c.Is(effect.Prints):
		for _, w := range c.Words[1:] {
			from = append(from, in.fx.Producers(w.Text)...)
		}
	case c.Is(effect.Filters):
		from = in.fx.Producers(in.filteredText(c))
	}
	if from != nil {
		in.relays = append(in.relays, relay{c.Command, from})
	}
}

// filteredText returns the part of a filter's input that the call itself has made, but for its pipe.
func (in *interp) filteredText(c *program.Call) (text string) {
	if c.Here.Source != nil {
		text = c.Stdin
	}
	if !in.view.HasChanges() && in.world.Descriptors == nil {
		return text
	}
	text += in.savedText(in.openFile("0"))
	for _, w := range c.Operands {
		text += in.world.Descriptors[w.Text]
	}
	for _, a := range slices.Backward(in.fx.Accesses) {
		switch {
		case a.Command != c.Command, len(text) > program.MaxText:
			return text
		case a.Op == effect.Write && c.Out == nil:
			return "" // as with sed -i, its output is not what it has read
		case a.Op == effect.Read:
			text += in.savedText(a.Path)
		}
	}
	return text
}

// savedText returns what the call has put in a file, with its holes as they are.
func (in *interp) savedText(file string) string {
	if text, ok := in.world.Descriptors[file]; ok || file == "" || !in.view.Changed(file) {
		return text
	}
	texts, _ := in.view.ReadFile(file, program.MaxText)
	text := strings.Join(texts, "")
	in.spend(len(text) / copiedBytesPerStep)
	return text
}

// markShown works out what the agent sees, once it is known where each command's output ends up.
func (in *interp) markShown() {
	for _, r := range slices.Backward(in.relays) {
		if !r.command.Shown() {
			continue
		}
		for _, from := range r.from {
			if from.Out != nil {
				from.Out.Shown = true
			}
		}
	}
	for i := range in.fx.Accesses {
		if a := &in.fx.Accesses[i]; a.Op == effect.Load && a.Command.Is(effect.PrintsLoads) && a.Command.Shown() {
			a.Op = effect.Read
		}
	}
}
