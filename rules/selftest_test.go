package rules

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestBuiltInExamples(t *testing.T) {
	set := newSite(t, nil).load()
	set.enableAll()
	_, failures := set.Test()
	for _, failure := range failures {
		t.Error(failure.Message)
	}
}

func TestBuiltInRulesAreComplete(t *testing.T) {
	seen := map[string]bool{}
	for r := range builtInRules {
		turnsOnDisk := r == &copyRules[0] || r.id == deleteMany || r.ignored // on a size or a repository, which no example can give
		if r.id == "" || seen[r.id] || r.reason == "" || r.advice == "" || (len(r.match) == 0 || len(r.pass) == 0) && !turnsOnDisk {
			t.Errorf("%q needs an id of its own, a reason, advice, and examples of both kinds", r.id)
		}
		seen[r.id] = true
	}
}

func TestReport(t *testing.T) {
	set, err := parseSet(`commands:
- id: deploy
  program: make
  operands: deploy
  examples: {match: [make deploy, make release], pass: [make -j4 deploy]}
bashToolPatterns:
- pattern: 'rm\\s+-r'
- pattern: '\Arm'
zeroAccessPaths:
- '$SECRETS/key'
- '.*\.pem$'
- .env.
- a.txt
- '!a.txt'
readOnlyPaths: ['!b.txt', '$HOME/.profile']
`)
	if err != nil {
		t.Fatal(err)
	}
	want := struct{ Failures, Warnings []Problem }{
		Failures: []Problem{
			{"f:2", "deploy should match, and does not: make release"},
			{"f:2", "deploy should not match, and does: make -j4 deploy"},
		},
		Warnings: []Problem{
			{"f:7", `'rm\\s+-r' may never match: it asks for a backslash in the command: in single quotes, write \s and \b with just one`},
			{"f:8", `'\Arm' may never match: in JavaScript, \A is only the letter A`},
			{"f:10", "'$SECRETS/key' may never match: variables other than $HOME are not expanded"},
			{"f:11", `'.*\.pem$' may never match: it looks like a regex, and path patterns are globs`},
			{"f:12", "'.env.' may never match: patterns match whole names: write '.env.*' for names that start so"},
			{"f:13", "'a.txt' may never match: a later entry exempts all of it"},
			{"f:15", "'b.txt' may never match: no entry of its kind comes before it"},
		},
	}
	got := want
	_, got.Failures = set.Test()
	got.Warnings = set.Flaws()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
