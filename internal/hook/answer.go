package hook

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode/utf16"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/agent"
	"github.com/bulkhead/bulkhead/internal/jsonvalue"
)

// A Reply is what is to be done about an event. The zero value is nothing.
type Reply struct {
	Decision guard.Decision
	// Text is the advice for a stop, or else what the model is to be told of Input.
	Text string
	// Input and Output, if set, take the place of the call's own.
	Input, Output json.RawMessage
}

// A Rewrite is how much of a change to a call an agent would take.
type Rewrite uint8

// What an agent takes.
const (
	NoRewrite    Rewrite = iota
	InputOnly            // another input, but no word to the model about it
	InputAndNote         // both
)

func rewriteOf(row *agent.Hook, tool string) Rewrite {
	switch {
	case row.Answers.Rewrite == "", tool != row.ShellTool && tool != "Grep": // no other has been seen to take one
		return NoRewrite
	case strings.Contains(row.Answers.Rewrite, "$TEXT"):
		return InputAndNote
	}
	return InputOnly
}

// answer returns the reply in the agent's format, or "" for silence.
func answer(row *agent.Hook, r Reply) string {
	fill := func(template, text string, value json.RawMessage) string {
		return strings.NewReplacer("$TEXT", string(jsonvalue.Quote(text)), "$VALUE", string(value)).Replace(template) + "\n"
	}
	switch {
	case r.Output != nil && !strings.Contains(row.Answers.Replace, "$TEXT"):
		return fill(row.Answers.Replace, "", r.Output)
	case r.Output != nil:
		// An agent that takes only a reason presents it as an error.
		return fill(row.Answers.Replace, "The call ran. This is its output, as bulkhead lets it through:\n"+unquote(r.Output), r.Output)
	case r.Decision == guard.Ask && row.Answers.Ask != "":
		return fill(row.Answers.Ask, r.Text, nil)
	case r.Decision != guard.Allow:
		return fill(row.Answers.Deny, r.Text, nil)
	case r.Input != nil:
		return fill(row.Answers.Rewrite, r.Text, r.Input)
	}
	return ""
}

// Denial returns the reason in a hook's output, if the agent would take it for a denial.
func Denial(a *agent.Agent, output []byte) (reason string, ok bool) {
	lead, _, _ := strings.Cut(a.Hook.Answers.Deny, "$TEXT")
	rest, ok := bytes.CutPrefix(output, []byte(lead))
	ok = ok && json.Valid(output) && json.NewDecoder(bytes.NewReader(rest)).Decode(&reason) == nil
	return reason, ok
}

// outputOf returns what the model would be given, from the event after a call.
func outputOf(row *agent.Hook, f jsonvalue.Object) json.RawMessage {
	output := f.At(row.Output)
	if row.OutputIsJSON {
		if inner := []byte(unquote(output)); json.Valid(inner) {
			return inner
		}
	}
	if row.OutputLimit == 0 {
		return output
	}
	text := unquote(output)
	if len(utf16.Encode([]rune(text))) < row.OutputLimit {
		return output
	}
	// A replacement stands for the whole output. The last word may be half of a secret.
	text = text[:strings.LastIndexAny(text, " \t\n")+1]
	return jsonvalue.Quote(text + "\n[The rest is left out. To see it, have the command print less at a time.]")
}

// unquote returns the text of a JSON string, and any other value as it is written.
func unquote(value json.RawMessage) string {
	if text, ok := jsonvalue.Text(value); ok {
		return text
	}
	return string(value)
}
