package analyze

import (
	"cmp"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/analyze/internal/catalog"
	"github.com/bulkhead/bulkhead/analyze/internal/program"
	"github.com/bulkhead/bulkhead/analyze/internal/query"
	"github.com/bulkhead/bulkhead/internal/rewrite"
)

// A Program describes a tool, or one of its subcommands, in the notation of docs/programs.md.
type Program struct {
	Names    string // "deploy|dp"
	Options  string // "-o|--output=write -n|--dry-run:dry"
	Operands string // "text read..."
	Subs     []Program
}

// Programs is a set of known programs. The zero value holds the built-in ones.
type Programs struct{ extended *program.Registry }

// With returns the set with more programs in it. The error names the first that
// is not valid, or that is already known.
func (p Programs) With(programs ...Program) (Programs, error) {
	extended, err := p.registry().With(entriesOf(programs))
	if err != nil {
		return p, err
	}
	return Programs{extended}, nil
}

func (p Programs) registry() *program.Registry { return cmp.Or(p.extended, catalog.Builtin) }

func entriesOf(programs []Program) []program.Entry {
	tidy := func(list string) string { return strings.Join(strings.Fields(list), " ") }
	entries := make([]program.Entry, len(programs))
	for i, p := range programs {
		entries[i] = program.Entry{Names: tidy(p.Names), Options: tidy(p.Options), Operands: tidy(p.Operands), Subs: entriesOf(p.Subs)}
	}
	return entries
}

// Rewrites returns the other ways in which programs can be asked for a job. It is there for package feedback.
func Rewrites() rewrite.Catalog { return catalog.Rewrites }

// Query reads text as a database would.
func Query(language effect.Language, text string) effect.Query {
	q := effect.Query{Language: language, Text: text}
	query.Read(&q)
	return q
}
