package gate

import (
	"strings"
	"testing"

	"github.com/bulkhead/bulkhead/guard"
	"github.com/bulkhead/bulkhead/internal/demo"
	"github.com/bulkhead/bulkhead/internal/environ"
	"github.com/bulkhead/bulkhead/internal/scratch"
	"github.com/bulkhead/bulkhead/internal/state"
	"github.com/bulkhead/bulkhead/internal/textfile"
)

func TestDecide(t *testing.T) {
	yes, no := func() bool { return true }, func() bool { return false }
	for _, tt := range []struct {
		name, command string
		gate          Gate
		grants        []string
		want          string
	}{
		{"a harmless call", "ls", Gate{}, nil, "allow"},
		{"a secret", "cat .env", Gate{}, nil, "block"},
		{"a grant", "cat .env", Gate{}, []string{".env"}, "allow"},
		{"another hook has it", "cat .env; rm NOTES.md", Gate{Taken: yes}, nil, "allow"},
		{"a search that is narrowed", "grep -r x certs", Gate{Narrows: true}, nil, "allow narrowed"},
		{"a search that cannot be", "grep -r x certs", Gate{}, nil, "block"},
		{"a grant comes before narrowing", "grep -r x certs", Gate{Narrows: true}, []string{"*.pem"}, "allow"},
		{"a copy of what may run", "rm NOTES.md", Gate{}, nil, "allow kept"},
		{"a copy of what is narrowed", "grep -r x certs > NOTES.md", Gate{Narrows: true}, nil, "allow narrowed kept"},
		{"a copy before a question", "rm NOTES.md; git stash drop", Gate{CanAsk: yes}, nil, "ask kept"},
		{"nobody is there", "rm NOTES.md; git stash drop", Gate{CanAsk: no}, nil, "block offer"},
		{"nobody ever is", "rm NOTES.md; git stash drop", Gate{}, nil, "block offer"},
		{"a block has no approval", "rm NOTES.md; git stash clear", Gate{}, nil, "block"},
	} {
		r := open(t, &tt.gate, tt.grants).Decide(guard.Call{Command: tt.command})
		if got := outcome(tt.gate, r); got != tt.want {
			t.Errorf("%s: got %q, want %q", tt.name, got, tt.want)
		}
	}
}

func TestAnApprovalIsGoodForOneRun(t *testing.T) {
	g, call := open(t, new(Gate), nil), guard.Call{Command: "rm NOTES.md; git stash drop"}
	_, offer, _ := strings.Cut(g.Decide(call).Offer, "--once ")
	id, _, _ := strings.Cut(offer, "\n")
	if _, err := g.Stored.Approve(id); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"allow kept", "block offer kept"} {
		if got := outcome(*g, g.Decide(call)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// A question about the copy would let the search run as written, secrets and all.
func TestASearchIsNotNarrowedIfNoCopyCanBeKept(t *testing.T) {
	g := open(t, &Gate{Narrows: true, CanAsk: func() bool { return true }}, nil)
	if err := scratch.Make("", "", g.Stored.CopiesDir()+"=a file in the store's place"); err != nil {
		t.Fatal(err)
	}
	if r := g.Decide(guard.Call{Command: "grep -r x certs > src/app.js"}); r.Verdict.Decision != guard.Block || r.Narrowed != "" {
		t.Errorf("got %s (%s), want a block", outcome(*g, r), r.Verdict.Advice)
	}
}

// open completes a gate for the demo project.
func open(t *testing.T, g *Gate, grants []string) *Gate {
	home, project := demo.New(t)
	env := []string{"HOME=" + home}
	var err error
	if g.Guard, err = guard.New(guard.Config{Dir: project, Env: env}); err != nil {
		t.Fatal(err)
	}
	g.Agent, g.Stored, g.Grants = "test", state.Find(environ.Getter(env)), func() []string { return grants }
	return g
}

func outcome(g Gate, r Result) string {
	words := r.Verdict.Decision.String()
	if r.Narrowed != "" && strings.Contains(r.Call.Command, "--exclude") {
		words += " narrowed"
	}
	if r.Offer != "" {
		words += " offer"
	}
	if textfile.Exists(g.Stored.CopiesDir()) {
		words += " kept"
	}
	return words
}
