package analyze

import (
	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/draft"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// streams are a shell's open descriptors.
type streams struct {
	inputs  *descriptor[*input]
	sink    sink              // standard output
	outputs *descriptor[sink] // the other descriptors that are open for writing
}

// A descriptor is where a number leads. A newer one replaces an older.
type descriptor[T any] struct {
	number string
	to     T
	older  *descriptor[T]
}

// find returns where a number leads, or the zero T if the call has not opened it.
func (d *descriptor[T]) find(in *interp, number string) (to T) {
	for ; d != nil && in.spend(1); d = d.older {
		if d.number == number {
			return d.to
		}
	}
	return to
}

func (d *descriptor[T]) with(number string, to T) *descriptor[T] {
	if d != nil && d.number == number {
		d = d.older
	}
	return &descriptor[T]{number, to, d}
}

// An input is text to be read.
type input struct {
	text string
	pipe *effect.Pipe // the commands that write it
	here effect.Place // the here-document that it is
	file string       // the file that it is open on
	key  string       // the name in the table for how far read has got
}

// A sink is where output goes. The zero sink is the agent.
type sink struct {
	pipe   *effect.Pipe
	isRead bool // something may read the text
}

// sinkAt returns where a descriptor leads. One that the call has not opened leads to the agent.
func (in *interp) sinkAt(number string) sink {
	if number == "1" {
		return in.sink
	}
	return in.outputs.find(in, number)
}

func (in *interp) input(number string) *input { return in.inputs.find(in, number) }

func (in *interp) stdin() *input { return in.input("0") }

// openFile implements [program.World.OpenFile].
func (in *interp) openFile(number string) string {
	if from := in.input(number); from != nil {
		return from.file
	}
	return ""
}

func (in *interp) open(number string, to *input) { in.inputs = in.inputs.with(number, to) }

// feed replaces standard input.
func (in *interp) feed(to *input) { in.open("0", to) }

// divert points a descriptor other than standard output at something that is not the agent.
func (in *interp) divert(number string) {
	in.outputs = in.outputs.with(number, sink{pipe: new(effect.Pipe)})
}

// print adds what a command prints to the output, if anything will read it.
func (in *interp) print(c *program.Call) {
	in.noteReprint(c)
	if !in.sink.isRead {
		return
	}
	if c.Is(effect.Filters) && c.In == nil && c.Here.Source == nil {
		in.noteInput(c.Place, effect.Word{}) // it prints a file
	}
	if !in.printsExactly(c) {
		in.guess()
	}
	if c.Is(effect.ShowsEnv) && (c.Program == "env" || c.Program == "printenv") {
		// What is cut off before the = is only a name, and no part of the command's output.
		in.out = in.out.then(in.fx.NewHole(draft.Hole{Label: "NAME"}) + "=")
	}
	in.out = in.out.then(c.Stdout())
}
