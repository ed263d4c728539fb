package analyze

import (
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/program"
)

// markShown works out what the agent sees, once it is known where each command's
// output ends up: the files that a command loads and prints, and output that is
// saved to a file which a later command shows.
func markShown(fx *effect.Effects) {
	var writer *effect.Command // of the latest write, since sed -i reads a file and shows nothing
	for i := len(fx.Accesses) - 1; i >= 0; i-- {
		switch a := &fx.Accesses[i]; {
		case a.Op == effect.Load && a.Command.Is(effect.PrintsLoads) && a.Command.Shown():
			a.Op = effect.Read
		case a.Op == effect.Write:
			writer = a.Command
		case a.Op == effect.Read && a.Command != writer && a.Command.Is(effect.Filters) && a.View.Changed(a.Path) && a.Command.Shown():
			texts, _ := a.View.ReadFile(a.Path, program.MaxText)
			for _, from := range fx.Producers(strings.Join(texts, "")) {
				if from.Out != nil {
					from.Out.Shown = true
				}
			}
		}
	}
}
