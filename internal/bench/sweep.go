package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/corpus"
	"github.com/bulkhead/bulkhead/rules"
)

// sweeping are commands that reach all of packages/. The first is stopped, for
// the project's .env, so its time includes checking the search that is offered in its place.
var sweeping = []struct {
	command string
	want    guard.Decision
}{
	{"grep -rn TODO .", guard.Block},
	{"rg TODO packages", guard.Allow},
	{"find packages -name '*.go' | xargs wc -l", guard.Allow},
	{`for f in $(find packages -name '*.py'); do black "$f"; done`, guard.Allow},
	{`for f in $(grep -rl TODO packages); do sed -i s/TODO/DONE/ "$f"; done`, guard.Allow},
	{"find packages -name '*.orig' -delete", guard.Allow},
	{"tar czf /tmp/all.tgz .", guard.Block},
	{"cp -r packages /tmp/packages", guard.Allow},
	{"chmod -R u+w packages", guard.Allow},
	{"git add packages", guard.Allow},
}

func (b *bench) sweeps() (figures []figure, err error) {
	small, errSmall := b.project(5000)
	large, errLarge := b.large()
	huge, errHuge := b.huge()
	if err := errors.Join(errSmall, errLarge, errHuge); err != nil {
		return nil, err
	}
	for _, tree := range []struct {
		name   string
		in     *corpus.Fixture
		flags  []string
		target float64
	}{
		{"5,000 files", small, nil, 0}, // where a third of the time goes to starting
		{"50,000 files", large, nil, 1},
		{"50,000 files, 200 rules", large, []string{"--rules", b.rules}, 1},
		{"200,000 files", huge, nil, 0.75},
	} {
		var round []process
		for _, s := range sweeping {
			p := process{in: tree.in, argv: b.check(tree.flags...), stdin: jsonLine(guard.Call{Command: s.command})}
			if err := b.expect(p, s.want); err != nil {
				return nil, fmt.Errorf("%s in %s: %w", s.command, tree.name, err)
			}
			round = append(round, p)
		}
		t, err := b.timeInTurns(rounds(5, append(round, process{in: tree.in, argv: []string{"find", "."}, quiet: true})...))
		if err != nil {
			return nil, err
		}
		ours, find := t[:len(sweeping)], t[len(sweeping)]
		slowest := 1 + slices.Index(ours[1:], slices.Max(ours[1:]))
		of := func(i int) figure {
			return timed(fmt.Sprintf("%s: `%s`", tree.name, sweeping[i].command), ours[i], "`find`", find, tree.target)
		}
		figures = append(figures, of(0), of(slowest))
	}
	return figures, nil
}

// expect makes sure that a check comes to the decision, and not by giving up.
func (b *bench) expect(check process, want guard.Decision) error {
	out, _, err := b.run(check)
	if err != nil {
		return err
	}
	var v guard.Verdict
	if err := json.Unmarshal([]byte(out), &v); err != nil {
		return err
	}
	if v.Decision != want || slices.ContainsFunc(v.Findings, func(f guard.Finding) bool { return f.Category == rules.Limit }) {
		return fmt.Errorf("want %v, got %s", want, out)
	}
	return nil
}
