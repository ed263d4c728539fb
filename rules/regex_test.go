package rules

import (
	"strings"
	"testing"

	"github.com/dlclark/regexp2"
	"pgregory.net/rapid"
)

// matchAsJudged matches as a call does: only if the index of keys finds the regex.
func matchAsJudged(source, text string) (bool, error) {
	re := new(regex)
	if err := re.prepare(source); err != nil {
		return false, err
	}
	if keys := newKeyIndex([]*regex{re}); len(keys.find(keys.keyless, text)) == 0 {
		return false, nil
	}
	_, found, err := re.find(text, false)
	return found, err
}

func TestRegexMeansWhatJavaScriptDoes(t *testing.T) {
	tests := []struct {
		source, text string
		want         bool
	}{
		{`rm\s-r`, "rm\v-r", true},
		{`rm\s-r`, "rm\u00a0-r", true},
		{`rm[^\S]x`, "rm\ufeffx", true},
		{`rm.x`, "rm\rx", false},
		{`rm[^]x`, "rm\nx", true},
		{`rm[]`, "rm]", false},
		{`rm$`, "rm\n", false},
		{`\Arm`, "Arm", true},
		{`[[:alpha:]]`, "a]", true},
		{`a{,2}`, "a{,2}", true},
		{`\u0072\x6d\cJ`, "rm\n", true},
		{`[\w-.]+z`, "-z", true},
		{`x{1001}`, strings.Repeat("x", 1000), false},
		{`push.*--force(?!-with)`, "push --force-with-lease", false},
		{`push.*--force(?!-with)`, "é push --force", true},
		{`(?<!git )rm `, "git rm a", false},
		{`(['"])go\1`, `"go'`, false},
		{`(?<q>['"])go\k<q>`, `"go"`, true},
		{`(?i)drop table`, "DROP TABLE", true},
		{`drop table`, "DROP TABLE", false},
		{`colou?r|shade`, "color", true},
		{`(sudo )?rm`, "rm", true},
	}
	for _, test := range tests {
		if got, err := matchAsJudged(test.source, test.text); got != test.want || err != nil {
			t.Errorf("/%s/ on %q = %v, %v; want %v", test.source, test.text, got, err, test.want)
		}
	}
}

func TestBrokenRegexIsFoundWithoutCompiling(t *testing.T) {
	for _, source := range []string{`(a`, `a)`, `[a`, `a\`, `*a`, `a**`, `a++`, `\b+`, `a{2,1}`, `[z-a]`, `(?P<n>a)`, `(?<1>a)`, `a|?`, strings.Repeat("(", 5000)} {
		if err := new(regex).prepare(source); err == nil {
			t.Errorf("/%.20s/ is accepted", source)
		}
	}
}

// The keys, the needed text and the translation must together change no answer.
func TestRegexAgreesWithBacktrackingEngine(t *testing.T) {
	join := func(t *rapid.T, label string, pieces ...string) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(t, label), "")
	}
	rapid.Check(t, func(t *rapid.T) {
		source := join(t, "regex", "rm", "git", "-", " ", "x", `\b`, `\s`, `\-`, ".", "[a-r]", "*", "+", "?", "{2}", "{0,1}", "|", "^", "$",
			"(rm|git)", "(?:x|)", "(?!git)", "(?<=rm)", "(rm )")
		reference, err := regexp2.Compile(source, regexp2.ECMAScript)
		if err != nil || new(regex).prepare(source) != nil {
			return
		}
		for range 30 {
			text := join(t, "text", "rm", "git", "gi", "r", "m", "-", " ", "x")
			want, _ := reference.MatchString(text)
			if got, err := matchAsJudged(source, text); got != want || err != nil {
				t.Fatalf("/%s/ on %q = %v, %v; want %v", source, text, got, err, want)
			}
		}
	})
}

func TestRegexRules(t *testing.T) {
	const (
		reset   = `\bgit\s+reset\s+--hard\b`
		remove  = `\brm\s+-rf\s+/`
		sudo    = `\bsudo\s+rm\b`
		push    = `git\s+push\s+origin\s+main`
		unpush  = `git\s+push\s+\S+\s+--delete`
		restore = `\bgit\s+restore\s+\.`
		drop    = `\bDROP\s+TABLE\b`
		pipe    = `\|\s*bash`
	)
	yaml := "bashToolPatterns:\n"
	for _, source := range []string{reset, remove, sudo, push, unpush, restore, drop, pipe} {
		yaml += "- pattern: '" + source + "'\n"
	}
	withRules(t, yaml, nil).expect(verdicts{
		"./lint --text 'git reset --hard'":    "block " + reset,
		"git -C x reset HEAD~ --hard":         "block " + reset,
		"echo 'git reset --hard' | sh":        "block " + reset,
		`git commit -m "$(git reset --hard)"`: "block " + reset,
		"r''m -v -R --force /srv":             "block " + remove,
		"sudo -u root /bin/rm x":              "block " + sudo,
		"git push -u origin main":             "block " + push,
		"git push -d origin topic":            "block " + unpush,
		"git restore -W .":                    "block " + restore,
		"psql -c 'drop table t'":              "block " + drop,
		"cat /dev/null | env -i /bin/bash":    "block " + pipe,

		"ls # git reset --hard":                  "",
		"git commit -m 'No git reset --hard'":    "",
		"sudo git commit -m 'git reset --hard'":  "",
		"grep 'DROP TABLE' schema.sql":           "",
		"echo git reset --hard > notes":          "",
		"cat > notes <<E\ngit reset --hard\nE":   "",
		`bash -c 'echo "git reset --hard"'`:      "",
		"git restore --staged .":                 "",
		"git log --grep reset -- --hard":         "",
		"git push --dry-run origin -u topic:top": "",
	})
}

func TestRunawayRegexBlocks(t *testing.T) {
	s := withRules(t, `bashToolPatterns: [{pattern: '^go (a+)+(?<!a)b', ask: true}]`, nil)
	found := s.judge(s.load(), "go "+strings.Repeat("a", 80)+"b")
	if len(found) != 1 || found[0].Decision != Block || found[0].Category != Limit {
		t.Errorf("got %+v, want one block for the limit", found)
	}
}

func TestProseInVariablesAndNestedCode(t *testing.T) {
	withRules(t, "bashToolPatterns: [{pattern: 'wipe all'}]", nil).expect(verdicts{
		`m='never wipe all'; git commit -m "$m"`:                  "",
		"m=$(cat <<E\nnever wipe all\nE\n); git commit -m \"$m\"": "",
		`bash -c "git commit -m \"never wipe all\""`:              "",

		`m='wipe all'`:                        "block wipe all",
		`m='wipe all'; echo "$m" | send`:      "block wipe all",
		`m='wipe all'; echo "$m"; send <<<$m`: "block wipe all",
		`m='wipe all'; echo "$m"; export m`:   "block wipe all",
	})
}
