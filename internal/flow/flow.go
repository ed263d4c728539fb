// Package flow follows a command's output through pipes, substitutions and
// filters, to say where it comes from and who sees it.
package flow

import (
	"iter"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/analyze/effect"
	"github.com/bulkhead/bulkhead/internal/hazard"
)

// PrintedVars returns the variables whose values the command writes to its output.
func PrintedVars(c *effect.Command) (vars []effect.Word) {
	switch {
	case hazard.In(c.Hazards, hazard.PrintsVariables):
		return c.Operands
	case c.Is(effect.Filters): // it shows its input, and not its arguments
		for _, v := range c.Vars {
			if c.Here.Holds(v.Place) {
				vars = append(vars, v)
			}
		}
	case c.Is(effect.Prints):
		return c.Vars
	}
	return vars
}

// Vars returns the variables whose values are printed into the pipe, directly or through filters.
func Vars(p *effect.Pipe) (vars []effect.Word) {
	queue := slices.Clone(someWriters(p))
	for i := 0; i < len(queue) && i < maxCommands; i++ {
		c := queue[i]
		vars = append(vars, PrintedVars(c)...)
		if c.Is(effect.Filters) {
			queue = append(queue, someWriters(c.In)...)
		}
	}
	return vars
}

func someWriters(p *effect.Pipe) []*effect.Command {
	if p == nil {
		return nil
	}
	return p.Writers[:min(len(p.Writers), maxCommands)]
}

// maxCommands bounds how many commands one question about a flow looks at, so that
// asking it of every stage of a long pipeline stays linear.
const maxCommands = 64

// Upstream yields the commands whose output reaches c's input, nearest first.
func Upstream(c *effect.Command) iter.Seq[*effect.Command] {
	return func(yield func(*effect.Command) bool) {
		queue := []*effect.Command{c}
		for i := 0; i < len(queue) && i < maxCommands; i++ {
			queue = append(queue, someWriters(queue[i].In)...)
			if i > 0 && !yield(queue[i]) {
				return
			}
		}
	}
}

// Shown reports whether the agent would see c's output, directly or through filters.
func Shown(c *effect.Command) bool {
	return Reaches(c, func(last *effect.Command) bool { return last.Out == nil || last.Out.Shown })
}

// Sent reports whether c's output goes to another machine as data, directly or through filters.
func Sent(c *effect.Command) bool {
	return Reaches(c, func(last *effect.Command) bool {
		out := last.Out
		return last.Is(effect.Remote) && !c.Is(effect.Remote) && last.Is(effect.Filters) ||
			out != nil && (out.Sent || strings.HasPrefix(out.File, "/dev/tcp/") ||
				slices.ContainsFunc(out.Readers, func(reader *effect.Command) bool { return Sends(reader, out.Capture) }))
	})
}

// Saves reports whether c's output ends up in a file that passes the test, directly or through filters.
func Saves(e *effect.Effects, c *effect.Command, test func(file string) bool) bool {
	return Reaches(c, func(stage *effect.Command) bool {
		writes := func(a effect.Access) bool { return a.Command == stage && a.Op == effect.Write && test(a.Path) }
		return stage.Out != nil && stage.Out.File != "" && test(stage.Out.File) || stage != c && slices.ContainsFunc(e.Accesses, writes)
	})
}

// Sends reports whether the text at p is part of c's Data.
func Sends(c *effect.Command, p effect.Place) bool {
	return p.Source != nil && slices.ContainsFunc(c.Data, func(data effect.Place) bool { return data.Holds(p) })
}

// Reaches reports whether found holds for c or for a filter that its output
// passes through. A flow too long to follow counts as found.
func Reaches(c *effect.Command, found func(*effect.Command) bool) bool {
	queue := []*effect.Command{c}
	for i := 0; i < len(queue); i++ {
		if i == maxCommands || found(queue[i]) {
			return true
		}
		if queue[i].Out == nil {
			continue
		}
		for _, reader := range queue[i].Out.Readers {
			passes := reader.Is(effect.Filters)
			if queue[i].Out.Capture.Source != nil {
				passes = reader.Is(effect.Prints) // the output is among its arguments
			}
			if passes && len(queue) <= maxCommands && !slices.Contains(queue, reader) {
				queue = append(queue, reader)
			}
		}
	}
	return false
}

// Download returns the command that downloads what any of the writers prints, or nil.
func Download(writers []*effect.Command) *effect.Command {
	for _, c := range writers {
		if c.Is(effect.Downloads) {
			return c
		}
		for up := range Upstream(c) {
			if up.Is(effect.Downloads) {
				return up
			}
		}
	}
	return nil
}
