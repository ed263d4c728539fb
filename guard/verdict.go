package guard

// A Decision is what is to happen to a call. A greater one is stricter.
type Decision uint8

// The decisions.
const (
	Allow Decision = iota
	Ask
	Block
)

func (d Decision) String() string { return [...]string{"allow", "ask", "block"}[d] }

// MarshalText returns the decision's name.
func (d Decision) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// A Category is the kind of rule or trouble behind a finding.
type Category string

// A Verdict is the answer to a call. Its strings hold no values from the
// environment, and are safe to show and to log.
type Verdict struct {
	Decision Decision  `json:"decision"` // the strictest of the findings
	Findings []Finding `json:"findings"` // strictest first

	// Advice tells a stopped agent what was stopped and how to carry on.
	Advice string `json:"advice"`
	// Alternatives are whole bash commands that the guard would allow.
	Alternatives []string `json:"alternatives"`

	// Lifted holds what would have been found but for the call's grants.
	Lifted []Finding `json:"-"`
}

// A Finding is one reason to stop a call.
type Finding struct {
	Decision Decision `json:"decision"`
	Category Category `json:"category"`
	Rule     string   `json:"rule,omitempty"`   // a path entry as written, or a command rule's id or pattern
	Source   string   `json:"source,omitempty"` // "built-in", or FILE:LINE
	Reason   string   `json:"reason"`
	Access   string   `json:"access,omitempty"` // read, load, list, write or delete
	Path     string   `json:"path,omitempty"`

	// Start and End are the byte offsets of the offending words in the command.
	Start int `json:"start"`
	End   int `json:"end"`

	// Grantable reports whether a grant can lift the finding.
	Grantable bool `json:"-"`
	// Grant is the pattern that lifted it, for a finding in [Verdict.Lifted].
	Grant string `json:"-"`
}

// Failure returns the verdict for a call that could not be judged: a block
// that gives err as the cause.
func Failure(err error) Verdict { panic("todo") }
