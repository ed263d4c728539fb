package main

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/bulkhead/bulkhead/internal/corpus"
)

// snapshot is how a guard can offer undo without knowing what a call touches: it
// commits the whole tree through a temporary index.
const snapshot = "cp .git/index ../index && GIT_INDEX_FILE=../index sh -c 'git add -A && git write-tree'"

// A destruction is a call that destroys files, whose content is new in each round.
// The call itself is not run: its files are removed in its stead.
type destruction struct {
	name, command string
	files, size   int
	in            *corpus.Fixture
	rounds        int

	last string // what the last file holds in this round
}

func (b *bench) oneFile(in *corpus.Fixture, rounds int) *destruction {
	return &destruction{name: "one small file", command: "rm work/0.txt", files: 1, size: 2000, in: in, rounds: rounds}
}

func (b *bench) manyFiles() *destruction {
	return &destruction{name: "1,000 files", command: "sed -i s/a/b/ work/*", files: 1000, size: 2000, in: b.small, rounds: 3}
}

func (d *destruction) file(i int) string { return fmt.Sprintf("%s/work/%d.txt", d.in.Project, i) }

func (d *destruction) write() error {
	err := os.MkdirAll(filepath.Dir(d.file(0)), 0o755)
	for i := range d.files {
		d.last = rand.Text() + strings.Repeat("a", d.size)
		err = errors.Join(err, os.WriteFile(d.file(i), []byte(d.last), 0o644))
	}
	return err
}

func (d *destruction) remove() error { return os.RemoveAll(filepath.Dir(d.file(0))) }

// checkBack makes sure that the files were put back, and clears them away.
func (d *destruction) checkBack() error {
	back, err := os.ReadFile(d.file(d.files - 1))
	if err == nil && string(back) != d.last {
		err = errors.New("the undo put back other content")
	}
	return errors.Join(err, d.remove())
}

// timeKeep writes the files anew, and returns the time of a hook that keeps them.
func (b *bench) timeKeep(d *destruction) (time.Duration, error) {
	errWrite := d.write()
	out, took, err := b.run(b.hookCall(d.in, d.command))
	if out != "" {
		err = fmt.Errorf("the call was stopped: %s", out)
	}
	return took, errors.Join(errWrite, err)
}

// timeUndo removes the files, and returns the time of the command that puts them back.
func (b *bench) timeUndo(d *destruction) (time.Duration, error) {
	errRemove := d.remove()
	_, took, err := b.run(process{in: d.in, argv: []string{b.guard, "undo", "--yes"}, quiet: true})
	return took, errors.Join(errRemove, err, d.checkBack())
}

// copies compares a hook that keeps files, and their undo, with other ways to do the same.
func (b *bench) copies() (figures []figure, err error) {
	huge, err := b.huge()
	if err != nil {
		return nil, err
	}
	amongMany := b.oneFile(huge, 5)
	amongMany.name += " among 200,000"
	for _, row := range []struct {
		*destruction
		baseline string
		argv     []string
		target   float64
	}{
		{b.oneFile(b.small, 200), emptyName, []string{b.empty}, 2.3},
		{amongMany, "a snapshot through git", []string{"sh", "-c", snapshot}, 1.0 / 50},
		{b.manyFiles(), "`cp -r`", []string{"sh", "-c", `cp -r work "$(mktemp -d ../copyXXXX)"`}, 0},
		{&destruction{name: "100 MiB", command: "rm work/0.txt", files: 1, size: 100 << 20, in: b.small, rounds: 3}, "`cp`", []string{"cp", "work/0.txt", "../copy"}, 0},
	} {
		times := make([][]time.Duration, 3)
		for range row.rounds {
			// The machine idles during an undo, which would slow whichever process came next.
			_, _, errWake := b.run(process{in: row.in, argv: []string{b.empty}})
			hook, errHook := b.timeKeep(row.destruction)
			_, base, errBase := b.run(process{in: row.in, argv: row.argv, quiet: true})
			undo, errUndo := b.timeUndo(row.destruction)
			if err := errors.Join(errWake, errHook, errBase, errUndo); err != nil {
				return nil, fmt.Errorf("%s: %w", row.name, err)
			}
			for i, took := range []time.Duration{hook, undo, base} {
				times[i] = append(times[i], took)
			}
		}
		t := medians(times)
		figures = append(figures,
			timed("a hook that keeps "+row.name, t[0], row.baseline, t[2], row.target),
			timed("an undo of "+row.name, t[1], row.baseline, t[2], 0))
	}
	return figures, nil
}
