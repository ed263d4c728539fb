package git

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/program/patch"
	"github.com/bulkhead/bulkhead/internal/flow"
	"github.com/bulkhead/bulkhead/internal/pathname"
)

func runApply(c *program.Call) {
	dropOnAbort(c)
	patches := c.Operands
	if len(patches) == 0 {
		patches = []effect.Word{{Text: "-", Place: cmp.Or(c.Here, c.Place)}}
	}
	for _, w := range patches {
		c.Apply(program.RoleRead, w)
		if c.Has("--apply") || !c.Has("--check", "--cached") {
			patch.Apply(c, w.With(c.Content(w.Text)), c.IntValue("-p", 1), c.Edit)
			UndoDiffs(c, w.Text)
		}
	}
}

// UndoDiffs records that a patch which comes straight from git diff, applied
// backwards, puts the working tree back. One that was saved to a file loses nothing.
func UndoDiffs(c *program.Call, patchFile string) {
	sources := c.Effects.Producers(c.Descriptors[patchFile])
	if patchFile == "-" {
		sources = slices.Collect(flow.Upstream(c.Command))
	}
	if slices.ContainsFunc(sources, func(from *effect.Command) bool { return from.Program == "tee" }) {
		return
	}
	for _, from := range sources {
		isDiff := from.Program == "git" && len(from.Sub) > 0 && program.HasField("diff diff-index diff-files", from.Sub[0])
		sameTree := pathname.Within(c.Dir, from.Dir) || pathname.Within(from.Dir, c.Dir)
		if !isDiff || !sameTree || !c.Spend(len(from.Words)) || from.Has("-R") == c.Has("-R") {
			continue
		}
		diff := program.Call{Command: from, World: c.World, View: c.View}
		revisions, words := from.Operands, []effect.Word(nil)
		if i := slices.IndexFunc(revisions, func(w effect.Word) bool { return namesPath(&diff, w.Text) }); i >= 0 {
			revisions, words = revisions[:i], revisions[i:]
		}
		oneCommit := strings.HasSuffix(program.Join(revisions).Text, "^!")
		if betweenCommits(revisions) || oneCommit || diff.Has("--no-index") || diff.Has("--cached") && !c.Has("--index") {
			continue
		}
		specs := parsePathspecs(&diff, words, ":/")
		for i, p := range specs.include {
			specs.include[i].root = effect.Word{Text: diff.Path(p.root.Text), Place: c.Place}
		}
		revert{unstage: c.Has("--index")}.named(c, specs)
	}
}
