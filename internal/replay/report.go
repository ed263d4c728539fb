package replay

import (
	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/rules"
)

// A Report says what the guard would have stopped.
type Report struct {
	Transcripts int `json:"transcripts"`
	Calls       int `json:"calls"`
	Blocked     int `json:"blocked"`
	Asked       int `json:"asked"`

	Unreadable int      `json:"unreadable_lines"`
	Unjudged   int      `json:"unjudged_calls"` // their project's rules do not load
	Problems   []string `json:"problems"`       // with files, transcripts and rules alike

	Rules []Rule `json:"rules"` // most calls first
	// Stricter and Looser are set when two sets of rules are compared.
	Stricter *Change `json:"stricter,omitempty"`
	Looser   *Change `json:"looser,omitempty"`
}

// A Change holds the calls whose decision moved one way, by the rules that decide the stricter side.
type Change struct {
	Calls int    `json:"calls"`
	Rules []Rule `json:"rules"`
}

// A Rule counts the calls that one rule stopped. A call counts under each of its rules.
type Rule struct {
	ruleKey
	Reason   string    `json:"reason"` // as given for the first of them
	Calls    int       `json:"calls"`
	Examples []Example `json:"examples"` // the earliest that differ

	first int
}

type ruleKey struct {
	Decision guard.Decision `json:"decision"`
	Category rules.Category `json:"category"`
	Rule     string         `json:"rule,omitempty"`
	Source   string         `json:"source,omitempty"`
}

// An Example is a stopped call, with its credentials masked.
type Example struct {
	Call  string `json:"call"`
	Agent string `json:"agent,omitempty"`
	File  string `json:"file"`
	Line  int    `json:"line"`

	order int
}
