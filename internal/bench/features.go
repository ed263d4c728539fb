package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/bulkhead/bulkhead/internal/corpus"
	"github.com/bulkhead/bulkhead/internal/secret"
)

// A use is one request that shows a feature at work.
type use struct {
	name string
	in   *corpus.Fixture
	request
	want   string // a part of the reply; "" for no reply
	rounds int

	before, after func() error // of each round; may be nil
}

const (
	smallRounds = 101
	largeRounds = 7
)

// throughEach times the uses through each interface that offers them, beside its cheapest call.
func (b *bench) throughEach(uses ...use) (figures []figure, err error) {
	for _, u := range uses {
		for _, way := range interfaces {
			if !slices.Contains(way.ops, u.Op) {
				continue
			}
			var t []time.Duration
			send, err := way.open(b, u.in)
			if err == nil {
				t, err = u.time(send)
			}
			if err := errors.Join(err, b.stopServers()); err != nil {
				return nil, fmt.Errorf("%s: %s: %w", u.name, way.name, err)
			}
			figures = append(figures, timed(u.name+": "+way.name, t[0], "`pwd`", t[1], 0))
		}
	}
	return figures, nil
}

// time returns the median times of the use and of a plain call.
func (u use) time(send client) ([]time.Duration, error) {
	do := func(step func() error) error {
		if step == nil {
			return nil
		}
		return step()
	}
	times := make([][]time.Duration, 2)
	for range u.rounds {
		errBefore := do(u.before)
		plain, errPlain := send(request{Op: judge, Command: "pwd"})
		r, err := send(u.request)
		if err := cmp.Or(errBefore, errPlain, err); err != nil {
			return nil, err
		}
		if !strings.Contains(r.Text, u.want) || u.want == "" && r.Text != "" {
			return nil, fmt.Errorf("want %q in the reply, got %.500q", u.want, r.Text)
		}
		if err := do(u.after); err != nil {
			return nil, err
		}
		times[0], times[1] = append(times[0], r.Took), append(times[1], plain.Took)
	}
	return medians(times), nil
}

func judging(in *corpus.Fixture, command, detail, want string, rounds int) use {
	return use{name: "`" + command + "`" + detail, in: in, request: request{Op: judge, Command: command}, want: want, rounds: rounds}
}

// lossVerdicts times commands that are stopped only if they would lose work.
func (b *bench) lossVerdicts() ([]figure, error) {
	large, err := b.large()
	if err != nil {
		return nil, err
	}
	const edited = "src/app.js"
	return b.throughEach(
		judging(b.small, "git checkout -- docs", ", which passes", "", smallRounds),
		judging(large, "git checkout -- packages", ", which passes, of 50,000 files", "", largeRounds),
		judging(b.small, "git checkout -- .", ", which is stopped", edited, smallRounds),
		judging(large, "git checkout -- .", ", which is stopped, among 50,000 files", edited, largeRounds),
	)
}

// runners times following a task runner to a secret in the last line that it would run.
func (b *bench) runners() ([]figure, error) {
	f, err := b.project(0)
	if err != nil {
		return nil, err
	}
	const targets = 200
	scripts := map[string]string{"lint": "eslint src && prettier --check src", "test": "npm run lint && vitest run"}
	var makefile strings.Builder
	makefile.WriteString("OUT := out\nstep0:\n")
	for i := 1; i <= targets; i++ {
		fmt.Fprintf(&makefile, "step%d: step%d\n\tmkdir -p $(OUT)/$@\n\tgo vet ./$@ 2>&1 | tee $(OUT)/$@/vet.log\n", i, i-1)
	}
	fmt.Fprintf(&makefile, "release: step%d\n\tcat .env\n", targets)
	err = errors.Join(
		os.WriteFile(filepath.Join(f.Project, "package.json"), []byte(jsonLine(map[string]any{"scripts": scripts})), 0o644),
		os.WriteFile(filepath.Join(f.Project, "Makefile"), []byte(makefile.String()), 0o644),
	)
	if err != nil {
		return nil, err
	}
	return b.throughEach(
		judging(f, "npm test", ", of two scripts", "", smallRounds),
		judging(f, "make release", ", stopped after 200 targets", ".env", largeRounds),
	)
}

// keptFiles times keeping copies, or else putting them back.
func (b *bench) keptFiles(what op) ([]figure, error) {
	var uses []use
	for _, d := range []*destruction{b.oneFile(b.small, smallRounds), b.manyFiles()} {
		u := use{name: d.name, in: d.in, request: request{Op: what, Command: d.command}, rounds: d.rounds}
		if what == keep {
			u.before, u.after = d.write, func() error { _, err := b.timeUndo(d); return err }
		} else {
			u.want, u.after = "Put back", d.checkBack
			u.before = func() error { _, err := b.timeKeep(d); return errors.Join(err, d.remove()) }
		}
		uses = append(uses, u)
	}
	return b.throughEach(uses...)
}

// views times the masked view of a .env, and the stop that offers it.
func (b *bench) views() ([]figure, error) {
	few, _, errFew := b.withSecrets(5)
	many, _, errMany := b.withSecrets(2000)
	if err := errors.Join(errFew, errMany); err != nil {
		return nil, err
	}
	return b.throughEach(
		judging(few, "cat .env", ", which is offered the view", " env .env", smallRounds),
		use{name: "the view of 5 secrets", in: few, request: request{Op: view}, want: secret.MarkPrefix, rounds: smallRounds},
		use{name: "the view of 2,000 secrets", in: many, request: request{Op: view}, want: secret.MarkPrefix, rounds: smallRounds},
	)
}

func (b *bench) masking() ([]figure, error) {
	few, _, errFew := b.withSecrets(5)
	many, key, errMany := b.withSecrets(200)
	if err := errors.Join(errFew, errMany); err != nil {
		return nil, err
	}
	result := func(output string) request { return request{mask, searchCommand, output} }
	return b.throughEach(
		use{name: "1 kB with nothing to mask", in: few, request: result(sampleOutput(1000)), rounds: smallRounds},
		use{name: "1 MB with one of 200 secrets", in: many, request: result(sampleOutput(1e6) + key), want: secret.MarkPrefix, rounds: largeRounds},
	)
}
