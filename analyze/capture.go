package analyze

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
)

// captureCode implements [program.World.Capture].
func (in *interp) captureCode(c *program.Call, code *effect.Source) string {
	start, known, pipe := in.progress(), len(in.settings), &effect.Pipe{Capture: code.Parent}
	printed, _ := in.capture(pipe, func() outcome {
		in.interpret(c, code, nil)
		return in.either()
	})
	text, texts := effect.Unknown, printed.texts()
	if len(texts) == 1 {
		text = strings.TrimRight(in.bounded(in.fx.Force(texts[0])), "\n")
	}
	if len(in.settings) > known || effect.IsKnown(text) {
		return text
	}
	// A runner keeps the output in a variable of its own. If it is settings, the
	// capture's name takes its place, which shows where the recipes use it.
	in.noteCapture(start, pipe, text, true)
	if len(in.settings) == known {
		return text
	}
	in.settings[known].taken, in.settings[known].spliced = true, true
	return in.settings[known].name
}
