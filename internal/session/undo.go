package session

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/prose"
	"github.com/bulkhead/bulkhead/internal/undo"
)

// The options of the dialog about an undo.
const (
	leaveAsItIs = "Leave as it is"
	putBack     = "Put back"
)

// What a notice or a dialog has room for.
const (
	maxUndoCalls = 15
	maxUndoFiles = 12
)

// undo runs /undo: it lists the calls, or asks about the chosen one.
func (s *Session) undo(h Host, args string) Outcome {
	if h.Guard == nil {
		return undoNotice("error", "The rules do not load. Run `bulkhead undo` in a terminal, which does not need them.")
	}
	project := h.Guard.Root()
	rest, last := cutLastWord(strings.TrimSpace(args))
	if last == "--list" || last == "--yes" {
		args = rest
	}
	choice := undo.Choose(unquote(args), h.Dir, project)
	if last == "--list" {
		return h.listCalls(choice)
	}
	e, err := h.Stored.Copies().Latest(choice)
	switch {
	case err != nil || len(e.Changes) == 0 || last == "--yes":
		return h.restore(e, err)
	case !h.Dialogs:
		return undoNotice("info", append(h.linesOf(e, maxUndoFiles), "To put this back, add --yes.")...)
	}
	// The answer is about this call, whatever the agent does in the meantime.
	s.memory.Undo = &openUndo{e.ID, unquote(args)}
	return Outcome{Dialog: &Dialog{
		Title:   joinLines(append(h.linesOf(e, maxUndoFiles), e.Question())),
		Options: []string{leaveAsItIs, putBack},
	}}
}

// An openUndo is the call that the person is being asked about, and the word that chose it.
type openUndo struct {
	ID   string `json:"id"`
	Word string `json:"word,omitempty"`
}

// AnswerCommand carries on with the command whose dialog got this answer.
func (s *Session) AnswerCommand(h Host, answer string) Outcome {
	open := s.memory.Undo
	s.memory.Undo = nil
	if open == nil || h.Guard == nil || answer != putBack {
		return undoNotice("info", "Nothing was put back.")
	}
	choice := undo.Choose(open.Word, h.Dir, h.Guard.Root())
	choice.ID = open.ID
	return h.restore(h.Stored.Copies().Latest(choice))
}

// restore undoes the entry that was found, or says why there is none.
func (h Host) restore(e undo.Entry, notFound error) Outcome {
	switch {
	case notFound != nil:
		return undoNotice("error", "Nothing was put back: "+notFound.Error()+".")
	case len(e.Changes) == 0:
		return undoNotice("info", undo.Nothing)
	}
	r, level := h.Stored.Copies().Restore(&e, agent.Pi.Name, h.Guard.Root()), "info"
	if len(r.Missed) > 0 {
		level = "error"
	}
	return undoNotice(level, r.Lines(h.Guard.Root(), "/undo")...)
}

func (h Host) listCalls(choice undo.Choice) Outcome {
	var calls [][]string
	for e, err := range h.Stored.Copies().History(choice) {
		if err != nil {
			return undoNotice("error", err.Error())
		}
		if len(calls) == maxUndoCalls {
			calls = append(calls, []string{"`bulkhead undo --list` shows the earlier calls."})
			break
		}
		calls = append(calls, h.linesOf(e, 3))
	}
	if len(calls) == 0 {
		return undoNotice("info", "No call has changed a kept file.")
	}
	slices.Reverse(calls)
	return undoNotice("info", slices.Concat(calls...)...)
}

// linesOf describes an entry, with the project's secret values masked.
func (h Host) linesOf(e undo.Entry, files int) []string {
	e.Text = undo.Masked(e.Text, func(quoted json.RawMessage) json.RawMessage { return h.Guard.Mask(guard.Call{}, quoted) })
	return e.Lines(h.Guard.Root(), files)
}

func undoNotice(level string, lines ...string) Outcome {
	return Outcome{Notice: Notice{joinLines(lines), level}}
}

// joinLines makes each line safe to show, and joins them.
func joinLines(lines []string) string {
	for i, line := range lines {
		lines[i] = clip(prose.Escape(line), maxLine)
	}
	return strings.Join(lines, "\n")
}
