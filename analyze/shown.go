package analyze

import (
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/internal/flow"
)

// A reprint is a command that prints what earlier ones printed, though no pipe joins
// them: the text came by a variable, a here-string or a file.
type reprint struct {
	command *effect.Command
	from    []*effect.Command
}

// noteReprint lists c if it is a reprint.
func (in *interp) noteReprint(c *program.Call) {
	var from []*effect.Command
	switch {
	case c.Is(effect.Prints):
		for _, w := range c.Words[1:] {
			from = append(from, in.fx.Producers(w.Text)...)
		}
	case c.Is(effect.Filters):
		from = in.inputProducers(c)
	}
	if from != nil {
		in.reprints = append(in.reprints, reprint{c.Command, from})
	}
}

// inputProducers returns the commands whose output a filter reads other than through its pipe.
func (in *interp) inputProducers(c *program.Call) (from []*effect.Command) {
	if c.Here.Source != nil {
		from = in.fx.Producers(c.Stdin)
	}
	if !in.view.HasChanges() && in.world.Descriptors == nil {
		return from
	}
	from = append(from, in.fileProducers(in.openFile("0"))...)
	for _, w := range c.Operands {
		from = append(from, in.fx.Producers(in.world.Descriptors[w.Text])...)
	}
	for _, a := range slices.Backward(in.fx.Accesses) {
		switch {
		case a.Command != c.Command:
			return from
		case a.Op == effect.Write && slices.ContainsFunc(c.Words, func(w effect.Word) bool { return w.Place.Holds(a.Word.Place) }):
			return nil // as with sed -i, its output is not what it has read
		case a.Op == effect.Read:
			from = append(from, in.fileProducers(a.Path)...)
		}
	}
	return from
}

// fileProducers returns the commands whose output the call has put in a file.
func (in *interp) fileProducers(file string) []*effect.Command {
	text, isDescriptor := in.world.Descriptors[file]
	if !isDescriptor && file != "" && !in.halted && in.view.Changed(file) {
		texts, _ := in.view.ReadFile(file, program.MaxText)
		text = strings.Join(texts, "")
	}
	from := in.fx.Producers(text)
	in.spend(len(from) + len(text)/copiedBytesPerStep)
	return from
}

// markShown works out what the agent sees, once it is known where each command's output ends up.
func (in *interp) markShown() {
	for _, r := range slices.Backward(in.reprints) {
		shown, sent := flow.Shown(r.command), flow.Sent(r.command)
		for _, from := range r.from {
			if from.Out != nil {
				from.Out.Shown, from.Out.Sent = from.Out.Shown || shown, from.Out.Sent || sent
			}
		}
	}
	for i := range in.fx.Accesses {
		if a := &in.fx.Accesses[i]; a.Op == effect.Load && a.Command.Is(effect.PrintsLoads) && flow.Shown(a.Command) {
			a.Op = effect.Read
		}
	}
}
